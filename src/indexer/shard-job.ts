/** Makes one shard's content: new files pass the gate and are indexed, and the others are copied from older shards. */
import { Gate, type ServedFile, type Verdict } from '../gate/gate.ts';
import type { FileRefusal } from '../gate/listing.ts';
import type { Shard } from '../store/shard.ts';
import { ShardCopier } from '../store/shard-copier.ts';
import { packDetails, type ShardContent, type ShardEntry } from '../store/shard-format.ts';
import { restamp, ShardWriter } from '../store/shard-writer.ts';
import { Trait } from '../text/file-traits.ts';
import { indexFile } from './index-file.ts';
import { type FromShard, type PlannedFile, stampToStore } from './planned-file.ts';

/** What the gate said of a job's files, by their index in the job. */
export interface JobFindings {
  refused: [index: number, refusal: FileRefusal][];
  withStrayBytes: number[];
}

/** `carried` says where a shard has the same text already. */
type Preparation =
  Extract<Verdict, { kind: 'served' | 'refused' }> | { kind: 'carried'; from: FromShard; hasStrayBytes?: boolean };

/** `path` is `tree/relative/path`. */
type CarriedFile = FromShard & { path: string };

type ShardOpener = (entry: ShardEntry) => Shard | undefined;

const MAX_COPIERS = 4;

/** It writes nothing. `openShard` gives those that files are carried over from. There is no `content` if all are refused. */
export async function makeShard(
  files: readonly PlannedFile[],
  openShard?: ShardOpener,
  onFileRead?: () => void,
): Promise<JobFindings & { content?: ShardContent }> {
  const writer = new ShardWriter();
  const findings: JobFindings = { refused: [], withStrayBytes: [] };
  const gate = new Gate();
  const old = new OldShards(openShard);
  // Copying is put off, since it is not needed if these turn out to be one whole shard, as in a fresh clone.
  const carried: CarriedFile[] = [];
  try {
    for (const [index, file] of files.entries()) {
      const { tree, path, from } = file;
      const prepared = await prepare(file, gate, old);
      if (prepared.kind === 'refused') findings.refused.push([index, prepared.refusal]);
      else {
        if (prepared.hasStrayBytes) findings.withStrayBytes.push(index);
        const stamp = stampToStore(from);
        if (prepared.kind === 'carried') carried.push({ ...prepared.from, stamp, path: `${tree}/${path}` });
        else {
          old.copy(carried.splice(0), writer);
          indexFile(writer, tree, path, stamp, prepared.file, from.kind === 'source' && from.isPublished);
        }
      }
      if (from.kind !== 'shard') onFileRead?.();
    }
    if (writer.isEmpty && isWholeShard(carried)) {
      return { ...findings, content: restamp(old.open(carried[0].shard), carried) };
    }
    old.copy(carried, writer);
  } finally {
    gate.close();
    old.close();
  }
  return writer.isEmpty ? findings : { ...findings, content: writer.finish() };
}

/** Passes a file through the gate, as far as the index does not have it already. */
async function prepare({ path, rules, from }: PlannedFile, gate: Gate, old: OldShards): Promise<Preparation> {
  if (from.kind === 'shard' && !from.maskAgain) return { kind: 'carried', from };
  const earlier = from.kind === 'source' && from.earlier ? old.read(from.earlier) : undefined;
  let verdict: Verdict;
  if (from.kind === 'commit') verdict = await gate.pass(from, rules);
  else if (from.kind === 'source') {
    const verbatim = earlier?.isVerbatim ? earlier.text : undefined;
    verdict = await gate.pass({ kind: 'file', file: { ...from, path }, verbatim }, rules);
  } else {
    const { text, readDetails, extracted } = old.read(from);
    verdict = await gate.pass({ kind: 'stored', path, text, details: readDetails(), extracted }, rules);
  }
  if (verdict.kind === 'refused') return verdict;
  const isSame = (file: ServedFile): boolean =>
    earlier?.text === file.text && packDetails(earlier.readDetails()).equals(packDetails(file));
  if (verdict.kind === 'served' && !isSame(verdict.file)) return verdict;
  if (!earlier) throw new Error(`${path} has no earlier text.`);
  return { kind: 'carried', from: earlier.from, hasStrayBytes: verdict.hasStrayBytes };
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

  constructor(private readonly openShard?: ShardOpener) {}

  open(entry: ShardEntry): Shard {
    const shard = this.shards.get(entry.name) ?? this.openShard?.(entry);
    if (!shard) throw new Error('There is no shard to carry files over from.');
    this.shards.set(entry.name, shard);
    return shard;
  }

  read(from: FromShard) {
    const shard = this.open(from.shard);
    const traits = shard.traits(from.slot);
    return {
      from,
      text: shard.text(from.slot),
      isVerbatim: !(traits & (Trait.masked | Trait.extracted)),
      extracted: (traits & Trait.extracted) !== 0,
      readDetails: () => shard.details(from.slot),
    };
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
