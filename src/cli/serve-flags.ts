import type { Command } from 'commander';
import { withProjectOptions, withRuleOptions } from './flags.ts';
import type { IndexOptions, RuleOptions } from './options.ts';

export interface ServeOptions extends IndexOptions, RuleOptions {
  watch?: boolean;
  log?: string;
}

export function defineServe(command: Command): void {
  withRuleOptions(withProjectOptions(command))
    .description('serve an index, or folders, to an MCP client over stdio')
    .argument('[folders...]', 'DIR or NAME=DIR: keep an index of these in the cache folder, with no build step')
    .option('--watch', 'keep the index of --index or --config up to date')
    .option('--log <file>', 'append a JSON line for each call, with the paths and ranges served')
    .action(async (folders, options) => (await import('./serve.ts')).serve(folders, options));
}
