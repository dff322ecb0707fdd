import { parseArgs } from 'node:util';
import { CLI_PATH } from '../shell.ts';

/** How a client starts a server. */
export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string> | null;
  cwd?: string | null;
}

/** The flags of `serve` that setup decides or carries over. */
export interface Pinned {
  config?: string;
  index?: string;
  projects: string[];
  log?: string;
}

/** Absolute throughout: a client starts the server in any folder, and often without the shell's PATH. */
export function launchOf({ config, index, projects, log }: Pinned): Launch {
  const flag = (name: string, value?: string): string[] => (value === undefined ? [] : [name, value]);
  const flags = [
    ...flag('--config', config),
    ...flag('--index', index),
    ...projects.flatMap((project) => flag('--project', project)),
    ...flag('--log', log),
  ];
  return { command: process.execPath, args: [CLI_PATH, 'serve', '--watch', ...flags] };
}

export function pinnedBy({ args }: Launch): Pinned {
  const type = 'string';
  const options = { config: { type }, index: { type }, log: { type }, project: { type, multiple: true } } as const;
  const { config, index, log, project = [] } = parseArgs({ args, options, strict: false }).values;
  const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
  return { config: text(config), index: text(index), log: text(log), projects: project.map(String) };
}

export function wordsOf({ command, args }: Launch): string[] {
  return [command, ...args];
}
