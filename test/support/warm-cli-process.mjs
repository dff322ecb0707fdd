/**
 * The process behind warm-cli.mjs. It runs dist/cli.js for one command after another, with the program's chunks still
 * loaded. A command ends when a process of its own would: once nothing is left for the event loop to wait for.
 */
import childProcess from 'node:child_process';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import threads from 'node:worker_threads';
import { CLI, canStartWarm, WarmCommand } from './warm-cli.mjs';

let runs = 0;
let command;

process.on('message', (message) => {
  if (message.args) run(message);
  else command?.stdin.push(message.stdin);
});
process.on('beforeExit', (status) => end({ status }));
process.on('uncaughtExceptionMonitor', (error) => command?.outcomeFile && process.stderr.write(error.stack));
process.on('exit', (status) => command?.outcomeFile && end({ status, hasExited: true }));
process.on('disconnect', () => process.exit());

/** A caller that blocks names files for the input and the outcome. Any other gets messages. */
function run({ args, cwd, env, inputFile, outcomeFile }) {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  // The library that finds these reads HOME only as it loads.
  const home = env.HOME ?? cwd;
  const folders = { XDG_CACHE_HOME: join(home, '.cache'), XDG_DATA_HOME: join(home, '.local', 'share') };
  for (const [name, value] of Object.entries({ ...folders, ...env }))
    if (value !== undefined) process.env[name] = value;

  // As a pipe does, the input keeps the process alive while it is being read.
  const stdin = new Readable({ read() {} })
    .on('close', () => process.channel.unref())
    .on('newListener', (event) => ['readable', 'data'].includes(event) && process.channel.ref());
  Object.defineProperty(process, 'stdin', { value: stdin, configurable: true });
  if (inputFile) for (const chunk of [readFileSync(inputFile), null]) stdin.push(chunk);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    process[name].removeAllListeners('error').write = (text, written) => {
      if (outcomeFile) output[name] += text;
      else process.send({ [name]: text });
      if (written) setImmediate(written);
      return true;
    };
  }
  command = { stdin, output, outcomeFile };
  process.argv = [process.execPath, CLI, ...args];
  process.channel.unref();
  import(`${pathToFileURL(CLI)}?run=${runs++}`);
}

function end(outcome) {
  if (!command) return;
  const { output, outcomeFile } = command;
  command = undefined;
  process.exitCode = 0;
  process.channel?.ref();
  if (!outcomeFile) return void process.send(outcome);
  writeFileSync(`${outcomeFile}.draft`, JSON.stringify({ ...outcome, ...output }));
  renameSync(`${outcomeFile}.draft`, outcomeFile);
}

// Threads outlive a command, so they must see the next one's variables. A build's workers are kept for the next build,
// since starting them is most of a small build's time.
const { Worker } = threads;
const idleWorkers = [];
threads.Worker = function ReusedWorker(url, options) {
  const create = () => new Worker(url, { ...options, env: threads.SHARE_ENV });
  if (!String(url).endsWith('/shard-worker.js')) return create();
  const worker = idleWorkers.shift() ?? create();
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
    if (isBusy) return Worker.prototype.terminate.call(worker);
    worker.removeAllListeners('message').removeAllListeners('error').unref();
    idleWorkers.push(worker);
  };
  return worker;
};

// `setup` and `doctor` start the server that they check.
const { spawn } = childProcess;
childProcess.spawn = (file, args, options) => {
  const isServer = file === process.execPath && args[0] === CLI && args[1] === 'serve' && canStartWarm(options.env);
  if (!isServer) return spawn(file, args, options);
  return new WarmCommand({ args: args.slice(1), cwd: options.cwd ?? process.cwd(), env: options.env });
};
syncBuiltinESMExports();
