import { realpathSync } from 'node:fs';
import { expect, test } from 'vitest';
import { admitCommitTree } from '../../src/gate/admit-commit-tree.ts';
import { Gate } from '../../src/gate/gate.ts';
import { WithheldPaths } from '../../src/gate/withheld-paths.ts';
import { Repository } from '../../src/sources/git/repository.ts';
import { noRules } from '../../src/store/rules.ts';
import { sandbox } from '../support/sandbox.ts';
import { importHistory } from '../versions/support.ts';

const RULES = { ...noRules(), include: ['docs'], exclude: ['drafts'], mask: ['walrus-\\d+'], maxFileBytes: 20 };

test('the gate refuses a file that the rules refuse, although no listing has', async () => {
  const reasons = {
    'docs/a.md': undefined,
    'src/a.md': 'not included',
    'docs/drafts/a.md': 'excluded',
    'docs/.env': 'sensitive name',
    'docs/node_modules/a.md': 'never indexed',
    'docs/../src/a.md': 'bad name',
    'docs/long.md': 'too large',
  };
  const box = sandbox({
    ...Object.fromEntries(Object.keys(reasons).map((path) => [`r/${path}`, 'text\n'])),
    'r/docs/long.md': 'text\n'.repeat(9),
  });
  for (const [path, reason] of Object.entries(reasons)) {
    const address = { kind: 'disk', folder: realpathSync(box.path('r')), path };
    const verdict = await new Gate().pass({ kind: 'file', file: { path, stamp: [5, 0, 0], address } }, RULES);
    expect([verdict.kind, verdict.refusal?.reason], path).toEqual([reason ? 'refused' : 'served', reason]);
  }
});

test('a commit and stored text meet the same rules and masks', async () => {
  const gate = new Gate();
  const files = ['docs/a.md', 'docs/drafts/a.md'].map((path) => ['M', path]);
  const commit = { id: 'a1'.repeat(20), date: '2025-01-31', author: 'Author', message: 'Use walrus-12', files };
  const { file } = await gate.pass({ kind: 'commit', commit }, RULES);
  expect(file.text).toBe('Use [MASKED]\n2025-01-31  Author\n\nM docs/a.md\n');
  expect(JSON.stringify(file)).not.toMatch(/walrus-12|drafts/);
  expect((await gate.pass({ kind: 'commit', commit: { ...commit, files: files.slice(1) } }, RULES)).kind).toBe(
    'refused',
  );

  const stored = { kind: 'stored', text: 'Use walrus-12\n', details: { outline: [], masked: [] }, extracted: false };
  expect((await gate.pass({ ...stored, path: 'docs/a.md' }, RULES)).file.text).toMatch(/^Use (?!walrus-12)/);
  expect((await gate.pass({ ...stored, path: 'docs/drafts/a.md' }, RULES)).refusal.reason).toBe('excluded');
});

test("a part of a commit's tree has what the whole has at those paths", async () => {
  const names = [
    'a.md',
    '*.md',
    ':(top)x',
    '-x',
    '.env',
    'lib/b.md',
    'lib/deep/c.ps1',
    'library/d.md',
    'app/[id]/e.md',
  ];
  const files = Object.fromEntries(
    [...names, 'app/i/f.md', 'ガイド/g.md'.normalize('NFD'), '../outside.md'].map((name) => [
      `root/${name}`.replace('root/../', ''),
      'text\n',
    ]),
  );
  files['root/lib/.gitattributes'] = '*.ps1 -text working-tree-encoding=UTF-8\n';
  const box = importHistory(sandbox({}), 'r', [{ files }]);
  const open = () => new Repository(realpathSync(box.path('r/root')), []);
  const ref = { name: 'main', commit: await open().resolve('main') };

  for (const rules of [
    { ...noRules(), encoding: 'shift_jis' },
    { ...noRules(), include: ['app/[id]'] },
  ]) {
    const filter = await (await WithheldPaths.open(open(), { rules })).filterSince([ref.commit]);
    const whole = await admitCommitTree(open(), ref, filter, '');
    expect(whole.files.map(({ path }) => path)).toContain('app/[id]/e.md');
    for (const path of [...names, 'lib', 'app/i', 'ガイド', 'missing', '../outside.md', '.']) {
      const part = await admitCommitTree(open(), ref, filter, '', [path]);
      expect(part.files, path).toEqual(whole.files.filter((file) => `${file.path}/`.startsWith(`${path}/`)));
    }
  }

  const filter = await (await WithheldPaths.open(open(), { rules: noRules() })).filterSince([ref.commit]);
  const repository = Object.assign(open(), { tree: () => expect.unreachable('the whole tree was listed') });
  expect((await admitCommitTree(repository, ref, filter, '', ['lib/deep', 'a.md'])).files).toHaveLength(2);
});
