import { isDocument } from '../documents/formats.ts';
import type { ShardEntry } from '../store/shard-format.ts';
import type { PlannedFile } from './shard-job.ts';

/** Small enough to rewrite in a moment after an edit, large enough that a search opens few files. */
const SHARD_BYTES = 8 * 1024 * 1024;
/** A smaller stretch joins a neighbour, so that many small updates leave no more shards than a fresh build would. */
const MIN_SHARD_BYTES = 0.75 * SHARD_BYTES;
const BYTES_PER_FILE = 256;
/** A document's size says little about its text. This spreads the slow readers over the workers. */
const BYTES_PER_DOCUMENT = 256 * 1024;

export interface WeighedFile extends PlannedFile {
  /** Of its stored text, or else of the file on disk. */
  bytes: number;
}

/** An old shard that stays as it is, or the files of a new one. */
export interface Stretch {
  files: WeighedFile[];
  kept?: ShardEntry;
}

/**
 * Shards hold consecutive stretches of the sorted paths, and never a deleted file. So a change rewrites just the shard
 * that it falls in, and the result answers exactly as a fresh build does.
 */
export function planShards(files: readonly WeighedFile[], workers: number): Stretch[] {
  const stretches = findKeptShards(files);
  for (let at = 0; at < stretches.length; at++) {
    while (!stretches[at].kept && stretches.length > 1) {
      const isSmall = weightOf(stretches[at].files) < MIN_SHARD_BYTES;
      const joinsNext = at + 1 < stretches.length && (isSmall || !stretches[at + 1].kept);
      if (!joinsNext && !isSmall) break;
      if (!joinsNext) at--;
      stretches.splice(at, 2, { files: stretches[at].files.concat(stretches[at + 1].files) });
    }
  }
  return stretches.flatMap((stretch) => (stretch.kept ? [stretch] : splitEvenly(stretch.files, workers)));
}

function findKeptShards(files: readonly WeighedFile[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (let at = 0; at < files.length; ) {
    const kept = wholeShardAt(files, at);
    const last = stretches.at(-1);
    if (kept) stretches.push({ kept, files: files.slice(at, at + kept.files) });
    else if (last && !last.kept) last.files.push(files[at]);
    else stretches.push({ files: [files[at]] });
    at += kept?.files ?? 1;
  }
  return stretches;
}

function wholeShardAt(files: readonly WeighedFile[], start: number): ShardEntry | undefined {
  const first = files[start].source;
  if (!('slot' in first)) return undefined;
  for (let slot = 0; slot < first.shard.files; slot++) {
    const source = files.at(start + slot)?.source;
    if (!source || !('slot' in source) || source.shard !== first.shard || source.slot !== slot || source.maskAgain) {
      return undefined;
    }
  }
  return first.shard;
}

function weightOf(files: readonly WeighedFile[]): number {
  return files.reduce((sum, file) => sum + weigh(file), 0);
}

function weigh({ path, source, bytes }: WeighedFile): number {
  return BYTES_PER_FILE + (!('slot' in source) && isDocument(path) ? BYTES_PER_DOCUMENT : bytes);
}

function splitEvenly(files: readonly WeighedFile[], workers: number): Stretch[] {
  const weight = weightOf(files);
  const count = Math.max(1, Math.round(weight / SHARD_BYTES));
  // A whole number of rounds keeps every core busy to the end, if that leaves the shards near their size.
  const inRounds = Math.ceil(count / workers) * workers;
  const share = weight / (weight / inRounds >= MIN_SHARD_BYTES ? inRounds : count);
  const stretches: Stretch[] = [];
  let done = 0;
  for (const file of files) {
    if (done >= stretches.length * share) stretches.push({ files: [] });
    stretches[stretches.length - 1].files.push(file);
    done += weigh(file);
  }
  return stretches;
}
