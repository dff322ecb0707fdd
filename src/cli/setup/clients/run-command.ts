/** Runs a client's own command. It does not block, since a lock lapses unless its holder's timers run. */
import { once } from 'node:events';
import spawn from 'cross-spawn';
import { errorCode, errorMessage, Problem } from '../../../problem.ts';
import { commandLine } from '../../shell.ts';

const COMMAND_TIME_MS = 60_000;

export class CommandMissing extends Problem {}

/** Returns the command's stdout. On Windows a client's command is a .cmd file, which Node alone will not start. */
export async function runCommand([command, ...args]: readonly string[], cwd?: string): Promise<string> {
  // Windows would otherwise prefer a program of that name in the current folder, which may be anybody's repository.
  process.env.NoDefaultCurrentDirectoryInExePath = '1';
  const signal = AbortSignal.timeout(COMMAND_TIME_MS);
  const child = spawn(command, args, { cwd, stdio: ['ignore', 'pipe', 'pipe'], signal, windowsHide: true });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]?.setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  const failure = (cause: string): Problem =>
    new Problem(`"${commandLine([command, ...args.slice(0, 2)])}" failed: ${cause}`);
  const [status] = await once(child, 'close').catch((error) => {
    // A child of the command may still hold the pipes.
    for (const pipe of child.stdio) pipe?.destroy();
    if (errorCode(error) === 'ENOENT') throw new CommandMissing(`The command "${command}" is not on the PATH.`);
    throw failure(signal.aborted ? `it gave no answer in ${COMMAND_TIME_MS / 1000} s` : errorMessage(error));
  });
  if (status !== 0) throw failure((output.stderr || output.stdout).trim() || `exit status ${status}`);
  return output.stdout;
}
