import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI, FIXTURES, REPOSITORY, sandbox, toolCall } from '../support/sandbox.ts';

const nodeOf = (which) => join(REPOSITORY, '.cache', `node-${which}`, 'bin', 'node');
const evaluate = (node, expression) => execFileSync(node, ['-p', expression], { encoding: 'utf8' }).trim();

/** conda-forge's Node loads libraries from beside itself, and some tests run a copy of it as another user. */
function librariesOf(node) {
  const box = sandbox();
  chmodSync(box.dir, 0o755);
  for (const [, library] of execFileSync('ldd', [node], { encoding: 'utf8' }).matchAll(
    /=> (.*\/\.cache\/node-.*) \(0x/g,
  )) {
    cpSync(library, box.path(basename(library)), { dereference: true });
  }
  return box.dir;
}

// One bundle for all. 20.19 shares its V8 with later Node 20s, but not their compiled code.
test.each(['20.1.0', '20.19', '20', '22', '24'])('Node %s builds, serves and sets up', (version) => {
  const node = nodeOf(version);
  expect(evaluate(node, 'process.version')).toContain(`v${version}`);
  const box = sandbox();
  const run = (args, input) =>
    execFileSync(node, [CLI, ...args], { cwd: box.dir, env: box.env, encoding: 'utf8', input });
  const documents = ['pages.pdf', 'slides.pptx', 'word.docx', 'workbook.xlsx'];
  for (const name of documents) cpSync(join(REPOSITORY, 'test/data/documents', name), box.path('papers', name));
  run(['build', ...FIXTURES, 'papers']);
  expect(box.served()).toEqual(expect.arrayContaining(documents.map((name) => `papers/${name}`)));
  for (const mode of ['ranked', 'exact', 'regex']) {
    expect(run(['serve'], toolCall(1, 'search_files', { query: '請求書の発行', mode }))).toContain(
      'billing/docs/invoices.md:',
    );
  }
  expect(run(['setup', 'cursor', ...FIXTURES])).toMatch(/answered in \d+ ms/);
});

test('the core and fault tests pass on the newest LTS line', { timeout: 2_700_000 }, () => {
  const node = nodeOf('26');
  expect(evaluate(node, 'process.version')).toContain('v26.');
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('VITEST'));
  const env = {
    ...Object.fromEntries(inherited),
    PATH: `${dirname(node)}${delimiter}${process.env.PATH}`,
    PROCESS_PER_COMMAND: '1',
    LD_LIBRARY_PATH: librariesOf(node),
  };
  const args = [
    'node_modules/vitest/vitest.mjs',
    'run',
    '--project',
    'core',
    '--project',
    'faults',
    '--maxWorkers=100%',
    '--reporter',
    'dot',
  ];
  const { status, stdout, stderr } = spawnSync(node, args, {
    cwd: REPOSITORY,
    env,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  expect(status, `${stdout}\n${stderr}`).toBe(0);
});
