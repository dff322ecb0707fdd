import { execFileSync } from 'node:child_process';
import { createInterface } from 'node:readline';
import { expect, onTestFinished } from 'vitest';
import { start } from '../support/processes.ts';
import { toolCall } from '../support/sandbox.ts';

export const isWindows = process.platform === 'win32';

export function eventually(value) {
  return expect.poll(value, { timeout: 60_000, interval: 50 });
}

/** A server on bare pipes, for tests that need its process or its log. */
export function startServer(box, args, options = {}) {
  const { child, exited, output } = start(box, ['serve', ...args], options);
  const waiting = new Map();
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
    log: () => output.stderr,
    watcherPid: () => Number(execFileSync('pgrep', ['-P', String(child.pid)], { encoding: 'utf8' })),
    search: (query, rest = {}) => call('search_files', { query, ...rest }),
    read: (path) => call('read_file', { path }),
  };
}

/** Has every process that the box starts run `source` first, with `fs` there to be patched. */
export function preload(box, source) {
  box.write({
    'preload.cjs': `const fs = require('node:fs');\n${source}\nrequire('node:module').syncBuiltinESMExports();`,
  });
  box.env.NODE_OPTIONS = `--require ${JSON.stringify(box.path('preload.cjs'))}`;
  return box;
}

/** As on a network share: watching works, and no event ever comes. */
export const NO_EVENTS = 'fs.watch = () => Object.assign(new (require("node:events"))(), { close() {} });';

/** While the file `full` exists in the box, no index can be published. */
export const FULL_DISK = `const { rename } = fs;
  fs.rename = (from, to, done) => {
    if (!fs.existsSync(require('node:path').join(__dirname, 'full'))) return rename(from, to, done);
    done(Object.assign(new Error('no space left on device'), { code: 'ENOSPC' }));
  };`;

export const WATCH = ['--watch', '--index', 'index.json'];

/** A watching server, once it has caught up. */
export async function watching(box, args = WATCH) {
  const server = startServer(box, args);
  await eventually(() => server.search('zebra')).toMatch(/^\[No match(?![\s\S]*stale)/);
  return server;
}

/** Reads the index and not the server, since a call would itself prompt a check. */
export const becomes = (box, paths) => eventually(() => box.served()).toEqual(paths);
