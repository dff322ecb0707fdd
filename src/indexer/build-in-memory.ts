/** Builds one shard into a buffer, by the code that builds a stored one. It runs on the calling thread and writes nothing. */
import { Shard } from '../store/shard.ts';
import type { ShardContent } from '../store/shard-format.ts';
import { type PlannedFile, stampToStore } from './planned-file.ts';
import { makeShard } from './shard-job.ts';

/** Where another shard in memory has a file of the same path and stamp, made under the same rules. */
export interface AnalysedFile {
  content: ShardContent;
  slot: number;
}

/** A file that has an entry in `analysed`, at its own index, is copied from there and is not read. */
export function buildInMemory(
  files: readonly PlannedFile[],
  analysed: readonly (AnalysedFile | undefined)[] = [],
): ReturnType<typeof makeShard> {
  const contents = [...new Set(analysed.flatMap((known) => known?.content ?? []))];
  const shards = contents.map(Shard.inMemory);
  const planned = files.map((file, at): PlannedFile => {
    const known = analysed.at(at);
    if (!known) return file;
    const index = contents.indexOf(known.content);
    const shard = { ...shards[index].entry, name: String(index) };
    return { ...file, from: { kind: 'shard', shard, slot: known.slot, stamp: stampToStore(file.from) } };
  });
  return makeShard(planned, ({ name }) => shards[Number(name)]);
}
