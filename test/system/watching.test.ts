import { mkdirSync, readdirSync, readFileSync, renameSync, truncateSync, utimesSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  becomes,
  eventually,
  isWindows,
  NO_EVENTS,
  preload,
  startServer,
  WATCH,
  watching,
} from '../freshness/support.ts';
import { sandbox } from '../support/sandbox.ts';

const FILES = { 'app/a.md': 'walrus one\n', 'app/docs/b.md': 'walrus two\n' };

describe('serve --watch', () => {
  test('takes on a project that a build adds to the index', async () => {
    const box = sandbox({ ...FILES, 'lib/l.md': 'lib\n' }).build('app');
    await watching(box);
    box.build('lib').write({ 'lib/m.md': 'more\n' });
    await becomes(box, ['app/a.md', 'app/docs/b.md', 'lib/l.md', 'lib/m.md']);
  });

  test('catches up on what changed while it was not running', async () => {
    const box = sandbox(FILES).build('app').write({ 'app/c.md': 'narwhal\n' });
    expect(await startServer(box, WATCH).search('narwhal')).toMatch(/app\/c.md|\[stale: /);
    await becomes(box, ['app/a.md', 'app/c.md', 'app/docs/b.md']);
  });

  test('leaves the index alone while nothing that is served changes, even inside a root', async () => {
    const box = sandbox({ ...FILES, 'app/.gitignore': '*.log\n' }).build('app', '--index', 'app/index.json');
    const server = await watching(box, ['--watch', '--index', 'app/index.json']);
    box.write({ 'app/a.md': 'narwhal\n' });
    await eventually(() => server.read('app/a.md')).toMatch(/narwhal$/);
    const before = readFileSync(box.path('app/index.json'), 'utf8');
    box.write({ 'app/run.log': 'noise\n', 'app/node_modules/x/index.js': '1\n' });
    await sleep(3000);
    expect(readFileSync(box.path('app/index.json'), 'utf8')).toBe(before);
    await eventually(() => server.search('zebra')).not.toContain('stale');
  });

  test('keeps the text of a root that goes away, and picks it up again', async () => {
    const box = sandbox(FILES).build('app');
    const server = await watching(box);
    renameSync(box.path('app'), box.path('away'));
    await eventually(() => box.manifest().projects[0].stale).toContain('does not exist');
    expect(await server.search('walrus')).toMatch(/walrus one[\s\S]*\[stale: .*app \(indexed /);
    box.write({ 'away/c.md': 'three\n' });
    renameSync(box.path('away'), box.path('app'));
    await becomes(box, ['app/a.md', 'app/c.md', 'app/docs/b.md']);
  });

  test('mends a damaged shard', async () => {
    const box = sandbox(FILES).build('app');
    const server = await watching(box);
    truncateSync(box.path('index.shards', box.manifest().shards[0].name), 100);
    await eventually(() => server.search('walrus')).toContain('walrus one');
  });

  test('answers the handshake during a first build, and says what it waits for', async () => {
    const box = sandbox(FILES).config({ app: { root: 'app' } });
    const lock = box.path('index.shards/project-index.lock');
    mkdirSync(lock, { recursive: true });
    const holder = setInterval(() => utimesSync(lock, new Date(), new Date()), 500);
    onTestFinished(() => clearInterval(holder));
    const server = await box.connect('--watch', '--config', 'project-index.config.json');
    expect(server.client.getInstructions()).toContain('(app)');
    await eventually(() => server.refusal('search_files', { query: 'walrus' })).toMatch(
      /being built by another process. Ask again/,
    );
    // As if its holder had died.
    clearInterval(holder);
    await eventually(async () => (await server.call('search_files', { query: 'walrus' })).text).toContain('walrus one');
  });
});

describe('without change events', () => {
  test.each([
    [
      'the system refuses a watch',
      'fs.watch = () => { throw new Error("ENOSPC"); };',
      /^No change .* polled: ENOSPC\n$/,
    ],
    ['a share sends none', NO_EVENTS, /^$/],
  ])('it polls where %s', async (_, patch, log) => {
    const box = preload(sandbox(FILES).build('app'), patch);
    const server = await watching(box);
    box.write({ 'app/docs/c.md': 'three\n' });
    await becomes(box, ['app/a.md', 'app/docs/b.md', 'app/docs/c.md']);
    expect(server.log()).toMatch(log);
  });

  test('a reply that meets a change says so, and has it indexed', async () => {
    const box = preload(sandbox(FILES).build('app'), NO_EVENTS);
    const server = await watching(box);
    box.write({ 'app/a.md': 'narwhal\n' });
    expect(await server.search('narwhal')).toMatch(/^app\/a.md|\[stale: .*being updated/);
    await eventually(() => server.read('app/a.md')).toMatch(/narwhal$/);
  });
});

test.skipIf(isWindows)('a watcher that is stuck has every reply say so, and does not hold up the exit', async () => {
  const box = sandbox(FILES).build('app');
  const server = await watching(box);
  const watcher = server.watcherPid();
  process.kill(watcher, 'SIGSTOP');
  for (const query of ['zebra', 'walrus']) {
    expect(await server.search(query)).toContain('[stale: the index may lack the latest changes');
  }
  process.kill(watcher, 'SIGCONT');
  await eventually(() => server.search('zebra')).not.toContain('stale');
  process.kill(watcher, 'SIGSTOP');
  expect(await server.stop()).toEqual([0, null]);
});

describe.skipIf(isWindows)('servers that share an index', () => {
  test('build it once for a change, and go on when one is killed', async () => {
    const box = sandbox(FILES).build('app');
    const servers = await Promise.all([1, 2, 3].map(() => watching(box)));
    box.write({ 'outside.md': 'three\n' });
    renameSync(box.path('outside.md'), box.path('app/c.md'));
    await becomes(box, ['app/a.md', 'app/c.md', 'app/docs/b.md']);
    const { builtAt } = box.manifest().projects[0];
    for (const server of servers) await eventually(() => server.search('zebra')).not.toContain('stale');
    expect(box.manifest().projects[0].builtAt).toBe(builtAt);

    box.write({ 'app/d.md': 'narwhal\n' });
    for (const server of servers.slice(1)) {
      process.kill(server.watcherPid(), 'SIGKILL');
      server.child.kill('SIGKILL');
    }
    await eventually(() => servers[0].search('narwhal')).toMatch(/^app\/d.md/);
    await eventually(() => readdirSync(box.path('index.shards'))).not.toContain('project-index.lock');
  });

  test('a server starts its watcher again if that dies', async () => {
    const box = sandbox(FILES).build('app');
    process.kill((await watching(box)).watcherPid(), 'SIGKILL');
    box.write({ 'app/c.md': 'three\n' });
    await becomes(box, ['app/a.md', 'app/c.md', 'app/docs/b.md']);
  });
});
