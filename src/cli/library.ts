import type { Library } from '../query/tools.ts';
import { IndexReader } from '../store/index-reader.ts';
import { configOf, type IndexOptions, locationOf } from './options.ts';

export async function libraryOf(options: IndexOptions): Promise<Library> {
  const config = await configOf(options);
  return {
    reader: new IndexReader(locationOf(options)),
    projects: options.project,
    maxReplyBytes: config?.maxReplyBytes,
  };
}
