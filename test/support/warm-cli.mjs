/**
 * Runs the built program in processes that stay loaded, one command at a time in each. A new process spends ten times
 * as long loading as a small build or search takes, and the tests run two thousand of them. With
 * PROCESS_PER_COMMAND=1, as in the system tests' run of this suite, every command gets a new process.
 *
 * It is JavaScript because those processes load it too.
 */
import { fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
export const WATCHER = join(dirname(CLI), 'watcher-process.js');

const TIMEOUT_MS = 120_000;
const OUTPUTS = ['stdout', 'stderr'];
/** Node reads these only as it starts. */
const START_VARIABLES = ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS'];
/** Starting git takes time for each page that the parent holds, so this has glibc give back what is freed. */
const SMALL_FOOTPRINT = { MALLOC_ARENA_MAX: '1', MALLOC_MMAP_THRESHOLD_: '131072' };
/** They spare V8 garbage collection, and compiling again what it has dropped. */
const LESS_COLLECTING = ['--single-threaded-gc', '--no-flush-bytecode', '--initial-old-space-size=64'];

/** On other platforms the user's folders cannot be moved by variables. */
export function canRunWarm(env) {
  return process.platform === 'linux' && !process.env.PROCESS_PER_COMMAND && !START_VARIABLES.some((name) => env[name]);
}

/** Only the core tests ask for it. The others hang, starve or measure what they start, which needs a new process. */
export const canStartWarm = (env) => canRunWarm(env) && Boolean(process.env.WARM_STARTS);

const processes = new Set();

class WarmProcess {
  #isBusy = false;

  constructor(work) {
    this.work = work;
    const unset = Object.fromEntries(START_VARIABLES.map((name) => [name, undefined]));
    this.child = fork(new URL('./warm-cli-process.mjs', import.meta.url), {
      env: { ...process.env, ...unset, ...SMALL_FOOTPRINT },
      execArgv: LESS_COLLECTING,
      serialization: 'advanced',
      silent: true,
    });
    this.child.on('exit', () => processes.delete(this));
    processes.add(this);
  }

  /** The oldest that has done such work, since its code is the best compiled. */
  static take({ program, args: [name] }) {
    const work = program === WATCHER ? 'watching' : ['serve', 'browse'].includes(name) ? 'serving' : 'short commands';
    const taken = [...processes].find((each) => !each.#isBusy && each.work === work) ?? new WarmProcess(work);
    taken.setBusy(true);
    return taken;
  }

  /** An idle one does not keep its parent alive. */
  setBusy(isBusy) {
    this.#isBusy = isBusy;
    const { child } = this;
    for (const handle of [child, child.channel, child.stdout, child.stderr]) handle?.[isBusy ? 'ref' : 'unref']();
  }
}

/** Blocks, as `spawnSync` does. A command has `args`, `cwd`, `env` and perhaps an `input`. */
export function runWarm(command) {
  const warm = WarmProcess.take(command);
  const file = join(tmpdir(), `project-index-${randomUUID()}`);
  // While this process blocks, it can neither hear a message nor finish sending a long one.
  const files = { inputFile: `${file}.input`, outcomeFile: `${file}.json` };
  const { input = '', ...rest } = command;
  writeFileSync(files.inputFile, input);
  warm.child.send({ ...rest, ...files });
  const never = new Int32Array(new SharedArrayBuffer(4));
  const started = Date.now();
  while (!existsSync(files.outcomeFile)) {
    const waited = Date.now() - started;
    Atomics.wait(never, 0, 0, 3 + waited / 32);
    if (waited < TIMEOUT_MS) continue;
    warm.child.kill('SIGKILL');
    throw new Error(`"${command.args.join(' ')}" did not end. Run the test with PROCESS_PER_COMMAND=1 to see why.`);
  }
  const { hasExited = false, ...outcome } = JSON.parse(readFileSync(files.outcomeFile, 'utf8'));
  for (const path of Object.values(files)) rmSync(path);
  warm.setBusy(hasExited);
  return outcome;
}

/** A command that runs beside its caller, with as much of a `ChildProcess` as the callers use. */
export class WarmCommand extends EventEmitter {
  stdin = new Writable({
    write: (chunk, _, written) => this.#post({ stdin: chunk }, written),
    final: (written) => this.#post({ stdin: null }, written),
  });
  stdout = new PassThrough();
  stderr = new PassThrough();
  stdio = [this.stdin, this.stdout, this.stderr];
  connected = true;
  #child;

  constructor(command) {
    super();
    const warm = WarmProcess.take(command);
    const { child } = warm;
    this.#child = child;
    this.pid = child.pid;
    const end = (status, signal = null) => {
      this.#child = undefined;
      this.connected = false;
      child.removeAllListeners('message').off('close', end);
      for (const name of OUTPUTS) {
        child[name].unpipe();
        this[name].end();
      }
      warm.setBusy(false);
      setImmediate(() => {
        for (const event of ['exit', 'close']) this.emit(event, status, signal);
      });
    };
    // Node writes to the real pipes when the program crashes.
    for (const name of OUTPUTS) child[name].pipe(this[name], { end: false });
    child.on('close', end).on('message', (message) => {
      const name = OUTPUTS.find((each) => each in message);
      if (name) this[name].write(message[name]);
      else if ('status' in message) end(message.status);
      else this.emit('message', message);
    });
    child.send(command);
  }

  kill(signal) {
    return this.#child?.kill(signal) ?? false;
  }

  send(message, sent) {
    this.#post({ event: ['message', message] }, sent);
  }

  disconnect() {
    this.connected = false;
    this.#post({ event: ['disconnect'] });
  }

  unref() {}

  #post(message, sent) {
    if (this.#child) this.#child.send(message, () => sent?.());
    else sent?.();
  }
}
