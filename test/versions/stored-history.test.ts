import { afterAll, beforeAll, expect, test } from 'vitest';
import { grid, xlsx } from '../documents/build-files.ts';
import { pathsOf } from '../support/replies.ts';
import { Sandbox, sandbox } from '../support/sandbox.ts';
import { allLines, importHistory, RELEASES } from './support.ts';

const ROWS = Array.from({ length: 12 }, (_, at) => `item ${at},${at * 10}`);
const workbook = (...rows) => Buffer.from(xlsx({ rows: grid('cover'), others: { Fees: grid(...rows) } }));
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));

const box = new Sandbox();
let server;

beforeAll(async () => {
  const before = `export function kept(a) {\n  return 1;\n}
export function charge(amount) {}
export function dropped() {}
export class Cart {\n  add(item) {}\n}\n`;
  const after = `export function charge(amount, currency) {}
export function kept(a) {\n  return 2;\n}
export class Cart {\n  add(item) {}\n  clear() {}\n}
export class Coupon {\n  apply(cart) {}\n}\n`;
  const modules = many(30, (file) => [`z/m${file}.ts`, many(25, (at) => `function f${at}() {}\n`).join('')]);
  importHistory(box, 'shop', [
    { files: { 'a.ts': before, 'fees.xlsx': workbook(...ROWS), 'moved.xlsx': workbook(...ROWS) }, tag: 'v1' },
    {
      message: 'Explain why the throttle is there, among a good many other things that this long subject speaks of',
      files: { 'a.ts': after, 'fees.xlsx': workbook('new,1', ...ROWS), 'moved.xlsx': workbook('', ...ROWS) },
    },
    { message: 'Add modules', files: Object.fromEntries(modules), tag: 'v2' },
    ...many(40, (at) => ({ message: `Step ${at}`, files: { 'throttle/throttle.md': `${at}\n` } })),
  ]);
  importHistory(box, 'plug', RELEASES);
  box.git('.', 'clone', '-q', '--depth', '3', `file://${box.path('plug')}`, 'shallow');
  box.config(
    {
      shop: { root: 'shop', versions: ['v*'], history: 100 },
      plug: { root: 'plug', versions: ['v*', 'release/*'], history: 2 },
      shallow: { root: 'shallow', history: 'all' },
      local: { root: 'plug', versions: ['release/1'], history: 'all' },
    },
    { maxReplyBytes: 4000 },
  );
  server = await box.build().connect('--index', 'index.json');
});
afterAll(() => box.dispose());

const subjects = async (...args) => (await allLines(server, ...args)).map((line) => line.split('  ')[2]);

test('a comparison lists the definitions that changed, and its pages join up', async () => {
  const lines = await allLines(server, 'shop@v1..v2');
  expect(lines.slice(2, lines.indexOf('M fees.xlsx  +1 -0'))).toEqual([
    '  - export function dropped()',
    '  ~ export function charge(amount, currency)  (was export function charge(amount))',
    '  + Cart: clear()',
    '  + export class Coupon',
  ]);
  expect(lines.filter((line) => /^A z\/m\d+\.ts {2}\+25 -0$/.test(line))).toHaveLength(30);
  expect(lines.filter((line) => line === '  and 5 more definitions, in its diff')).toHaveLength(30);
});

test("a workbook's diff ignores addresses that only moved, and names the sheet", async () => {
  expect((await allLines(server, 'shop@v1..v2/fees.xlsx')).slice(2, -2)).toEqual([
    '@@ -1,6 +1,7 @@ Fees',
    ' S',
    ' A1 | cover',
    ' Fees',
    '+A1:B1 | new | 1',
    ' A2:B2 | item 0 | 0',
  ]);
  expect(await server.read('shop@v1..v2/moved.xlsx')).toContain('apart from the addresses');
});

test('a search of the history gives exact matches newest first, and a message before lists of files', async () => {
  const ids = (await allLines(server, 'shop@history')).map((line) => `shop@history/${line.slice(0, 9)}`);
  const exact = { path: 'shop@history', mode: 'exact', limit: 5 };
  expect(pathsOf(await server.search('Step', exact))).toEqual(ids.slice(0, 5));
  expect(pathsOf(await server.search('Step', { ...exact, offset: 5 }))).toEqual(ids.slice(5, 10));
  expect((await server.search('Step', { ...exact, files_only: true })).match(/shop@history\/\w+/g)).toEqual(
    ids.slice(0, 5),
  );
  const [first, second] = pathsOf(await server.search('throttle', { path: 'shop@history' }));
  expect([first, ids.slice(0, 40).includes(second)]).toEqual([ids.at(-2), true]);
});

test("a version's own commits are in the history, and are not the project's", async () => {
  expect(await subjects('plug@history')).toEqual(['Describe the fee', 'Backport', 'Replace the old module']);
  expect(await subjects('plug@release/1/README.md', { section: ':history' })).toEqual(['Backport']);
  expect(await subjects('plug/README.md', { section: ':history' })).toEqual(['Describe the fee']);
  expect(await server.read('plug@v1.0..release/1')).toMatch(/1 commit of .* only in plug@release\/1:\n.*Backport/);
});

test('a stored commit that only a local branch has is read without its patch', async () => {
  const id = box.git('plug', 'rev-parse', 'release/1').trim();
  expect(await server.read(`local@history/${id}`)).toMatch(/Backport.*M README\.md\n\[Its patch is not served[^\n]*$/s);
});

test('a list that the limit cut says so, and no other does', async () => {
  const cut = /only the last 2 are indexed\..*--project plug --history all\]/;
  expect(await server.read('plug@history')).toMatch(cut);
  expect(await server.read('plug/lib/fee.ex', { section: ':history' })).toMatch(cut);
  expect(await server.read('plug@v1.0..v1.1')).toMatch(cut);
  for (const path of ['plug@v1.0..release/1', 'plug@v1.1..', 'shop@history', 'shop@v1..v2/a.ts'])
    expect(await server.read(path), path).not.toContain('Older commits');
});

test('each error that "all" would cure names it', async () => {
  for (const path of ['plug@HEAD/README.md', 'plug@abcdef1^', 'plug@changes', 'plug@history/abcdef1', 'plug@v9'])
    expect(await server.refusal('read_file', { path }), path).toContain('--history all');
});

test('"all" takes what a shallow clone has, and the rest once it is deepened', async () => {
  expect(await subjects('shallow@history')).toEqual(['Describe the fee', 'Replace the old module']);
  expect(await server.read('shallow@history')).toContain('the clone is shallow');
  expect(await server.read('shallow')).toContain('shallow@changes');
  expect(box.ok('status').match(/^ {2}exposes /gm)).toHaveLength(2);
  box.git('shallow', 'fetch', '-q', '--unshallow');
  expect(box.build().ok('read', 'shallow@history')).toMatch(/Start\n[^\n]*\n$/);
});

test('"all" is recorded so that an older program cannot update the index and lose it', () => {
  const own = importHistory(sandbox(), 'plug', RELEASES).build('plug', '--history', 'all').build();
  const { version, oldestWriter, projects } = own.manifest();
  expect([version, oldestWriter]).toEqual([2, 3]);
  expect(projects[0].rules).toMatchObject({ history: 'all' });
  expect(own.build('--history', '0').manifest().oldestWriter).toBe(2);
  own.config({ plug: { root: 'plug', history: 'every' } });
  expect(own.run('build').stderr).toContain('must be a number of commits, or "all"');
});

test('setup ends by naming "all" while it is off, with a command that works', () => {
  const own = importHistory(sandbox({ 'notes/a.md': 'a\n' }), 'plug', RELEASES);
  const [, flags] = /(build --name \S+ --project plug --history all)\n$/.exec(
    own.ok('setup', 'gemini', 'plug', 'notes'),
  );
  own.ok(...flags.split(' '));
  expect(own.ok('setup', 'gemini')).toMatch(/history: all(?![\s\S]*--history all)/);
});
