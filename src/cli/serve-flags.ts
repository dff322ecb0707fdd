import type { Command } from 'commander';
import { withProjectOptions } from './flags.ts';
import type { IndexOptions } from './options.ts';

export interface ServeOptions extends IndexOptions {
  log?: string;
}

export function defineServe(command: Command): void {
  withProjectOptions(command)
    .description('serve an index to an MCP client over stdio')
    .option('--log <file>', 'append a JSON line for each call, with the paths and ranges served')
    .action(async (options) => (await import('./serve.ts')).serve(options));
}
