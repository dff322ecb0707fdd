import { readdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox, toolCall } from '../support/sandbox.ts';
import { eventually, startServer } from './support.ts';

const FILES = { 'app/a.md': 'walrus one\n', 'app/hr/pay.md': 'walrus salary\n', 'lib/l.md': 'walrus lib\n' };

function cachedIndexes(box) {
  const paths = readdirSync(box.path('home'), { recursive: true });
  return paths
    .filter((path) => /[0-9a-f]{32}[\\/]index\.json$/.test(path))
    .map((path) => dirname(box.path('home', path)));
}

test('serves folders with no build step, names them at once, and writes only to the cache', async () => {
  const box = sandbox(FILES);
  const server = await box.connect('app', '部品=lib');
  expect(server.client.getInstructions()).toContain('(app, 部品)');
  const search = async (query) => (await server.call('search_files', { query })).text;
  await eventually(() => search('walrus')).toContain('部品/l.md');
  box.write({ 'lib/m.md': 'narwhal\n' });
  await eventually(() => search('narwhal')).toMatch(/^部品\/m.md/);
  expect(readdirSync(box.dir).sort()).toEqual(['app', 'home', 'lib']);
  expect(cachedIndexes(box).map((folder) => readdirSync(folder).sort())).toEqual([['index.json', 'index.shards']]);
});

test("a narrower server never sees a wider one's files", async () => {
  const box = sandbox(FILES);
  await eventually(startServer(box, ['app', 'lib']).search.bind(null, 'walrus')).toContain('salary');
  for (const args of [['app', 'lib', '--exclude', 'hr'], ['app', '--include', 'a.md'], ['lib']]) {
    const server = startServer(box, args);
    let text;
    do {
      text = await server.search('walrus');
      expect(text).not.toContain('salary');
    } while (!text.includes('1: walrus'));
  }
  expect(await startServer(box, [box.path('lib'), './app/']).search('walrus')).toContain('salary');
  expect(cachedIndexes(box)).toHaveLength(4);
});

test('a running server builds its cache again after that is deleted', async () => {
  const box = sandbox(FILES);
  const server = startServer(box, ['app']);
  await eventually(() => server.search('walrus')).toContain('walrus one');
  rmSync(cachedIndexes(box)[0], { recursive: true, maxRetries: 10 });
  await eventually(() => server.search('walrus')).toContain('walrus one');
  expect(cachedIndexes(box)).toHaveLength(1);
});

test('a first build that fails tells the client why, without the root', async () => {
  const box = sandbox({ 'my (old) app/a.md': 'one\n', 'my (old) app/.gitignore': '*\n' });
  const server = startServer(box, ['app=my (old) app']);
  await eventually(() => server.search('one')).toMatch(/cannot be built: app: no file is left.*--no-ignore/);
  expect(await server.search('one')).not.toMatch(/\(old\)|project-index-/);
  expect(server.log()).toContain(box.path('my (old) app'));
  box.write({ 'my (old) app/.gitignore': '' });
  await eventually(() => server.search('one')).toContain('app/a.md');
});

test('a call during a long first build says how far it has come', async () => {
  const box = sandbox(FILES);
  // Holds the build's workers back, as a large tree would.
  box.write({
    'slow.cjs':
      "if (!require('node:worker_threads').isMainThread) for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);",
  });
  box.env.NODE_OPTIONS = `--require ${JSON.stringify(box.path('slow.cjs'))}`;
  const server = startServer(box, ['app']);
  await eventually(() => server.search('walrus')).toBe(
    '[The index is being built (0 of 2 files read). Ask again in a few seconds.]',
  );
  expect(await server.stop()).toEqual([0, null]);
});

test('serve never looks for a config', () => {
  const box = sandbox(FILES)
    .config({ app: { root: 'app' } })
    .build()
    .write({ 'project-index.config.json': 'broken' });
  const [{ result }] = box.pipe(toolCall(1, 'read_file', { path: 'app/a.md' }));
  expect(result.content[0].text).toContain('walrus one');
});

test.each([
  [['--watch'], 2, '--watch needs --index FILE or --config FILE'],
  [['app', '--index', 'i.json'], 2, '--index and --config cannot go with them'],
  [['--index', 'i.json', '--exclude', 'hr'], 2, 'Rule flags need folders'],
  [['app', '--exclude', '!hr'], 2, 'is negated'],
  [['missing'], 1, 'the root does not exist'],
  [['x=app', 'x=lib'], 1, 'The name "x" belongs to'],
])('serve %j is refused', (args, status, message) => {
  const box = sandbox(FILES).config({ app: { root: 'app' } });
  expect(box.run('serve', ...args)).toEqual({ status, stdout: '', stderr: expect.stringContaining(message) });
});
