/** The `search` and `read` commands: one call of a tool, printed as text or as JSON. */
import { leaveHungDisksBehind } from '../freshness/disk.ts';
import { explainingSearchTool, readTool, searchTool, type Tool } from '../tools/tools.ts';
import { openIndex } from './open-index.ts';
import type { IndexOptions } from './options.ts';
import { withDefaultIndex } from './setup/saved-index.ts';

/** The other options are the tool's arguments, under the same names. */
type AskOptions = IndexOptions & { name?: string; json?: boolean };

async function ask(tool: Tool, given: object, options: AskOptions): Promise<void> {
  const { index, config, project, name, json, ...args } = options;
  const access = await openIndex(withDefaultIndex({ index, config, project, name }));
  const { text, data } = await tool.run(access, { ...given, ...args });
  await new Promise((written) => process.stdout.write(`${json ? JSON.stringify(data) : text}\n`, written));
  leaveHungDisksBehind();
}

export function search(words: string[], { explain, ...options }: AskOptions & { explain?: boolean }): Promise<void> {
  return ask(explain ? explainingSearchTool : searchTool, { query: words.join(' ') }, options);
}

export function read(path: string | undefined, options: AskOptions): Promise<void> {
  return ask(readTool, { path }, options);
}
