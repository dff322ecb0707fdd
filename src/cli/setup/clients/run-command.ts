import spawn from 'cross-spawn';
import { errorCode, errorMessage, Problem } from '../../../problem.ts';
import { commandLine } from '../../shell.ts';

const COMMAND_TIME_MS = 60_000;

export class CommandMissing extends Problem {}

/** Returns the command's stdout. On Windows a client's command is a .cmd file, which Node alone will not start. */
export function runCommand([command, ...args]: readonly string[], cwd?: string): string {
  // Windows would otherwise prefer a program of that name in the current folder, which may be anybody's repository.
  process.env.NoDefaultCurrentDirectoryInExePath = '1';
  const { error, status, stdout, stderr } = spawn.sync(command, args, {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: COMMAND_TIME_MS,
    windowsHide: true,
  });
  if (errorCode(error) === 'ENOENT') throw new CommandMissing(`The command "${command}" is not on the PATH.`);
  if (error || status !== 0) {
    const cause = error ? errorMessage(error) : (stderr || stdout).trim() || `exit status ${status}`;
    throw new Problem(`"${commandLine([command, ...args.slice(0, 2)])}" failed: ${cause}`);
  }
  return stdout;
}
