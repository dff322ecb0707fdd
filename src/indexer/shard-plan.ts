/** Divides planned files among shards, keeping the old shards that can stay, and holds an index to its size limit. */
import { isDocument } from '../gate/documents/formats.ts';
import { MAX_INDEX_BYTES, MAX_INDEX_FILES } from '../limits.ts';
import { Problem } from '../problem.ts';
import type { ShardEntry } from '../store/shard-format.ts';
import type { PlannedFile } from './planned-file.ts';
import type { TreePlan } from './tree-plan.ts';

/** Small enough to rewrite in a moment after an edit, large enough that a search opens few files. */
const SHARD_BYTES = 8 * 1024 * 1024;
/** A smaller one joins a neighbour, so that many small updates leave no more shards than a fresh build would. */
const MIN_SHARD_BYTES = 0.75 * SHARD_BYTES;
const BYTES_PER_FILE = 256;
/** A new commit falls in any shard of a history, by its id, and has all of that shard rewritten. This keeps those small. */
const BYTES_PER_COMMIT = 4096;
/** A document's size says little about its text. This spreads the slow readers over the workers. */
const BYTES_PER_DOCUMENT = 256 * 1024;

/** An old shard that stays as it is, or the files of a new one. */
interface PlannedShard {
  files: PlannedFile[];
  kept?: ShardEntry;
}

/**
 * Shards hold consecutive ranges of the sorted paths, and never a deleted file. So a change rewrites just the shard
 * that it falls in, and the result answers exactly as a fresh build does.
 */
export function planShards(files: readonly PlannedFile[], workers: number): PlannedShard[] {
  const shards = findKeptShards(files);
  for (let at = 0; at < shards.length; at++) {
    while (!shards[at].kept && shards.length > 1 && weightOf(shards[at].files) < MIN_SHARD_BYTES) {
      if (at + 1 === shards.length) at--;
      shards.splice(at, 2, { files: shards[at].files.concat(shards[at + 1].files) });
    }
  }
  return shards.flatMap((shard) => (shard.kept ? [shard] : splitEvenly(shard.files, workers)));
}

function findKeptShards(files: readonly PlannedFile[]): PlannedShard[] {
  const shards: PlannedShard[] = [];
  for (let at = 0; at < files.length; ) {
    const kept = wholeShardAt(files, at);
    const last = shards.at(-1);
    if (kept) shards.push({ kept, files: files.slice(at, at + kept.files) });
    else if (last && !last.kept && !mayStartSameShard(files[at])) last.files.push(files[at]);
    else shards.push({ files: [files[at]] });
    at += kept?.files ?? 1;
  }
  return shards;
}

/** Files that may have only new stamps keep their old borders, so that their shard's content can be used as it is. */
function mayStartSameShard({ from }: PlannedFile): boolean {
  return from.kind === 'source' && from.earlier?.slot === 0;
}

function wholeShardAt(files: readonly PlannedFile[], start: number): ShardEntry | undefined {
  const first = files[start].from;
  if (first.kind !== 'shard') return undefined;
  for (let slot = 0; slot < first.shard.files; slot++) {
    const from = files.at(start + slot)?.from;
    if (from?.kind !== 'shard' || from.shard !== first.shard || from.slot !== slot) return undefined;
    if (from.maskAgain || from.isRenamed) return undefined;
  }
  return first.shard;
}

function weightOf(files: readonly PlannedFile[]): number {
  return files.reduce((sum, file) => sum + weigh(file), 0);
}

function weigh(file: PlannedFile): number {
  if (file.isCommit) return BYTES_PER_COMMIT + file.bytes;
  return BYTES_PER_FILE + (isUnreadDocument(file) ? BYTES_PER_DOCUMENT : file.bytes);
}

/** In bytes. Most of a large document is pictures. */
function estimatedText(file: PlannedFile): number {
  return isUnreadDocument(file) ? Math.min(file.bytes, BYTES_PER_DOCUMENT) : file.bytes;
}

function isUnreadDocument({ path, from }: PlannedFile): boolean {
  return from.kind === 'source' && isDocument(path);
}

function splitEvenly(files: readonly PlannedFile[], workers: number): PlannedShard[] {
  const weight = weightOf(files);
  const count = Math.max(1, Math.round(weight / SHARD_BYTES));
  // A whole number of rounds keeps every core busy to the end, if that leaves the shards near their size.
  const inRounds = Math.ceil(count / workers) * workers;
  const share = weight / (weight / inRounds >= MIN_SHARD_BYTES ? inRounds : count);
  const shards: PlannedShard[] = [];
  let done = 0;
  for (const file of files) {
    if (done >= shards.length * share) shards.push({ files: [] });
    shards[shards.length - 1].files.push(file);
    done += weigh(file);
  }
  return shards;
}

/** Adds up the trees as they are listed, so that an index that is too large is refused before a file is read. */
export class SizeLimit {
  private files = 0;
  private bytes = 0;
  private largest = { name: '', bytes: 0 };

  add({ record: { name }, files }: TreePlan): void {
    const bytes = files.reduce((sum, file) => sum + estimatedText(file), 0);
    if (bytes > this.largest.bytes) this.largest = { name, bytes };
    this.files += files.length;
    this.bytes += bytes;
    if (this.files > MAX_INDEX_FILES) this.refuse(`${MAX_INDEX_FILES.toLocaleString('en')} files`);
    if (this.bytes > MAX_INDEX_BYTES) this.refuse(`${MAX_INDEX_BYTES / 1e9} GB of text`);
  }

  private refuse(limit: string): never {
    const { name, bytes } = this.largest;
    throw new Problem(
      `These projects have over ${limit}, which is the most that one index holds. The largest so far is ${name}, with ` +
        `${(bytes / 1e9).toFixed(1)} GB. Exclude what nobody searches, or split the projects among several indexes. ` +
        'The index is as it was.',
    );
  }
}
