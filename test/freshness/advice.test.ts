/** Runs each command that a reply advises, as it is printed. */
import { execSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { delimiter } from 'node:path';
import { describe, expect, test } from 'vitest';
import { message, send, startHttp, textOf } from '../http/support.ts';
import { sandbox } from '../support/sandbox.ts';
import { eventually, isWindows, startServer, WATCH } from './support.ts';

function repositories() {
  const box = sandbox({ 'app/a.md': 'walrus\n', 'lib/l.md': 'l\n', 'notes/n.md': 'n\n', 'elsewhere/.keep': '' });
  box.commit('app').commit('lib');
  for (const tag of ['v1', 'v2']) box.git('app', 'tag', tag);
  // It prints the arguments that the shell has made of a command.
  box.write({ 'bin/project-index': `#!/bin/sh\nprintf '%s\\0' "$@"\n` });
  chmodSync(box.path('bin/project-index'), 0o755);
  box.env.PATH = `${box.path('bin')}${delimiter}${box.env.PATH}`;
  return box;
}

function follow(box, reply) {
  expect(reply).not.toContain(box.path('app'));
  const [, folder = 'elsewhere', command] = /(?:in the folder of (\w+))?: (project-index .*)\]/.exec(reply);
  const cwd = box.path(folder);
  const args = execSync(command, { cwd, env: box.env, encoding: 'utf8' }).split('\0').slice(0, -1);
  const { status, stderr } = box.runWith({ cwd }, ...args);
  expect(status, `${command}\n${stderr}`).toBe(0);
}

/** Only what was asked for is added, and what was there stays. */
async function addsHistoryAndVersion(box, server) {
  await eventually(() => server.read('app@history')).toContain('is not indexed');
  follow(box, await server.read('app@v1/a.md'));
  await eventually(() => server.read('app@v1/a.md')).toContain('walrus');
  follow(box, await server.read('app@v1..v2'));
  await eventually(() => server.read('app@v1..v2')).toContain('0 added');
  follow(box, await server.read('app@history'));
  await eventually(() => server.read('app@history')).toContain('Change');
  expect(await server.read('lib@history')).toContain('is not indexed');
  expect(await server.read('notes@history')).toMatch(/^\[notes has no history[^:]*$/);
}

describe.skipIf(isWindows)('the advice of a reply works', () => {
  test('for an index that was built by hand, inside a root', async () => {
    const box = repositories().build('app', 'lib', 'notes', '--index', 'app/my index.json');
    const server = startServer(box, ['--index', 'app/my index.json']);
    await addsHistoryAndVersion(box, server);
    box.write({ 'app/a.md': 'narwhal\n' });
    follow(box, await server.read('app/a.md'));
    rmSync(box.path('app/my index.shards'), { recursive: true });
    follow(box, await server.read('app/a.md'));
    expect(await server.read('app/a.md')).toMatch(/narwhal$/);
  });

  test('after setup', async () => {
    const box = repositories();
    box.ok('setup', 'gemini', 'app', 'lib', 'notes');
    const { args } = box.manifest('home/.gemini/settings').mcpServers['project-index'];
    const server = startServer(box, args.slice(2));
    await addsHistoryAndVersion(box, server);
    await server.stop();
    follow(box, box.write({ 'app/a.md': 'narwhal\n' }).ok('read', 'app/a.md'));
    expect(box.ok('read', 'app/a.md', '--section', ':history')).toMatch(/Change(?![\s\S]*stale)/);
  });

  test('for a config inside a root, with its index elsewhere', async () => {
    const configure = (settings) => box.write({ 'app/c.json': `{"projects":{"app":{"root":"."${settings}}}}` });
    const box = repositories();
    const server = startServer(configure(''), ['--config', 'app/c.json', '--index', 'out/i.json']);
    follow(box, await server.read('app/a.md'));
    const reply = await server.read('app@history');
    configure(`,${/can set (.*) for app in this server's config/.exec(reply)[1]}`);
    follow(box, reply);
    expect(await server.read('app@history')).toContain('Change');
  });

  test('for served folders, and over HTTP names no command or path', async () => {
    const box = repositories().build('app');
    const server = startServer(box, ['app']);
    await eventually(() => server.read('app@history')).toContain('is not indexed');
    const [, flags] = /can add (.*) to this server's arguments/.exec(await server.read('app@history'));
    const restarted = startServer(box, ['app', ...flags.split(' ')]);
    await eventually(() => restarted.read('app@history')).toContain('Change');

    const call = message('tools/call', { name: 'read_file', arguments: { path: 'app@history' } });
    for (const { url } of await Promise.all([startHttp(box), startHttp(box, WATCH)])) {
      await eventually(async () => textOf(await send(url, call))).toBe(
        '[The history of app is not indexed. Whoever runs this server can set "history": "all" for app.]',
      );
    }
  });
});
