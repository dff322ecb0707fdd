import { readFileSync } from 'node:fs';
import spawn from 'cross-spawn';
import { type ParseError, parse } from 'jsonc-parser';
import * as z from 'zod';
import { errorCode, errorMessage, Problem } from '../../problem.ts';
import { decodeText } from '../../text/decode.ts';
import { commandLine } from '../shell.ts';
import type { Launch } from './launch.ts';

const COMMAND_TIME_MS = 60_000;

/** For every folder of this user, or for the current repository. */
export type Scope = 'user' | 'here';

export interface Registration {
  /** Absent if the client reaches the server by URL. */
  launch?: Launch;
  /** Where the client keeps it, for a person to find. */
  place: string;
  disabled?: boolean;
  /** It came with the current repository, so anybody may have written it. */
  isFromRepository?: boolean;
}

/** How a server gets into a client. */
export interface Steps {
  /** Absent where the client has no command for this scope. */
  commands?: { add: string[]; remove?: string[] };
  paste: { text: string; into: string };
}

export interface Client {
  title: string;
  /** A server that takes longer to list its tools is missed, and what to do about it. */
  startupLimit?: { ms: number; cure(name: string): string };
  find(name: string, scope: Scope): Registration | undefined;
  steps(name: string, launch: Launch, scope: Scope): Steps;
}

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

const launchSchema = z.object({
  command: z.string().min(1),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.coerce.string()).nullish(),
  cwd: z.string().nullish(),
});

export function launchIn(entry: unknown): Launch | undefined {
  return launchSchema.safeParse(entry).data;
}

export function valueAt(json: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (value, key) => (value instanceof Object && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined),
    json,
  );
}

/** A client's settings, which may have comments. Undefined if there is no such file. */
export function readSettings(file: string): unknown {
  let text: string;
  try {
    text = decodeText(readFileSync(file));
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw new Problem(`${file} cannot be read (${errorCode(error)}). Check its permissions.`);
  }
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length === 0) return settings;
  const line = text.slice(0, errors[0].offset).split('\n').length;
  throw new Problem(`${file}:${line}: not valid JSON. Mend it there; a path needs each backslash twice.`);
}
