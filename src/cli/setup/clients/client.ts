/** What `setup` and `doctor` need of an MCP client, the folders that clients share, and how their commands are run. */
import { once } from 'node:events';
import { homedir } from 'node:os';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import { errorCode, errorMessage, Problem } from '../../../problem.ts';
import { findCheckout } from '../../../sources/git/git-files.ts';
import { commandLine } from '../../shell.ts';
import type { Launch } from '../launch.ts';
import type { Remote, Server } from '../remote.ts';

export const TOOL_NAMES = ['search_files', 'read_file'];

/** For every folder of this user, or for the current repository. */
export type ClientScope = 'user' | 'here';

export const scopeOf = ({ here }: { here?: boolean }): ClientScope => (here ? 'here' : 'user');

export interface Registration {
  /** Absent if the client reaches the server by URL. */
  launch?: Launch;
  remote?: Remote;
  /** As it stands in the client's settings. */
  entry?: unknown;
  /** The client's file that holds it. */
  file: string;
  /** Where it is in that file, if we can edit the file. */
  jsonPath?: string[];
  /** If the client has switched it off, how to switch it on. */
  howToEnable?: string;
  /** The client waits for it, however long it takes to start. */
  isAwaited?: boolean;
  /** It came with the current repository, so anybody may have written it. */
  isFromRepository?: boolean;
}

export const serverOf = (found?: Registration): Server | undefined => found?.launch ?? found?.remote;

/** How a client decides whether to call a tool. */
interface Permissions {
  /** If a setting of the user's refuses one of the tools, or has the client ask in any case, how to lift it. */
  howToUnblock(name: string, registration: Registration): string | undefined;
  /** Whether it asks for want of a rule that allows them. Default: it does not. */
  asks?(name: string, registration: Registration): boolean;
  /** Allows the two tools and no other. Returns the file that it changed, if any had to change. */
  allow?(name: string, registration: Registration): string | undefined;
  /** Takes back what `allow` has written outside the server's entry. Returns the files that it changed. */
  revoke?(name: string): string[];
}

export interface Client {
  title: string;
  /** The scope's registration of this name. */
  find(name: string, scope: ClientScope): Promise<Registration | undefined>;
  /** Why `find` may have missed a registration, if there is such a cause. */
  whyUnseen?(name: string): Promise<string | undefined>;
  /** One that a team has committed, and that `setup` never changes. It hides no other, since a user may refuse it. */
  findShared?(name: string): Registration | undefined;
  /** The text that registers a server, and where it belongs. Undefined if the client has no such scope. */
  snippet(
    name: string,
    server: Server,
    scope: ClientScope,
    isTrusted?: boolean,
  ): { text: string; into: string } | undefined;
  /** The client's own commands, where it has any for this scope. */
  addCommand?(name: string, server: Server, scope: ClientScope): string[] | undefined;
  removeCommand?(name: string, scope: ClientScope): string[] | undefined;
  /** Without such commands, writes the server into the user's own settings. */
  write?(name: string, server: Server): void | Promise<void>;
  /** Adds to an entry what the client's command cannot. Returns the setting's name, if it was missing. */
  complete?(registration: Registration): string | undefined;
  /** Its `add` refuses a name that is in use. */
  mustRemoveFirst?: boolean;
  /** Where it looks for the user's agent skills. */
  skillsFolder(): string;
  /** The files that may hold the user's instructions for every folder. The one that it now reads comes first. */
  instructionFiles?(): string[];
  /** Absent if they are out of our reach. */
  permissions?: Permissions;
  /** What the user does to sign in to a server, as the end of a sentence. */
  howToSignIn?(name: string): string;
  /** The client misses a server that takes longer than `ms` to list its tools. */
  startupLimit?: { ms: number; nextStep(name: string): string };
  /** What else a user must know once the server is registered. */
  note?: string;
}

export const inHome = (...steps: string[]): string => join(homedir(), ...steps);
export const xdgConfig = (): string => process.env.XDG_CONFIG_HOME || inHome('.config');
export const appData = (): string => process.env.APPDATA || inHome('AppData', 'Roaming');
export const sharedSkills = (): string => inHome('.agents', 'skills');

/** The top of the repository that the user is in; outside any, the current folder. */
export function workingRoot(): string {
  return findCheckout(process.cwd())?.top ?? process.cwd();
}

const COMMAND_TIME_MS = 60_000;

export class CommandMissing extends Problem {}

/**
 * Runs a client's command, and returns its stdout. It does not block, since the setup lock lapses unless our timers run.
 * On Windows the command is a .cmd file, which Node alone will not start.
 */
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
