import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rawServer, readingOnly } from '../support/processes.ts';
import { CLI, FIXTURES, REPOSITORY, sandbox, toolCall } from '../support/sandbox.ts';
import { everyKindOfCall, repliesTo } from './replies.ts';

const hasModes = process.platform !== 'win32';

/** Every file and folder in the sandbox, with its time of change. */
function stateOf(box) {
  return Object.fromEntries(
    readdirSync(box.dir, { recursive: true }).map((path) => [path, statSync(box.path(path)).ctimeMs]),
  );
}

test("under Node's permission model, reading only the program and the index, everything is answered", async () => {
  const box = sandbox({ 'long/a.txt': `${'word '.repeat(100_000)}end\n` }).build(...FIXTURES, 'long');
  const calls = [
    ...everyKindOfCall({
      words: ['請求書', 'invoice', 'issueInvoice', 'issueInvoise'],
      paths: box.served(),
      project: 'billing',
    }),
    ['search_files', { query: '[a-z]{3}\\s+end$', mode: 'regex' }],
  ];
  const expected = await repliesTo(await box.connect(), calls);
  expect(expected.join('\n')).toMatch(
    /No file has "issueInvoise".*overview.*No such path.*Did you mean.*No such section/s,
  );

  const readable = [join(REPOSITORY, 'dist', '*'), box.path('index.json'), box.path('index.shards', '*')];
  const { ask } = rawServer(box, readingOnly(...readable));
  const call = async (name, args) => (await ask(toolCall(1, name, args))).result.content[0];
  expect(await repliesTo({ call }, calls)).toEqual(expected);

  const withoutShards = rawServer(box, readingOnly(...readable.slice(0, 2)));
  const denied = await withoutShards.ask(toolCall(1, 'search_files', { query: 'invoice' }));
  expect(denied.result.content[0].text).toContain('ERR_ACCESS_DENIED');
});

test('a build writes only its index, and serve, status and --dry-run write nothing', async () => {
  const box = sandbox();
  cpSync(FIXTURES[0], box.path('p'), { recursive: true });
  const before = stateOf(box.commit('p'));
  box.ok('build', 'p', '--dry-run');
  expect(stateOf(box)).toEqual(before);

  const built = stateOf(box.build('p'));
  expect(Object.fromEntries(Object.entries(built).filter(([path]) => !path.startsWith('index.')))).toEqual(before);
  await repliesTo(await box.connect(), everyKindOfCall({ words: ['invoice'], paths: box.served(), project: 'p' }));
  box.ok('status');
  box.ok('build', '--dry-run', '--exclude', 'docs');
  expect(stateOf(box)).toEqual(built);
});

test('--dry-run lists what the build then serves, and what it no longer does', () => {
  const box = sandbox({ 'p/kept.md': 'a', 'p/gone.md': 'b', 'p/hr/pay.md': 'c' }).build('p');
  rmSync(box.path('p/gone.md'));
  box.write({ 'p/new.md': 'd', 'p/.env': 'e', 'p/image.dat': '\0' });
  const listed = box.ok('build', '--dry-run', '--exclude', 'hr').match(/^[+-] .*/gm);
  expect(listed).toEqual(['+ p/new.md', '- p/gone.md', '- p/hr/pay.md']);
  expect(box.build('--exclude', 'hr').served()).toEqual(['p/kept.md', 'p/new.md']);
});

test('status says what is out of date, and why a path is served or not', () => {
  const box = sandbox({ 'p/a.md': 'a', 'p/.env': 'b', 'p/hr/pay.md': 'c' }).build('p', '--exclude', 'hr');
  expect(box.ok('status')).toContain('up to date');
  expect(box.write({ 'p/a.md': 'edited', 'p/b.md': 'new' }).ok('status')).toMatch(/1 added: b.md\n +1 changed: a.md/);
  expect(box.ok('status', 'p/a.md')).toMatch(/^p\/a.md is served/);
  expect(box.ok('status', 'p/.env')).toContain('is not served: sensitive name');
  expect(box.ok('status', box.path('p/hr/pay.md'))).toContain('is not served: excluded: "hr"');
});

test('--log appends a JSON line for each call, with the ranges served and none of their text', async () => {
  const box = sandbox({ 'p/a.md': 'one\ntwo\nthree\n', 'logs/calls': '{"earlier":true}\n' }).build('p');
  const server = await box.connect('--log', 'logs/calls');
  await server.search('tw', { mode: 'exact' });
  await server.read('p/a.md', { start_line: 2 });
  await server.refusal('read_file', { path: 'p/x\u2028\u009b' });
  const log = readFileSync(box.path('logs/calls'), 'utf8');
  expect(log).not.toMatch(/two|three|[\u2028\u009b]/);
  expect(
    log
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { earlier: true },
    { tool: 'search_files', arguments: { query: 'tw' }, served: [{ path: 'p/a.md', first: 2, last: 2 }] },
    { tool: 'read_file', time: expect.stringMatching(/Z$/), served: [{ path: 'p/a.md', first: 2, last: 3 }] },
    { tool: 'read_file', served: [], error: expect.stringContaining('No such path') },
  ]);

  rmSync(box.path('logs'), { recursive: true });
  expect(await server.refusal('read_file', { path: 'p/a.md' })).toContain('--log cannot be written');
  expect(box.run('serve', '--log', 'logs/calls').status).toBe(1);
  mkdirSync(box.path('logs'));
  await server.read('p/a.md');
  expect(existsSync(box.path('logs/calls'))).toBe(true);
});

test.runIf(hasModes)('the index and the log are for their owner only, whatever the umask', () => {
  const box = sandbox({ 'p/a.md': 'text' });
  const run = (...args) =>
    execFileSync('sh', ['-c', 'umask 0 && exec "$@"', 'sh', process.execPath, CLI, ...args], { cwd: box.dir });
  run('build', 'p');
  chmodSync(box.path('index.json'), 0o644);
  run('build');
  run('serve', '--log', 'calls');
  const made = readdirSync(box.dir, { recursive: true }).filter((path) => /^(index|calls)/.test(path));
  expect(made).toHaveLength(5);
  expect(made.filter((path) => statSync(box.path(path)).mode & 0o077)).toEqual([]);
});

test('git does not see the shards', () => {
  const box = sandbox({ 'a.md': 'text' }).commit('.').build('p=.');
  expect(box.git('.', 'status', '--porcelain', '--untracked-files=all')).toBe('?? index.json\n');
});
