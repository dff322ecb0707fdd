import { execFileSync } from 'node:child_process';
import { appendFileSync, renameSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { eventually, isWindows, preload, startServer, watching } from '../freshness/support.ts';
import { sandbox } from '../support/sandbox.ts';

const FILES = { 'app/a.md': 'walrus one\n', 'lib/l.md': 'walrus lib\n' };

test('a log that never rests is not indexed for each line, and is once it rests', async () => {
  const box = sandbox({ ...FILES, 'app/run.log': 'start\n' }).build('app');
  const server = await watching(box);
  const writer = setInterval(() => appendFileSync(box.path('app/run.log'), 'line\n'), 20);
  try {
    await eventually(async () => {
      const { builtAt } = box.manifest().projects[0];
      await sleep(1500);
      return box.manifest().projects[0].builtAt === builtAt;
    }).toBe(true);
    box.write({ 'app/a.md': 'narwhal\n' });
    await eventually(() => server.search('narwhal')).toMatch(/^app\/a.md[\s\S]*\[stale: /);
  } finally {
    clearInterval(writer);
  }
  appendFileSync(box.path('app/run.log'), 'beluga\n');
  await eventually(() => server.search('beluga')).toMatch(/^app\/run.log[^[]*$/);
});

describe.skipIf(isWindows)("one project holds up no other's updates", () => {
  const config = (rules) => ({ app: { root: 'app' }, lib: { root: 'lib', ...rules } });

  test('when its root hangs, and its new rules still apply', async () => {
    const box = sandbox({ ...FILES, 'lib/hr.md': 'salary\n' })
      .config(config())
      .build();
    // While `hang` exists, a call that touches lib does not return, as on a dead share.
    preload(
      box,
      `const hangs = (path) => String(path).startsWith(__dirname + '/lib') && exists(__dirname + '/hang');
      const exists = fs.existsSync;
      for (const name of ['stat', 'readdir']) {
        const real = fs.promises[name];
        fs.promises[name] = async (path, ...rest) => {
          while (hangs(path)) await new Promise((done) => setTimeout(done, 50));
          return real(path, ...rest);
        };
      }
      for (const [owner, name] of [[fs, 'readdirSync'], [fs, 'existsSync'], [fs.realpathSync, 'native']]) {
        const real = owner[name];
        owner[name] = (path, ...rest) => {
          while (hangs(path)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
          return real(path, ...rest);
        };
      }`,
    );
    const server = await watching(box, ['--watch', '--config', 'project-index.config.json']);
    box.write({ hang: '', 'app/c.md': 'narwhal\n' });
    await eventually(() => server.search('narwhal')).toMatch(/^app\/c.md[\s\S]*unreachable for lib \(/);
    expect(await server.search('narwhal', { path: 'app' })).not.toContain('stale');
    box.config(config({ exclude: ['hr.md'] }));
    await eventually(() => box.served()).not.toContain('lib/hr.md');
    rmSync(box.write({ 'lib/m.md': 'beluga\n' }).path('hang'));
    await eventually(() => server.search('beluga')).toMatch(/^lib\/m.md[^[]*$/);
    expect(server.log()).not.toContain('watcher ended');
  });

  test('when git hangs in it', async () => {
    const box = sandbox(FILES).commit('lib').config(config()).build();
    execFileSync('mkfifo', [box.path('pipe')]);
    box.git('lib', 'config', 'include.path', box.path('pipe'));
    const server = startServer(box, ['--watch', '--config', 'project-index.config.json']);
    box.write({ 'app/c.md': 'narwhal\n' });
    await eventually(() => server.search('narwhal')).toMatch(/^app\/c.md[\s\S]*latest changes to lib\./);
    // Lets the waiting git processes go.
    renameSync(box.path('pipe'), box.path('old-pipe'));
    execFileSync('sh', ['-c', ': 1<> old-pipe'], { cwd: box.dir });
    await eventually(() => server.search('narwhal')).not.toContain('stale');
  });
});
