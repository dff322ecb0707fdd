/** One file or commit that the next index will have, and where its text comes from. It is plain data, for the workers. */
import { createHash } from 'node:crypto';
import type { AdmittedCommit } from '../gate/admit-commits.ts';
import type { SourceFile } from '../sources/source.ts';
import type { Rules } from '../store/rules.ts';
import type { ShardEntry, Stamp } from '../store/shard-format.ts';

/** A file that is new or changed, and so is read from its source. */
interface FromSource extends Omit<SourceFile, 'path'> {
  kind: 'source';
  /** Where the index has the file under the same rules, if it may have got a new stamp and nothing else. */
  earlier?: FromShard;
}

/** A commit is small, and is read with the list of them, so nothing is left to read. */
interface FromCommit {
  kind: 'commit';
  commit: AdmittedCommit;
}

/** A file or commit whose text and terms are carried over from a shard. */
export interface FromShard {
  kind: 'shard';
  shard: ShardEntry;
  slot: number;
  stamp: Stamp;
  /** The shard has it under another name, such as that of another tree of the project, and so cannot be kept as it is. */
  isRenamed?: boolean;
  /** Its source cannot be read, and yet new masks must reach it. */
  maskAgain?: boolean;
}

/** The gate may yet refuse its content. */
export interface PlannedFile {
  /** The name of its tree. */
  tree: string;
  /** For a commit, its short id. */
  path: string;
  isCommit?: boolean;
  rules: Rules;
  from: FromSource | FromCommit | FromShard;
  /** Of its stored text, or else of its source. */
  bytes: number;
}

/**
 * What a shard records to tell later whether the text is out of date. A commit never changes, but which of its files
 * are served can, so the format keeps a digest of those where a file has its time.
 */
export function stampToStore(from: PlannedFile['from']): Stamp {
  if (from.kind !== 'commit') return from.stamp;
  const { id, message, files } = from.commit;
  return [message.length, createHash('sha256').update(files.join('\0')).digest().readUIntBE(0, 6), 0, id];
}
