/**
 * Runs the built program's short commands in a thread that stays loaded. A new process spends ten times as long loading
 * as a small build or search takes, and the tests run a thousand of them. With PROCESS_PER_COMMAND=1, as in the system
 * tests' run of this suite, every command gets a process of its own.
 */
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { MessageChannel, type MessagePort, receiveMessageOnPort, SHARE_ENV, Worker } from 'node:worker_threads';

const COMMANDS = ['build', 'search', 'read', 'status', 'setup', 'doctor', 'clean'];
const TIMEOUT_MS = 120_000;

const done = new Int32Array(new SharedArrayBuffer(4));
let port: MessagePort | undefined;

/** Node's own flags need a new process. So do other platforms, where the user's folders cannot be moved by variables. */
export function canRunWarm(args: string[], env: NodeJS.ProcessEnv): boolean {
  const isPlain = process.platform === 'linux' && env.NODE_OPTIONS === process.env.NODE_OPTIONS;
  return isPlain && COMMANDS.includes(args[0]) && !process.env.PROCESS_PER_COMMAND;
}

/** Blocks, as `spawnSync` does. Threads share a folder and an environment, so it changes ours until the command ends. */
export function runWarm(cli: string, args: string[], cwd: string, env: NodeJS.ProcessEnv) {
  const before = { cwd: process.cwd(), env: { ...process.env } };
  const home = env.HOME ?? cwd;
  // The library that finds these reads HOME only as it loads.
  enter(cwd, { XDG_CACHE_HOME: join(home, '.cache'), XDG_DATA_HOME: join(home, '.local', 'share'), ...env });
  try {
    port ??= startThread(cli);
    done[0] = 0;
    port.postMessage({ args, cwd });
    if (Atomics.wait(done, 0, 0, TIMEOUT_MS) === 'timed-out') {
      port = undefined;
      throw new Error(`"${args.join(' ')}" did not end. Run the test with PROCESS_PER_COMMAND=1 to see why.`);
    }
    return receiveMessageOnPort(port)?.message;
  } finally {
    enter(before.cwd, before.env);
  }
}

function startThread(cli: string): MessagePort {
  const { port1, port2 } = new MessageChannel();
  const workerData = { cli: pathToFileURL(cli).href, port: port2, done };
  const options = { workerData, transferList: [port2], env: SHARE_ENV, execArgv: [] } as const;
  new Worker(new URL('./warm-cli-thread.mjs', import.meta.url), options).unref();
  return port1;
}

function enter(cwd: string, env: NodeJS.ProcessEnv): void {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value;
}
