import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { searchPages } from '../support/replies.ts';
import { REPOSITORY, sandbox } from '../support/sandbox.ts';

const QUERIES = [
  ['exact', 'throw new Error('],
  ['exact', '請求'],
  ['exact', '…'],
  ['exact', '??='],
  ['exact', '$('],
  ['regex', '(?i)invalid (input|option)'],
  ['regex', '^import .* from .node:'],
  ['regex', '[0-9]{4}-[0-9]{2}-[0-9]{2}"[,;]$'],
  ['regex', '[ァ-ヶ]{6,}'],
  ['regex', 'crlf line$'],
];

test('exact and regex search list the lines that ripgrep does, on real files', async () => {
  const box = sandbox({ 'p/windows.txt': 'a crlf line\r\nanother crlf line\r\nlast crlf line' });
  for (const folder of ['node_modules/zod/src', 'node_modules/commander', 'fixtures/billing/docs', 'src']) {
    cpSync(join(REPOSITORY, folder), box.path('p', folder.replace('node_modules/', '')), { recursive: true });
  }
  const server = await box.build('p', '--exclude', '*.xlsx').connect();
  // A masked line is not what ripgrep reads.
  const masked = new Set(box.ok('status').match(/(?<=^ {4})p\/.*:\d+(?= {2})/gm));
  for (const [mode, query] of QUERIES) {
    const flags = ['--crlf', '--sort', 'path', '--no-ignore', '--hidden', '-n', ...(mode === 'exact' ? ['-F'] : [])];
    const { stdout } = spawnSync('rg', [...flags, '--', query, ...box.served()], {
      cwd: box.dir,
      encoding: 'utf8',
      maxBuffer: 1 << 28,
    });
    const theirs = stdout.match(/^[^:\n]+:\d+(?=:)/gm);
    expect(theirs, query).not.toBeNull();
    const pages = await searchPages(server, query, { mode, limit: 50 });
    const ours = pages.flatMap(({ hits }) =>
      hits.flatMap(({ path, lines }) => lines.map(({ number }) => `${path}:${number}`)),
    );
    const unmasked = (places) => places.filter((place) => !masked.has(place)).sort();
    expect(unmasked(ours), query).toEqual(unmasked(theirs));
  }
});
