import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLI, sandbox } from '../support/sandbox.ts';

test('a build summarises each project and prints the line for Codex', () => {
  const box = sandbox({ 'p/a.md': 'a', 'p/.env': 'x', 'p/hr/b.md': 'b' });
  const { stdout, stderr } = box.run('build', 'p', '--exclude', 'hr/**');
  expect(stderr).toBe('');
  expect(stdout).toMatch(/rules +files: unignored.*include: everything; exclude: hr\/\*\*\n +indexed +1 file\n/);
  expect(stdout).toMatch(/skipped +1 sensitive name: \.env\n +skipped +1 excluded: hr\//);
  expect(stdout).toContain(`codex mcp add project-index -- node ${CLI} serve --index ${box.path('index.json')}`);
});

test('search and read print what the tools answer', async () => {
  const box = sandbox().buildFixtures();
  const server = await box.connect();
  expect(box.ok('search', 'refund', 'approval', '--path', 'shop', '--limit', '2', '--offset', '1')).toBe(
    `${await server.search('refund approval', { path: 'shop', limit: 2, offset: 1 })}\n`,
  );
  for (const flags of [
    ['--start-line', '3', '--end-line', '5'],
    ['--start_line', '3', '--end_line', '5'],
  ]) {
    expect(box.ok('read', 'shop/README.md', ...flags)).toBe(
      `${await server.read('shop/README.md', { start_line: 3, end_line: 5 })}\n`,
    );
  }
});

test('--json gives the data, with the arguments that continue', () => {
  const box = sandbox({ 'p/a.md': '# Title\n\nneedle\n', 'p/b.md': 'needle and more\n'.repeat(1000) }).build('p');
  expect(box.search('needle', '--mode', 'exact', '--limit', '1')).toEqual({
    hits: [{ path: 'p/a.md', first: 3, last: 3, title: 'Title', lines: [{ number: 3, text: 'needle' }] }],
    total: { lines: 1001, files: 2, isPartial: false, groups: [{ name: '.', files: 2 }] },
    remarks: ['[total: 1001 lines in 2 files; . 2]', '[more: offset=1]'],
    next: { query: 'needle', mode: 'exact', limit: 1, offset: 1 },
  });
  expect(box.read('p/a.md')).toEqual({
    path: 'p/a.md',
    first: 1,
    last: 3,
    total: 3,
    text: '# Title\n\nneedle',
    remarks: [],
    next: null,
  });
  const { last, next } = box.read('p/b.md');
  expect(next).toEqual({ path: 'p/b.md', start_line: last + 1 });
});

test('status says what is indexed, skipped and out of date, and why', () => {
  const box = sandbox({ 'p/a.md': 'a', 'p/b.md': 'b', 'p/hr/pay.md': 'x', 'p/id_rsa': 'x' }).build(
    'p',
    '--exclude',
    'hr',
  );
  expect(box.ok('status')).toMatch(
    /indexed +2 files.*1 excluded.*p\/hr\/ +"hr".*1 sensitive name.*p\/id_rsa.*up to date/s,
  );
  rmSync(box.path('p/b.md'));
  box.write({ 'p/a.md': 'changed', 'p/c.md': 'c' });
  expect(box.ok('status')).toMatch(/out of date.*1 added: c\.md.*1 changed: a\.md.*1 removed: b\.md/s);
  expect(box.ok('status', 'p/a.md')).toMatch(/^p\/a\.md is served\n +rules +files: unignored/);
  expect(box.ok('status', box.path('p/hr/pay.md'))).toMatch(/^p\/hr\/pay\.md is not served: excluded: "hr"/);
});

test('the exit status is 0 for done, 1 for failed and 2 for wrong usage', () => {
  const box = sandbox({ 'p/a.md': 'a' });
  const statusOf = (command) => box.run(...command.split(' ')).status;
  expect(['search a', 'build missing', 'build p', 'search nothing', 'read p/none', '--help'].map(statusOf)).toEqual([
    1, 1, 0, 0, 1, 0,
  ]);
  expect(
    ['frobnicate', 'search', 'search a --limit many', 'search a --mode fuzzy', 'build --wat'].map(statusOf),
  ).toEqual([2, 2, 2, 2, 2]);
});
