import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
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
  /** Starts a command in a process that is already loaded, if it can. */
  startWarm?(args: string[], env: NodeJS.ProcessEnv): ChildProcessWithoutNullStreams | undefined;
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

interface StartOptions {
  env?: NodeJS.ProcessEnv;
  cli?: string;
  /** Node's own flags. */
  node?: string[];
}

/** Starts a command, and leaves its pipes and its end to the caller. */
export function launch(box: Sandbox, args: string[], { env = box.env, cli = CLI, node = [] }: StartOptions = {}) {
  const warm = cli === CLI && node.length === 0 ? box.startWarm?.(args, env) : undefined;
  const child = warm ?? spawn(process.execPath, [...node, cli, ...args], { cwd: box.dir, env });
  const exited = once(child, 'close');
  child.stdin.on('error', () => {});
  const kill = () => {
    // A server that is asked to stop leaves its process for the next.
    if (warm && args[0] === 'serve' && !args.includes('--http')) child.stdin.end();
    else child.kill(warm ? 'SIGTERM' : 'SIGKILL');
    child.stdout.resume();
    return exited;
  };
  return { child, exited, kill };
}

/** Starts a command without waiting for it, and gathers its output. It is ended when the sandbox goes. */
export function start(box: Sandbox, args: string[], options: StartOptions = {}) {
  const { child, exited, kill } = launch(box, args, options);
  box.clients.push({ close: kill });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].on('data', (data: string) => {
      output[name] += data;
    });
    child[name].setEncoding('utf8');
  }
  const done = exited.then(([status]): Outcome => ({ status, ...output }));
  return { child, output, exited, done, kill };
}

/** Like `box.run`, for when a server in the test's own process must go on answering. */
export function runAsync(box: Sandbox, ...args: string[]): Promise<Outcome> {
  return start(box, args).done;
}

/** The first match of `pattern` in what a command prints. Throws its stderr if it ends first. */
export async function printed(command: ReturnType<typeof start>, name: 'stdout' | 'stderr', pattern: RegExp) {
  const failed = command.done.then(({ stderr }) => Promise.reject(new Error(stderr)));
  failed.catch(() => {});
  for (;;) {
    const match = pattern.exec(command.output[name]);
    if (match) return match;
    await Promise.race([once(command.child[name], 'data'), failed]);
  }
}

export interface Message {
  id?: number | string;
  error?: { code: number; message: string };
  result?: { content: { text: string }[]; isError?: boolean };
}

/** `serve` with nothing between the test and its pipes. Its output is read only as `next` asks for it. */
export function rawServer(box: Sandbox, node: string[] = []) {
  const { child, kill } = launch(box, ['serve'], { node });
  box.clients.push({ close: kill });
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

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Node's flags for its permission model, with the right to read only these. */
export function readingOnly(...paths: string[]): string[] {
  const flag = process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission';
  return [flag, ...paths.map((path) => `--allow-fs-read=${path}`)];
}
