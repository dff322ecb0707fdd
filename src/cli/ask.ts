/** The `search` and `read` commands: one call of a tool, printed as text or as JSON. */
import { leaveHungDisksBehind } from '../freshness/disk.ts';
import { explainingSearchTool, readTool, searchTool, type Tool } from '../tools/tools.ts';
import { openIndex } from './open-index.ts';
import type { ReadOptions } from './options.ts';
import { withDefaultIndex } from './setup/saved-index.ts';

/** The other options are the tool's arguments, under the same names. */
type AskOptions = ReadOptions & { json?: boolean; mode?: string };

async function ask(tool: Tool, given: object, options: AskOptions): Promise<void> {
  const { index, config, project, name, json, ...args } = options;
  const access = await openIndex(withDefaultIndex({ index, config, project, name }));
  const { text, data, isError } = await tool.run(access, { ...given, ...args });
  if (isError) process.exitCode = 1;
  await new Promise((written) => process.stdout.write(`${json ? JSON.stringify(data) : text}\n`, written));
  leaveHungDisksBehind();
}

export function search(words: string[], { explain, ...options }: AskOptions & { explain?: boolean }): Promise<void> {
  // A route's method and path are one query, also without quotes.
  const isNames = options.mode === 'usages' && !/^[A-Z]+ \//i.test(words.join(' '));
  return ask(explain ? explainingSearchTool : searchTool, { query: words.join(isNames ? '\n' : ' ') }, options);
}

export function read(paths: string[], options: AskOptions): Promise<void> {
  return ask(readTool, { path: paths.join('\n') }, options);
}
