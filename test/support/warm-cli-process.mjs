/**
 * The process behind warm-cli.mjs. It runs one command after another, with the program's chunks still loaded. A command
 * ends when a process of its own would: once the event loop has nothing left to wait for.
 */
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { reuseChildren } from './warm-children.mjs';
import { CLI, WATCHER } from './warm-cli.mjs';
import { hostWatcher } from './warm-watcher.mjs';

let runs = 0;
let command;

reuseChildren();
process.on('message', (message) => {
  if (message.args) run(message);
  else if ('stdin' in message) command?.stdin.push(message.stdin);
  else command?.toWatcher(message.event);
});
process.on('beforeExit', (status) => end({ status }));
process.on('uncaughtExceptionMonitor', (error) => command?.outcomeFile && process.stderr.write(error.stack));
process.on('exit', (status) => command?.outcomeFile && end({ status, hasExited: true }));
process.on('disconnect', () => process.exit());

/** A caller that blocks names files for the input and the outcome. Any other gets messages. */
function run({ program = CLI, args, cwd, env, inputFile, outcomeFile }) {
  enter(cwd, env);
  process.argv = [process.execPath, program, ...args];
  command = { stdin: replaceInput(inputFile), output: replaceOutput(Boolean(outcomeFile)), outcomeFile };
  process.channel.unref();
  const load = () => import(`${pathToFileURL(program)}?run=${runs++}`);
  if (program === WATCHER) command.toWatcher = hostWatcher(load);
  else load();
}

function enter(cwd, env) {
  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  // The library that finds these reads HOME only as it loads.
  const home = env.HOME ?? cwd;
  const folders = { XDG_CACHE_HOME: join(home, '.cache'), XDG_DATA_HOME: join(home, '.local', 'share') };
  for (const [name, value] of Object.entries({ ...folders, ...env })) {
    if (value !== undefined) process.env[name] = value;
  }
}

/** As a pipe does, the input keeps the process alive while it is being read. */
function replaceInput(file) {
  const stdin = new Readable({ read() {} })
    .on('newListener', (event) => ['readable', 'data'].includes(event) && process.channel.ref())
    .on('close', () => process.channel.unref());
  if (file) for (const chunk of [readFileSync(file), null]) stdin.push(chunk);
  Object.defineProperty(process, 'stdin', { value: stdin, configurable: true });
  return stdin;
}

function replaceOutput(isGathered) {
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) {
    process[name].removeAllListeners('error').write = (text, written) => {
      if (isGathered) output[name] += text;
      else process.send({ [name]: text });
      if (written) setImmediate(written);
      return true;
    };
  }
  return output;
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
