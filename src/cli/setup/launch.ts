/** Makes the command that starts a server, and takes apart one that is found in a client's settings. */
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { DEFAULT_INDEX_NAME } from '../../store/location.ts';
import { CLI_PATH, flagWords } from '../shell.ts';

/** How a client starts a server. */
export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string> | null;
  cwd?: string | null;
}

/** The flags of `serve` that setup decides or carries over. */
export interface ServeFlags {
  config?: string;
  index?: string;
  projects: string[];
  log?: string;
}

const type = 'string';
const VALUE_FLAGS = { config: { type }, index: { type }, log: { type }, project: { type, multiple: true } } as const;

/** Absolute throughout: a client starts the server in any folder, and often without the shell's PATH. */
export function launchOf({ config, index, projects, log }: ServeFlags): Launch {
  const words = flagWords({ config, index, project: projects, log });
  return { command: process.execPath, args: [CLI_PATH, 'serve', '--watch', ...words] };
}

const environment = z.record(z.string(), z.coerce.string()).nullish();
const launchSchema = z.union([
  z.object({
    command: z.string().min(1),
    args: z.array(z.string()).default([]),
    env: environment,
    cwd: z.string().nullish(),
  }),
  // opencode's form.
  z
    .object({ command: z.array(z.string()).min(1), environment })
    .transform(({ command: [command, ...args], environment: env }) => ({ command, args, env })),
]);

/** The command in a server's entry in a client's settings. */
export function launchIn(entry: unknown): Launch | undefined {
  return launchSchema.safeParse(entry).data;
}

export function serveFlagsOf({ args }: Launch): ServeFlags {
  const { config, index, log, project = [] } = parseArgs({ args, options: VALUE_FLAGS, strict: false }).values;
  const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
  return { config: text(config), index: text(index), log: text(log), projects: project.map(String) };
}

/** The config and index as the server will find them. */
export function serverFiles(launch: Launch): Pick<ServeFlags, 'config' | 'index'> {
  const { config, index } = serveFlagsOf(launch);
  const absolute = (file?: string): string | undefined => file && resolve(launch.cwd ?? '.', file);
  const usesDefault = config === undefined && isServeCommand(launch) && !servesFolders(launch);
  return { config: absolute(config), index: absolute(index ?? (usesDefault ? DEFAULT_INDEX_NAME : undefined)) };
}

export function isServeCommand({ args }: Launch): boolean {
  return args.includes('serve');
}

/** Whether the server builds its own index: with `--watch`, or as `serve DIR...`. */
export function isWatching(launch: Launch): boolean {
  return launch.args.includes('--watch') || servesFolders(launch);
}

function servesFolders({ args }: Launch): boolean {
  const { positionals } = parseArgs({ args, options: VALUE_FLAGS, strict: false });
  return positionals.includes('serve') && positionals.at(-1) !== 'serve';
}

/** The same server, started by this copy of the program, with absolute paths for its config and index. */
export function withThisProgram(launch: Launch): Launch {
  const args = launch.args.slice(launch.args.indexOf('serve') + 1).filter((word) => word !== '--');
  const { tokens } = parseArgs({ args, options: VALUE_FLAGS, strict: false, tokens: true });
  const isFile = (at: number): boolean =>
    tokens.some(
      (token) =>
        token.kind === 'option' &&
        ['config', 'index'].includes(token.name) &&
        (token.index === at || (!token.inlineValue && token.index === at - 1)),
    );
  const others = args.filter((_, at) => !isFile(at));
  return { command: process.execPath, args: [CLI_PATH, 'serve', ...fileFlags(launch), ...others] };
}

/** The flags that name the server's config and index, from any folder. */
export function fileFlags(launch: Launch): string[] {
  return flagWords(serverFiles(launch));
}

export function wordsOf({ command, args }: Launch): string[] {
  return [command, ...args];
}
