import type { AdmittedCommit } from '../gate/admit-commits.ts';
import type { SourceFile } from '../sources/source.ts';
import type { Rules } from '../store/rules.ts';
import type { ShardEntry, Stamp } from '../store/shard-format.ts';

/** A source's file, or a commit of a history. */
export interface ListedFile extends Omit<SourceFile, 'address'> {
  address: SourceFile['address'] | { kind: 'commit'; commit: AdmittedCommit };
}

/** A file that is new or changed, and so is read from its source. */
export interface FromSource extends Omit<ListedFile, 'path'> {
  /** Where the index has the file under the same rules, if it may have got a new stamp and nothing else. */
  earlier?: FromShard;
}

/** A file whose text and terms are carried over from a shard. */
export interface FromShard {
  shard: ShardEntry;
  slot: number;
  stamp: Stamp;
  /** The shard has it under the name of another version of its project, and so cannot stay as it is. */
  isOfAnotherProject?: boolean;
  /** Its source cannot be read, and yet new masks must reach it. */
  maskAgain?: boolean;
}

/** A file that the next index will have, unless its content is refused. */
export interface PlannedFile {
  project: string;
  path: string;
  rules: Rules;
  from: FromSource | FromShard;
  /** Of its stored text, or else of its source. */
  bytes: number;
}
