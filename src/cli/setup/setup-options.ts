/** The clients, server names and options that `setup` accepts. The definition of the commands loads only this. */
import type { IndexOptions, RuleOptions } from '../options.ts';

export const CLIENT_IDS = [
  'codex',
  'claude',
  'gemini',
  'copilot',
  'opencode',
  'antigravity',
  'cursor',
  'vscode',
  'devin',
  'windsurf',
  'kiro',
  'zed',
] as const;
export type ClientId = (typeof CLIENT_IDS)[number];

export const DEFAULT_SERVER_NAME = 'project-index';
/** What every client accepts. It is also the name of a folder. */
export const SERVER_NAME = /^[A-Za-z0-9][\w-]{0,39}$/;

/** The arguments that make `setup` act on one registration. */
export function setupWords(id: string, { name, here }: { name: string; here?: boolean }): string[] {
  return ['setup', id, ...(name === DEFAULT_SERVER_NAME ? [] : ['--name', name]), ...(here ? ['--here'] : [])];
}

export interface SetupOptions extends Omit<IndexOptions, 'index'>, RuleOptions {
  name: string;
  here?: boolean;
  print?: boolean;
  each?: string[];
  remove?: boolean;
  instruct?: boolean;
  trust?: boolean;
  url?: string;
  tokenEnv?: string;
  clientId?: string;
}
