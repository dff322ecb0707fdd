/** The thread behind warm-cli.ts. It runs dist/cli.js once for each message, with the program's chunks still loaded. */
import { syncBuiltinESMExports } from 'node:module';
import threads from 'node:worker_threads';

const { cli, port, done } = threads.workerData;

// A build's workers are kept for the next build too, since starting them is most of a small build's time.
const { Worker } = threads;
const idleWorkers = [];
threads.Worker = function ReusedWorker(url, options) {
  if (!String(url).endsWith('/shard-worker.js')) return new Worker(url, options);
  const worker = idleWorkers.pop() ?? new Worker(url, { ...options, env: threads.SHARE_ENV });
  // One that is stopped in the middle of a job must really stop.
  let isBusy = false;
  worker.postMessage = (...message) => {
    isBusy = true;
    Worker.prototype.postMessage.apply(worker, message);
  };
  worker.on('message', (message) => {
    if (message.result) isBusy = false;
  });
  worker.terminate = async () => {
    if (isBusy) return Worker.prototype.terminate.call(worker);
    idleWorkers.push(worker.removeAllListeners('message').removeAllListeners('error'));
  };
  return worker;
};
syncBuiltinESMExports();

let runs = 0;
port.on('message', async ({ args, cwd }) => {
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    process[name].removeAllListeners('error').write = (text, written) => {
      output[name] += text;
      written?.();
      return true;
    };
  }
  // graceful-fs, which the program loads, remembers the first answer.
  process.cwd = () => cwd;
  process.argv = [process.execPath, cli, ...args];
  process.exitCode = 0;
  await import(`${cli}?run=${runs++}`).catch((error) => {
    output.stderr += error.stack;
    process.exitCode = 1;
  });
  port.postMessage({ status: process.exitCode, ...output });
  Atomics.store(done, 0, 1);
  Atomics.notify(done, 0);
});
