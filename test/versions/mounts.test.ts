import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { delimiter } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { message, send, startHttp, textOf } from '../http/support.ts';
import { readingOnly, start, until } from '../support/processes.ts';
import { REPOSITORY, sandbox } from '../support/sandbox.ts';
import { importHistory, RELEASES } from './support.ts';

const MODULES = Object.fromEntries(
  Array.from({ length: 9 }, (_, at) => [`lib/m${at}.ts`, `export function charge${at}() {\n  return fee(${at});\n}\n`]),
);
const START = {
  ...RELEASES[0],
  files: {
    ...RELEASES[0].files,
    ...MODULES,
    'pages/[...slug].vue': '<p>walrus</p>\n',
    'db.ini': 'password = Xk9mQ2vLp7Zr\n',
    'pay.md': 'The salary of the narwhal is high.\n',
    'hr/list.md': 'salary\n',
  },
};
const MOVE = { message: 'Move', files: { 'pay.md': null, 'hr/pay.md': START.files['pay.md'] } };

/** `plug` is a clone of `origin`. */
function cloned(...options) {
  const box = importHistory(sandbox(), 'origin', [START, ...RELEASES.slice(1), MOVE]);
  box.git('origin', 'config', 'uploadpack.allowFilter', 'true');
  box.git('.', 'clone', '-q', ...options, `file://${box.path('origin')}`, 'plug');
  return box;
}

const idOf = (box, revision) => box.git('plug', 'rev-parse', revision).trim();
const refusalOf = (server, path) => server.refusal('read_file', { path });
const ALL = { root: 'plug', history: 'all', exclude: ['hr'] };

test('a version that is not stored answers as a stored one does', async () => {
  const box = cloned().config({ plug: ALL }).build();
  box.build(
    'plug',
    '--index',
    'stored.json',
    '--exclude',
    'hr',
    '--history',
    '9',
    '--versions',
    'v1.*',
    '--versions',
    'release/*',
  );
  const [mounted, stored] = [await box.connect(), await box.connect('--index', 'stored.json')];
  const reads = [
    'v1.0/lib/fee.ex',
    '1.0/lib/m1.ts:2-3',
    'release/1/README.md',
    'v1.0/',
    'v1.1/lib',
    'v1.0/**/*.md',
    'v1.*/README.md',
    'v1.0/pages/[...slug].vue',
    'v1.0/db.ini',
    'v1.0/pay.md',
    'v1.0/hr/list.md',
    'v1.0/nothing.md',
    'v1.0..v1.1',
    'v1.1..release/1',
    'v1.0..v1.1/lib',
    'v1.0..v1.1/pages',
    'v1.0..v1.1/lib/fee.ex',
    'v1.0..v1.1/lib/m1.ts',
    'v1.0..',
    '..v1.0/README.md',
  ].map((path) => ['read_file', { path: `plug@${path}` }]);
  const searches = ['plug@v1.0', 'plug@v1.1/lib', '{plug@v1.1,plug@v1.0}'].flatMap((path) =>
    ['ranked', 'exact', 'regex', 'usages'].flatMap((mode) =>
      ['fee', 'salary', 'Xk9mQ2'].map((query) => ['search_files', { path, mode, query }]),
    ),
  );
  const others = [
    ['read_file', { path: 'plug@v1.0/lib/m2.ts', section: 'charge2' }],
    ['read_file', { path: 'plug@v1.1/lib', section: ':history' }],
    ['search_files', { path: 'plug@v1.0', exclude: 'lib', query: 'walrus', mode: 'exact' }],
  ];
  for (const [tool, args] of [...reads, ...searches, ...others]) {
    expect.soft(await mounted.call(tool, args), JSON.stringify(args)).toEqual(await stored.call(tool, args));
  }
  expect(await mounted.read('plug@v1.1..release/1')).toMatch(/^M lib\/fee.ex[\s\S]*Backport[\s\S]*Raise the fee/m);
  // Three dots start from the last commit that both have.
  expect(await mounted.read('plug@v1.1...release/1')).toMatch(/0 added, 0 removed, 1 changed\nM README.md/);

  const uri = `project-index:///${encodeURIComponent('plug@v1.0/lib/fee.ex')}`;
  expect((await mounted.client.readResource({ uri })).contents[0].text).toContain('5.99');
  expect(box.read('plug@v1.0/lib/fee.ex').text).toContain('5.99');
});

test('a REF is one of the forms of the contract, and is in reach', async () => {
  const box = cloned();
  box.git('plug', 'checkout', '-q', '-b', 'draft');
  box.write({ 'plug/lib/fee.ex': 'fee = 0.01\n' }).commit('plug');
  box.git('plug', 'checkout', '-q', 'main');
  const [draft, raise] = [idOf(box, 'draft'), idOf(box, 'v1.1^')];
  box.git('plug', 'update-ref', 'refs/remotes/fork/main', draft);
  box.git('plug', 'update-ref', 'refs/stash', draft);
  const server = await box.config({ plug: ALL }).build().connect();
  box.git('plug', 'replace', raise, draft);
  box.write({ 'plug/.git/info/grafts': `${idOf(box, 'v1.1')} ${draft}\n` });

  const fees = {
    HEAD: '8.99',
    main: '8.99',
    'origin/release/1': '5.99',
    [raise]: '8.99',
    [raise.slice(0, 7).toUpperCase()]: '8.99',
    [`${raise.slice(0, 9)}^`]: '5.99',
    [`v0.0.0-20231115221320-${raise.slice(0, 12)}`]: '8.99',
    [`v1.0.1-0.20231115221320-${raise.slice(0, 12)}+incompatible`]: '8.99',
  };
  for (const [ref, fee] of Object.entries(fees)) expect(await server.read(`plug@${ref}/lib/fee.ex`)).toContain(fee);

  const unknown = await refusalOf(server, `plug@${'1'.repeat(40)}/lib/fee.ex`);
  expect(unknown).toMatch(/No such version or commit in plug.*v1\.1/);
  const outOfReach = [draft, `${draft}^`, 'draft', 'fork/main', 'stash', idOf(box, 'HEAD^{tree}')];
  const expressions = [
    'HEAD~1',
    'HEAD^',
    `${raise}^^`,
    raise.slice(0, 6),
    'main@{1}',
    ':/Raise',
    '--all',
    'refs/heads/draft',
  ];
  for (const ref of [...outOfReach, ...expressions]) {
    expect(await refusalOf(server, `plug@${ref}/lib/fee.ex`), ref).toBe(unknown);
    expect(await refusalOf(server, `plug@v1.0..${ref}`), ref).toBe(unknown);
  }
  expect(await refusalOf(server, `plug@${idOf(box, 'v1.0')}^`)).toContain('no parent');
  for (const path of [':(top)hr/list.md', ':!lib', '--full-tree', '../plug/db.ini'])
    expect(await refusalOf(server, `plug@v1.0/${path}`)).toMatch(/No such path|Neither version has/);
});

test('an id is ambiguous only among the commits in reach', async () => {
  const box = cloned();
  const tree = idOf(box, 'v1.0^{tree}');
  const textOfCommit = (at) => `tree ${tree}\nauthor a <a@a> 1 +0000\ncommitter a <a@a> 1 +0000\n\n${at}\n`;
  const seen = new Map();
  const pair = [];
  for (let at = 0; pair.length === 0; at++) {
    const text = textOfCommit(at);
    const prefix = createHash('sha1').update(`commit ${text.length}\0${text}`).digest('hex').slice(0, 7);
    if (seen.has(prefix)) pair.push(seen.get(prefix), at);
    seen.set(prefix, at);
  }
  const [one, other] = pair.map((at) =>
    box
      .write({ commit: textOfCommit(at) })
      .git('plug', 'hash-object', '-w', '-t', 'commit', '../commit')
      .trim(),
  );
  box.git('plug', 'tag', 'one', one);
  box.git('plug', 'branch', 'other', other);
  const server = await box.config({ plug: ALL }).build().connect();
  const path = `plug@${one.slice(0, 7)}/lib/fee.ex`;
  expect(await server.read(path)).toContain('5.99');
  box.git('plug', 'tag', 'two', other);
  expect(await refusalOf(server, path)).toContain('Give more of its digits');
});

test('nothing that is cached outlives a ref, an ignore rule or a rule of the project', async () => {
  const box = cloned().config({ plug: ALL }).build();
  const server = await box.connect();
  const walruses = () => server.search('walrus', { path: 'plug@v1.0', mode: 'exact' });
  // The server trusts only the stamps that are older than a step of the file system's clock.
  await sleep(2200);
  expect(await server.read('plug@release/1/README.md')).toContain('Plug 1');
  expect(await walruses()).toContain('lib/old.ex');
  box.write({ 'plug/lib/.gitignore': 'old.ex\n' });
  expect(await walruses()).not.toContain('lib/old.ex');
  const backport = idOf(box, 'origin/release/1');
  box.git('plug', 'branch', '-q', '-D', '-r', 'origin/release/1');
  for (const ref of ['release/1', backport])
    expect(await refusalOf(server, `plug@${ref}`)).toContain('No such version');
  box.config({ plug: { ...ALL, mask: ['walrus'] } }).build();
  expect(await walruses()).toContain('No match');
  box.config({ plug: { ...ALL, history: 9 } }).build();
  expect(await refusalOf(server, 'plug@v1.0/README.md')).toContain('No such version');
});

test('the former names that a build found are used only until a ref moves', async () => {
  const box = cloned().config({ plug: ALL }).build();
  const read = (path) => box.run('read', `plug@v1.0/${path}`).status;
  expect([read('pay.md'), read('lib/m1.ts')]).toEqual([1, 0]);
  // The server finds this name nowhere but in the index.
  const manifest = JSON.parse(readFileSync(box.path('index.json'), 'utf8'));
  const { formerNames } = manifest.hiddenProjects[0].log;
  expect(formerNames).toEqual([['pay.md', idOf(box, 'HEAD'), 'hr/pay.md']]);
  formerNames.push(['lib/m2.ts', idOf(box, 'HEAD'), 'hr/m2.ts']);
  box.write({ 'index.json': JSON.stringify(manifest, null, 2) });
  expect(read('lib/m2.ts')).toBe(1);

  box.git('plug', 'mv', 'lib/m1.ts', 'hr/m1.ts');
  box.commit('plug');
  expect([read('pay.md'), read('lib/m1.ts'), read('lib/m2.ts')]).toEqual([1, 1, 0]);
});

test('a token or --project that leaves a project out leaves its past out', async () => {
  const box = cloned().write({ 'app/a.md': 'a\n' });
  box.config({ app: { root: 'app' }, plug: ALL }, { http: { tokens: [{ env: 'APP', projects: ['app'] }] } }).build();
  const tokens = { PROJECT_INDEX_TOKEN: 'token-for-all', APP: 'token-for-app' };
  const { url } = await startHttp(box, ['--config', 'project-index.config.json'], tokens);
  const read = async (token, path) =>
    textOf(await send(url, message('tools/call', { name: 'read_file', arguments: { path } }, { token })));
  expect(await read('token-for-all', 'plug@v1.0/lib/fee.ex')).toContain('5.99');
  expect(await read('token-for-app', 'plug@v1.0/lib/fee.ex')).toBe(await read('token-for-app', 'none@v1.0/lib/fee.ex'));
  expect(box.run('read', '--project', 'app', 'plug@v1.0/lib/fee.ex').stderr).toContain('No such path');
});

test('a URL is read from its clone, and what is stored answers when the repository is out of reach', async () => {
  const box = cloned();
  box.config({ plug: { ...ALL, root: `file://${box.path('origin')}`, versions: ['v1.1'] } }).build();
  renameSync(box.path('origin'), box.path('gone'));
  const server = await box.connect();
  expect(await server.read('plug@release/1/README.md')).toContain('Plug 1');
  expect(await server.read('plug@v1.0..v1.1')).toContain('1 added, 1 removed, 1 changed');

  const node = readingOnly(`${REPOSITORY}*`, box.path('*'));
  const confined = await start(box, ['read', 'plug@v1.0/README.md'], { node }).done;
  expect(confined.stderr).toContain('out of reach');

  rmSync(box.manifest().projects[0].realRoot, { recursive: true });
  expect(await refusalOf(server, 'plug@v1.0/README.md')).toContain('out of reach');
  expect(await server.read('plug@v1.1/lib/fee.ex')).toContain('8.99');
});

test('a shallow or partial clone says what it lacks, and fetches nothing', async () => {
  const shallow = cloned('--depth=2').config({ plug: ALL }).build();
  expect(shallow.run('read', 'plug@v1.0').stderr).toContain('git fetch --unshallow');

  const box = cloned('--filter=blob:none').config({ plug: ALL }).build();
  const objects = box.git('plug', 'count-objects', '-v');
  const server = await box.connect();
  expect(await refusalOf(server, 'plug@v1.0/lib/fee.ex')).toContain('missing object');
  expect(await refusalOf(server, 'plug@v1.0/hr/list.md')).toBe(await refusalOf(server, 'plug@v1.0/hr/none.md'));
  expect(await server.search('charge1', { path: 'plug@v1.0', mode: 'exact' })).toMatch(
    /lib\/m1.ts[\s\S]*\[incomplete: the repository lacks the content of 3 files/,
  );
  expect(box.git('plug', 'count-objects', '-v')).toBe(objects);
});

test('a tree that is too large is refused with the way to narrow it', async () => {
  const text = 'line\n'.repeat(400_000);
  const files = Object.fromEntries(Array.from({ length: 26 }, (_, at) => [`data/${at}.txt`, text]));
  const gone = Object.fromEntries(Object.keys(files).map((path) => [path, null]));
  const commits = [{ files: { ...files, 'lib/a.md': 'walrus\n' }, tag: 'v1' }, { files: gone }];
  const server = await importHistory(sandbox(), 'plug', commits).config({ plug: ALL }).build().connect();
  expect(await server.refusal('search_files', { path: 'plug@v1', query: 'walrus' })).toMatch(
    /27 files and 50 MiB.*48 MiB.*plug@v1\/data\/, plug@v1\/lib\//,
  );
  expect(await server.search('walrus', { path: 'plug@v1/**/*.md' })).toContain('lib/a.md');
});

test.skipIf(process.platform === 'win32')(
  'a git that hangs holds up no other call, and ends with its own',
  async () => {
    const box = cloned().config({ plug: ALL }).build();
    const hangs = `case "$*" in *ls-tree*old.ex*) echo $$ > '${box.path('pid')}'; exec sleep 60;; esac`;
    box.write({ 'bin/git': `#!/bin/sh\n${hangs}\nPATH='${box.env.PATH}' exec git "$@"\n` });
    chmodSync(box.path('bin/git'), 0o755);
    box.env.PATH = box.path('bin') + delimiter + box.env.PATH;
    const server = await box.connect();
    const stop = new AbortController();
    const request = { name: 'read_file', arguments: { path: 'plug@v1.0/lib/old.ex' } };
    const slow = server.client.callTool(request, { signal: stop.signal });
    await until(() => existsSync(box.path('pid')));
    expect(await server.read('plug@v1.0/lib/fee.ex')).toContain('5.99');
    stop.abort();
    await expect(slow).rejects.toThrow();
    const pid = Number(readFileSync(box.path('pid'), 'utf8'));
    await expect.poll(() => isRunning(pid), { timeout: 10_000 }).toBe(false);
  },
);

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
