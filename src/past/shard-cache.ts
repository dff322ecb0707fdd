/**
 * Turns the listed files of any source into shards in memory, a batch at a time, and keeps the batches in a bounded
 * cache. A batch depends only on its files' paths and stamps and on the rules. Which files a tree has is not decided
 * here but by the listing, so nothing that is kept can bring back a file that has since been withheld.
 */
import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { isDocument } from '../gate/documents/formats.ts';
import type { FileRefusal, Listing } from '../gate/listing.ts';
import { type AnalysedFile, buildInMemory } from '../indexer/build-in-memory.ts';
import type { PlannedFile } from '../indexer/planned-file.ts';
import { planTree, recordAfter, type TreePlan, type TreeSpec } from '../indexer/tree-plan.ts';
import type { ShardContent } from '../store/shard-format.ts';
import type { TreeData } from '../store/snapshot.ts';
import { NOT_MOUNTED } from '../store/tree-facts.ts';
import { Turns } from '../turns.ts';
import { isOutOfTime } from './past-refusal.ts';
import { SharedWork } from './shared-work.ts';

export interface Mounted extends TreeData {
  /** How many of the listed files there was no time to read. */
  filesLeft: number;
}

interface Batch {
  key: string;
  files: PlannedFile[];
  /** For each file, all that its served text depends on. */
  identities: string[];
}

interface BuiltBatch {
  /** In shared memory, so that the main thread reads it with no copy. Absent if every file was refused. */
  content?: ShardContent;
  refused: [index: number, refusal: FileRefusal][];
  /** Of the files that `content` has, in its order. */
  identities: string[];
}

const MIB = 1024 * 1024;
const CACHE_BYTES = 112 * MIB;
/** Little is lost when the time runs out in the middle of one. */
const BATCH_BYTES = 2 * MIB;
const BYTES_PER_FILE = 256;
/** For fewer source files, analysing them again is quicker than unpacking the postings of the shard that has them. */
const MIN_FILES_TO_COPY = 8;

/** Where the cache has each file. */
const analysed = new Map<string, { key: string; slot: number }>();
const built = new LRUCache<string, BuiltBatch>({
  maxSize: CACHE_BYTES,
  sizeCalculation: ({ content, identities }) => (content?.bytes.length ?? 0) + (identities.length + 1) * BYTES_PER_FILE,
  dispose: ({ identities }, key) => {
    for (const identity of identities) if (analysed.get(identity)?.key === key) analysed.delete(identity);
  },
});
const building = new Map<string, SharedWork<BuiltBatch>>();
/** A batch takes much memory while it is being made. Trees of one batch do not wait for a turn. */
const largeTrees = new Turns(2);
/** A caller that keeps a listing is spared planning it again. */
const plans = new WeakMap<Listing, { name: string; plan: TreePlan; batches: Batch[] }>();

/** At the deadline it gives the files that it has, and keeps them, so that the same request gets further. */
export async function mountListing(spec: TreeSpec, listing: Listing, signal: AbortSignal): Promise<Mounted> {
  const known = plans.get(listing);
  const { plan, batches } = known?.name === spec.name ? known : planBatches(spec, listing);
  const shards: ShardContent[] = [];
  const refusals = new Map<PlannedFile, FileRefusal>();
  const left: PlannedFile[] = [];
  for (const batch of batches) {
    const build = (): Promise<BuiltBatch> => buildOnce(batch, signal);
    try {
      const { content, refused } =
        built.get(batch.key) ?? (await (batches.length > 1 ? largeTrees.run(signal, build) : build()));
      if (content) shards.push(content);
      for (const [index, refusal] of refused) refusals.set(batch.files[index], refusal);
    } catch (error) {
      if (!isOutOfTime(error)) throw error;
      left.push(...batch.files);
    }
  }
  const unread = new Set(left);
  const record = recordAfter({ ...plan, files: plan.files.filter((file) => !unread.has(file)) }, refusals);
  // The main thread needs only to know that these paths are not missing.
  const skipped = [...record.skipped, ...left.map(({ path }) => ({ path, reason: NOT_MOUNTED }))];
  return { record: { ...record, skipped, isMounted: true }, shards, filesLeft: left.length };
}

function planBatches(spec: TreeSpec, listing: Listing): { plan: TreePlan; batches: Batch[] } {
  const plan = planTree(spec, { kind: 'files', listing });
  const rules = digestOf(JSON.stringify([spec.past?.parent ?? spec.name, spec.root, spec.rules]));
  const groups: Omit<Batch, 'key'>[] = [];
  let room = 0;
  for (const [at, file] of plan.files.entries()) {
    // A document may take seconds, so it is a batch of its own.
    const weight = isDocument(file.path) ? BATCH_BYTES : file.bytes + BYTES_PER_FILE;
    if (weight > room) {
      groups.push({ files: [], identities: [] });
      room = BATCH_BYTES;
    }
    room -= weight;
    const { stamp, encoding, path } = listing.files[at];
    groups[groups.length - 1].files.push(file);
    groups[groups.length - 1].identities.push(`${rules} ${stamp} ${encoding} ${path}`);
  }
  const batches = groups.map((group) => ({ ...group, key: digestOf(group.identities.join('\0')) }));
  plans.set(listing, { name: spec.name, plan, batches });
  return { plan, batches };
}

/** Calls that need the same batch at the same time share the work. */
async function buildOnce(batch: Batch, signal: AbortSignal): Promise<BuiltBatch> {
  signal.throwIfAborted();
  const work = building.get(batch.key) ?? new SharedWork<BuiltBatch>();
  building.set(batch.key, work);
  return work
    .result(signal, async () => built.get(batch.key) ?? buildBatch(batch))
    .finally(() => building.delete(batch.key));
}

async function buildBatch({ key, files, identities }: Batch): Promise<BuiltBatch> {
  const { content, refused } = await buildInMemory(
    files,
    files.length >= MIN_FILES_TO_COPY ? identities.map(findAnalysed) : [],
  );
  const refusedAt = new Set(refused.map(([index]) => index));
  const batch = {
    content: content && { ...content, bytes: inSharedMemory(content.bytes) },
    refused,
    identities: identities.filter((_, at) => !refusedAt.has(at)),
  };
  built.set(key, batch);
  if (built.has(key)) for (const [slot, identity] of batch.identities.entries()) analysed.set(identity, { key, slot });
  return batch;
}

function findAnalysed(identity: string): AnalysedFile | undefined {
  const place = analysed.get(identity);
  const content = place && built.peek(place.key)?.content;
  return content && { content, slot: place.slot };
}

function inSharedMemory(bytes: Uint8Array): Buffer {
  const shared = Buffer.from(new SharedArrayBuffer(bytes.length));
  shared.set(bytes);
  return shared;
}

function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 22);
}
