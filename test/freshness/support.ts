import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished } from 'vitest';
import { CLI, REPOSITORY, toolCall } from '../support/sandbox.ts';

export const isWindows = process.platform === 'win32';

export function eventually(value) {
  return expect.poll(value, { timeout: 60_000, interval: 50 });
}

/** A server on bare pipes, for tests that need its process. `node` holds Node's own flags. */
export function startServer(box, args, { cli = CLI, node = [] } = {}) {
  const child = spawn(process.execPath, [...node, cli, 'serve', ...args], { cwd: box.dir, env: box.env });
  const exited = once(child, 'close');
  const waiting = new Map();
  let log = '';
  child.stderr.on('data', (data) => {
    log += data;
  });
  child.stdin.on('error', () => {});
  createInterface(child.stdout).on('line', (line) => {
    const { id, result } = JSON.parse(line);
    waiting.get(id)(result.content[0].text);
  });
  const call = (name, given) =>
    new Promise((resolve) => {
      const id = waiting.size;
      waiting.set(id, resolve);
      child.stdin.write(`${toolCall(id, name, given)}\n`);
    });
  const stop = () => {
    child.stdin.end();
    return exited;
  };
  onTestFinished(stop);
  return {
    child,
    stop,
    log: () => log,
    keeperPid: () => Number(execFileSync('pgrep', ['-P', String(child.pid)], { encoding: 'utf8' })),
    search: (query, rest = {}) => call('search_files', { query, ...rest }),
    read: (path) => call('read_file', { path }),
  };
}

/** A copy of the program beside which the watcher library is missing, or is the module given. */
export function programWithWatcher(box, source) {
  cpSync(join(REPOSITORY, 'dist'), box.path('program/dist'), { recursive: true });
  box.write({ 'program/package.json': '{"type":"module"}' });
  if (source) box.write({ 'program/node_modules/@parcel/watcher/index.js': source });
  return box.path('program/dist/cli.js');
}

/** As on a network share: subscribing works, and no event ever comes. */
export const DEAF_WATCHER = `exports.subscribe = async () => {
  console.error('subscribed');
  return { unsubscribe: async () => {} };
};`;
