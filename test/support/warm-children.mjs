/** Inside a loaded process, the threads and processes that the program starts are kept for its next command too. */
import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import threads from 'node:worker_threads';
import { CLI, canStartWarm, WATCHER, WarmCommand } from './warm-cli.mjs';

const { spawn } = childProcess;
const { Worker } = threads;
const idleWorkers = [];
/** The shard workers that the program holds now. */
export const workersInUse = new Set();

export function reuseChildren() {
  childProcess.spawn = reusedProcess;
  threads.Worker = ReusedWorker;
  syncBuiltinESMExports();
}

/** `setup` and `doctor` start a server, and a server may start a watcher. */
function reusedProcess(file, args, options) {
  const { cwd = process.cwd(), env = { ...process.env }, stdio } = options ?? {};
  const isOwn = file === process.execPath && [CLI, WATCHER].includes(args[0]);
  if (!isOwn || !canStartWarm(env)) return spawn(file, args, options);
  const child = new WarmCommand({ program: args[0], args: args.slice(1), cwd, env });
  if (stdio?.[2] === 'inherit') child.stderr.setEncoding('utf8').on('data', (text) => process.stderr.write(text));
  return child;
}

function ReusedWorker(url, options) {
  // A thread may outlive its command, so it must see the next one's variables.
  const create = () => new Worker(url, { ...options, env: threads.SHARE_ENV });
  if (!String(url).endsWith('/shard-worker.js')) return create();
  const worker = idleWorkers.shift() ?? create();
  workersInUse.add(worker);
  worker.ref();
  // One that is stopped in the middle of a job must really stop.
  let isBusy = false;
  worker.postMessage = (...message) => {
    isBusy = true;
    Worker.prototype.postMessage.apply(worker, message);
  };
  worker.on('message', ({ kind }) => {
    if (kind === 'done') isBusy = false;
  });
  worker.terminate = async () => {
    if (!workersInUse.delete(worker)) return;
    if (isBusy) return Worker.prototype.terminate.call(worker);
    worker.removeAllListeners('message').removeAllListeners('error').unref();
    idleWorkers.push(worker);
    // The oldest is the best compiled.
    idleWorkers.sort((a, b) => a.threadId - b.threadId);
  };
  return worker;
}
