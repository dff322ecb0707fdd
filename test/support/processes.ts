import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** The part of a sandbox that scripts and benchmarks can have too. */
export interface Sandbox {
  dir: string;
  env: NodeJS.ProcessEnv;
  clients: { close(): unknown }[];
}

export async function inScratchFolder<T>(work: (box: Sandbox) => Promise<T>): Promise<T> {
  const box: Sandbox = { dir: mkdtempSync(join(tmpdir(), 'project-index-')), env: process.env, clients: [] };
  try {
    return await work(box);
  } finally {
    for (const client of box.clients) await client.close();
    rmSync(box.dir, { recursive: true });
  }
}

export function put(box: Sandbox, path: string, content: string): void {
  mkdirSync(dirname(join(box.dir, path)), { recursive: true });
  writeFileSync(join(box.dir, path), content);
}

export function run(box: Sandbox, ...args: string[]): Outcome {
  return spawnSync(process.execPath, [CLI, ...args], { cwd: box.dir, env: box.env, encoding: 'utf8' });
}

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

function launch(box: Sandbox, nodeArguments: string[]): ChildProcessWithoutNullStreams {
  const child = spawn(process.execPath, nodeArguments, { cwd: box.dir, env: box.env });
  const closed = once(child, 'close');
  child.stdin.on('error', () => {});
  box.clients.push({
    close: () => {
      child.kill('SIGKILL');
      child.stdout.resume();
      return closed;
    },
  });
  return child;
}

/** Starts a command without waiting for it. It is killed when the sandbox goes. */
export function start(box: Sandbox, ...args: string[]) {
  const child = launch(box, [CLI, ...args]);
  const done = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]).then(
    ([[status], stdout, stderr]): Outcome => ({ status, stdout, stderr }),
  );
  return { child, done };
}

export interface Message {
  id?: number | string;
  error?: { code: number; message: string };
  result?: { content: { text: string }[]; isError?: boolean };
}

/** `serve` with nothing between the test and its pipes. Its output is read only as `next` asks for it. */
export function rawServer(box: Sandbox, nodeFlags: string[] = []) {
  const child = launch(box, [...nodeFlags, CLI, 'serve']);
  const stderr = text(child.stderr);
  let lines: AsyncIterator<string> | undefined;
  async function next(): Promise<Message> {
    lines ??= createInterface(child.stdout)[Symbol.asyncIterator]();
    const line = await lines.next();
    if (line.done) throw new Error(`The server has gone: ${await stderr}`);
    return JSON.parse(line.value);
  }
  function ask(line: string): Promise<Message> {
    child.stdin.write(`${line}\n`);
    return next();
  }
  return { child, stderr, next, ask };
}

export async function until(condition: () => boolean): Promise<void> {
  while (!condition()) await sleep(2);
}
