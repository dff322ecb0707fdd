import type { Command } from 'commander';
import { withProjectOptions, withRuleOptions } from './flags.ts';

export function defineServe(command: Command): void {
  withRuleOptions(withProjectOptions(command))
    .description('serve an index, or folders, to an MCP client over stdio or HTTP')
    .argument('[folders...]', 'DIR or NAME=DIR: keep an index of these in the cache folder, with no build step')
    .option('--watch', 'keep the index of --index or --config up to date')
    .option('--http <[host:]port>', 'serve HTTP at /mcp, on loopback unless a host is given')
    .option('--log <file>', 'append a JSON line for each call, with the paths and ranges served')
    .action(async (folders, options) => (await import('./serve.ts')).serve(folders, options));
}
