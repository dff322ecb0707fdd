import { Gate } from '../gate/gate.ts';
import type { Refusal } from '../gate/listing.ts';
import { Shard } from '../store/shard.ts';
import { ShardCopier } from '../store/shard-copier.ts';
import type { ShardEntry } from '../store/shard-format.ts';
import { ShardWriter, writeRestamped } from '../store/shard-writer.ts';
import { indexFile } from './index-file.ts';
import type { FromShard, PlannedFile } from './planned-file.ts';
import { prepareFile } from './prepare-file.ts';

export interface ShardJob {
  folder: string;
  files: PlannedFile[];
}

export interface ShardResult {
  /** Absent if every file was refused. */
  shard?: ShardEntry;
  /** By index in the job's files. */
  refused: [index: number, Refusal][];
  withStrayBytes: number[];
}

/** `path` is `project/relative/path`. */
type CarriedFile = FromShard & { path: string };

const MAX_COPIERS = 4;

/** Writes one shard, reading the files that are new or changed and carrying the others over from older shards. */
export async function runShardJob({ folder, files }: ShardJob, onFile: () => void): Promise<ShardResult> {
  const writer = new ShardWriter();
  const result: ShardResult = { refused: [], withStrayBytes: [] };
  const gate = new Gate();
  const old = new OldShards(folder);
  // Copying is put off, since it is not needed if these turn out to be one whole shard, as in a fresh clone.
  const carried: CarriedFile[] = [];
  try {
    for (const [index, file] of files.entries()) {
      const { project, path, from } = file;
      const { outcome, hasStrayBytes } = await prepareFile(file, gate, (entry) => old.open(entry));
      if (hasStrayBytes) result.withStrayBytes.push(index);
      if ('reason' in outcome) result.refused.push([index, outcome]);
      else if ('slot' in outcome) carried.push({ ...outcome, stamp: from.stamp, path: `${project}/${path}` });
      else {
        old.copy(carried.splice(0), writer);
        indexFile(writer, project, path, from.stamp, outcome);
      }
      if (!('slot' in from)) onFile();
    }
    if (writer.isEmpty && isWholeShard(carried)) {
      return { ...result, shard: writeRestamped(folder, old.open(carried[0].shard), carried) };
    }
    old.copy(carried, writer);
  } finally {
    gate.close();
    old.close();
  }
  return writer.isEmpty ? result : { ...result, shard: writer.write(folder) };
}

function isWholeShard(files: readonly FromShard[]): boolean {
  const first = files.at(0)?.shard;
  return (
    files.length === first?.files && files.every(({ shard, slot }, at) => shard.name === first.name && slot === at)
  );
}

class OldShards {
  private readonly shards = new Map<string, Shard>();
  /** A copier is costly to make, and a version's files come by turns from the shards of a few other versions. */
  private copiers: ShardCopier[] = [];

  constructor(private readonly folder: string) {}

  open(entry: ShardEntry): Shard {
    const shard = this.shards.get(entry.name) ?? new Shard(this.folder, entry);
    this.shards.set(entry.name, shard);
    return shard;
  }

  copy(files: readonly CarriedFile[], writer: ShardWriter): void {
    for (const { shard: entry, slot, path, stamp } of files) {
      const shard = this.open(entry);
      const copier = this.copiers.find((other) => other.shard === shard) ?? new ShardCopier(shard);
      this.copiers = [copier, ...this.copiers.filter((other) => other !== copier)].slice(0, MAX_COPIERS);
      copier.copy(slot, path, writer, stamp);
    }
  }

  close(): void {
    for (const { file } of this.shards.values()) file.close();
  }
}
