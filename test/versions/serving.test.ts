import { afterAll, beforeAll, expect, test } from 'vitest';
import { message, send, startHttp } from '../http/support.ts';
import { pathsOf } from '../support/replies.ts';
import { Sandbox } from '../support/sandbox.ts';
import { allLines, importHistory, RELEASES } from './support.ts';

const box = new Sandbox();
const idOf = (ref) => box.git('plug', 'rev-parse', ref).slice(0, 9);
let server;
let summary;

beforeAll(async () => {
  importHistory(box, 'plug', RELEASES);
  box.git('plug', 'tag', '-a', '-m', 'Annotated', 'release', 'main');
  box.git('.', 'clone', '-q', 'plug', 'fork');
  box.git('fork', 'checkout', '-q', '-b', 'old-feature', 'v1.0');
  box.git('.', 'clone', '-q', '--bare', 'plug', 'bare.git');
  box.write({ 'odd/a.md': 'fee\n', 'plug/lib/fee.ex': 'fee = 9.99\n' }).config({
    plug: { root: 'plug', versions: ['v*', 'release/*', 'release'], history: 100 },
    fork: { root: 'fork' },
    pinned: { root: 'fork/lib', ref: 'v1.0', versions: ['release/1'], history: 100 },
    bare: { root: 'bare.git' },
    'plug@home': { root: 'odd' },
  });
  summary = box.ok('build');
  server = await box.connect('--index', 'index.json');
});
afterAll(() => box.dispose());

test('a version is read like a project, also without its v, and the longest ref wins', async () => {
  expect(await server.read('plug@v1.0/lib/fee.ex')).toBe('plug@v1.0/lib/fee.ex:1-1 of 1\nfee = 5.99');
  expect(await server.read('plug@1.1/lib/fee.ex:1-1')).toBe('plug@v1.1/lib/fee.ex:1-1 of 1\nfee = 8.99');
  expect(await allLines(server, 'plug@release/1/README.md')).toEqual(['# Plug 1']);
  expect(await allLines(server, 'plug@release/README.md')).toContain('A fee applies.');
  expect(await allLines(server, 'plug@v1.0/lib/')).toEqual(['plug@v1.0/lib/fee.ex', 'plug@v1.0/lib/old.ex']);
  expect(await server.read('plug@v1.0')).toMatch(/^plug@v1\.0:.*overview\n.*3 files/s);
  expect(await allLines(server, 'plug@home/a.md')).toEqual(['fee']);
});

test('a ref and a bare repository are served from the objects, under the name of the project', async () => {
  expect(await allLines(server, 'pinned/')).toEqual(['pinned/fee.ex', 'pinned/old.ex']);
  expect(await server.read('pinned@1.0/fee.ex')).toBe('pinned/fee.ex:1-1 of 1\nfee = 5.99');
  expect(await allLines(server, 'bare/**')).toEqual(['bare/README.md', 'bare/docs/new.md', 'bare/lib/fee.ex']);
  expect(await server.search('nowhere', { path: 'bare' })).not.toContain('stale');
});

test('a search covers a version only when its path names it', async () => {
  const found = async (query, rest) => pathsOf(await server.search(query, rest)).sort();
  for (const mode of ['ranked', 'exact', 'usages']) {
    expect(await server.search('walrus', { mode }), mode).not.toContain('@');
    expect(await found('walrus', { mode, path: 'plug@v1.0' }), mode).toEqual(['plug@v1.0/lib/old.ex']);
  }
  const exact = (rest) => found('e', { mode: 'exact', ...rest });
  expect(await exact({ path: '**/*.ex' })).not.toContainEqual(expect.stringContaining('@'));
  expect(await exact({ path: 'plug@v1.1/**/*.ex' })).toEqual(['plug@v1.1/lib/fee.ex']);
  for (const path of ['plug@v*/lib/fee.ex', '{plug@v1.0,plug@v1.1}']) {
    expect(await exact({ path })).toEqual(['plug@v1.0/lib/fee.ex', 'plug@v1.1/lib/fee.ex']);
  }
  expect(await found('l', { mode: 'exact', path: 'plug@v1.0', exclude: '*.md' })).toEqual(['plug@v1.0/lib/old.ex']);
});

test('an unknown version is an error that lists the known ones and the flag', async () => {
  for (const path of ['plug@v2', 'plug@v2/README.md', 'plug@v1.0..v2']) {
    expect(await server.refusal('read_file', { path })).toMatch(/No such version.*plug@v1\.1, plug@v1\.0.*--versions/);
  }
  expect(await server.refusal('search_files', { query: 'fee', path: 'fork@v1.0' })).toMatch(
    /fork has none.*--versions/,
  );
  expect(await server.refusal('search_files', { query: 'fee', path: 'plug@v1.0..v1.1' })).toContain('read_file');
  expect(await server.refusal('read_file', { path: 'fork@history' })).toContain('--history');
  expect(await server.refusal('read_file', { path: 'fork/README.md', section: ':history' })).toContain('--history');
  expect(await server.refusal('read_file', { path: 'plug@history/0000000' })).toContain('No such commit');
  expect(await server.refusal('read_file', { path: 'plug@v1.0/lib/fees.ex' })).toContain('plug@v1.0/lib/fee.ex');
});

test('a comparison lists files, lines and commits, and an empty side is the project itself', async () => {
  expect(await allLines(server, 'plug@v1.0..v1.1')).toEqual([
    '1 added, 1 removed, 1 changed',
    'A docs/new.md  +1 -0',
    'M lib/fee.ex  +1 -1',
    'D lib/old.ex  +0 -1',
    '2 commits of plug@history only in plug@v1.1:',
    `${idOf('v1.1')}  2023-11-16  Replace the old module`,
    `${idOf('v1.1~')}  2023-11-15  Raise the fee`,
  ]);
  expect((await allLines(server, 'plug@1.0..1.1/docs')).join('\n')).toMatch(/new\.md.*\n1 commit.*\n.*old module$/);
  const diff = ['--- a/lib/fee.ex', '+++ b/lib/fee.ex', '@@ -1,1 +1,1 @@'];
  expect(await allLines(server, 'plug@v1.1../lib/fee.ex')).toEqual([...diff, '-fee = 8.99', '+fee = 9.99']);
  expect(await allLines(server, 'plug@..release/1/lib/fee.ex')).toEqual([...diff, '-fee = 9.99', '+fee = 5.99']);
  expect(await server.read('plug@v1.0..v1.1/README.md')).toContain('the same in both');
});

test('the history is listed, read and searched, and a file has its own', async () => {
  const subjects = async (...args) => (await allLines(server, ...args)).map((line) => line.split('  ')[2]);
  expect(await subjects('plug@history')).toEqual([
    'Describe the fee',
    'Backport',
    'Replace the old module',
    'Raise the fee',
    'Start',
  ]);
  expect(await subjects('plug/lib/fee.ex', { section: ':history' })).toEqual(['Raise the fee', 'Start']);
  expect(await subjects('plug@v1.0/lib/fee.ex', { section: ':history' })).toEqual(['Start']);
  expect(await allLines(server, `pinned@history/${idOf('v1.0')}`)).toContain('A fee.ex');

  const id = box.git('plug', 'rev-parse', 'v1.1~').trim();
  const text = 'Raise the fee\n2023-11-15  Aki Sato\n\nThe carrier charges more for parcels.\n\nM lib/fee.ex';
  for (const length of [7, 9, 40]) {
    expect(await server.read(`plug@history/${id.slice(0, length)}`)).toBe(
      `plug@history/${id.slice(0, 9)}:1-6 of 6\n${text}`,
    );
  }
  expect(pathsOf(await server.search('carrier parcel', { path: 'plug@history' }))).toEqual([
    `plug@history/${id.slice(0, 9)}`,
  ]);
  expect(await server.search('carrier', { mode: 'exact' })).toMatch(/^\[No match/);
});

test('the project list and the overview show the branch, how far it is behind, and the versions', async () => {
  const list = await server.read();
  expect(list).toMatch(/^fork {2}.*old-feature, 3 behind origin\/main/m);
  expect(list).toMatch(/^bare {2}.*at main/m);
  expect(list).toMatch(
    /^plug {2}.*on main.*\n {2}Versions: plug@v1\.1, plug@v1\.0, .*\n {2}History: plug@history, 5 commits$/m,
  );
  expect(await server.read('plug')).toMatch(/Versions: plug@v1\.1.*\nHistory: /);
});

test('the build and status report versions, and an unchanged repository is up to date', () => {
  const status = box.ok('status');
  for (const report of [summary, status])
    expect(report).toMatch(/version {2}plug@v1\.0 \(\w{7}\): 3 files.*history {2}plug@history: 5 commits/s);
  expect(status).not.toContain('out of date');
  const { shards } = box.manifest();
  expect([box.ok('build'), box.manifest().shards]).toEqual([expect.stringContaining('read 0 new'), shards]);
});

test('resources list, complete and read versions', async () => {
  const { client } = server;
  expect((await client.listResources()).resources.map(({ name }) => name)).toContain('plug@release/1');
  const ref = { type: 'ref/resource', uri: 'project-index:///{path}' };
  const completed = async (value) =>
    (await client.complete({ ref, argument: { name: 'path', value } })).completion.values;
  expect(await completed('plug@v')).toEqual(['plug@v1.1/', 'plug@v1.0/']);
  expect(await completed('plug@v1.0/lib/o')).toEqual(['plug@v1.0/lib/old.ex']);
  const { contents } = await client.readResource({
    uri: `project-index:///${encodeURIComponent('plug@v1.0..v1.1/lib/fee.ex')}`,
  });
  expect(contents[0].text).toContain('+fee = 8.99');
});

test("--project includes a project's versions, and no other's", async () => {
  const limited = await box.connect('--index', 'index.json', '--project', 'pinned');
  expect(await allLines(limited, 'pinned@release/1/old.ex')).toEqual(['walrus']);
  const missing = await limited.refusal('read_file', { path: 'plum@v1.0/README.md' });
  for (const path of ['plug@v1.0/README.md', 'plug@history', 'plug@v1.0..v1.1', 'pinned@..plug@v1.0', 'plug@v*/**']) {
    expect(await limited.refusal('read_file', { path }), path).not.toContain('plug');
  }
  expect(await limited.refusal('read_file', { path: 'plug@v1.0/README.md' })).toBe(missing);
  expect(JSON.stringify(await limited.client.listResources())).not.toContain('plug');
});

test("over HTTP, a token that is limited to a project reaches its versions, and no other's", async () => {
  box.write({ 'http.json': JSON.stringify({ http: { tokens: [{ env: 'PINNED_TOKEN', projects: ['pinned'] }] } }) });
  const { url } = await startHttp(box, ['--config', 'http.json'], { PINNED_TOKEN: 'token-for-pinned' });
  const read = async (path) =>
    (await send(url, message('tools/call', { name: 'read_file', arguments: { path } }, { token: 'token-for-pinned' })))
      .body;
  expect(await read('pinned@release/1/old.ex')).toContain('walrus');
  expect(await read('plug@v1.0/lib/old.ex')).not.toContain('walrus');
});
