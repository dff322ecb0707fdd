import { DocumentExtractor } from '../documents/extractor.ts';
import { isDocument } from '../documents/formats.ts';
import { outlineOf } from '../outline/outline.ts';
import { createMasker } from '../secrets/mask.ts';
import { Shard } from '../store/shard.ts';
import { ShardCopier } from '../store/shard-copier.ts';
import type { ShardEntry } from '../store/shard-format.ts';
import { ShardWriter } from '../store/shard-writer.ts';
import { Trait } from '../text/file-traits.ts';
import type { LeftOut } from '../text/left-out.ts';
import { printableLine, printableText } from '../text/printable.ts';
import type { Section } from '../text/section.ts';
import { indexFile, type PreparedFile } from './index-file.ts';
import type { FromSource, PlannedFile } from './planned-file.ts';
import type { Refusal } from './skip-reasons.ts';
import { SourceReader } from './sources/source-reader.ts';
import { textOf, UNDECODED_WORD } from './text-rules.ts';
import { servedCommit } from './versions/commit-text.ts';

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

type Masker = ReturnType<typeof createMasker>;

const MAX_COPIERS = 4;

const maskers = new Map<string, Masker>();
const extractor = new DocumentExtractor();

/** Writes one shard, reading the files that are new or changed and carrying the others over from older shards. */
export async function runShardJob({ folder, files }: ShardJob, onFile: () => void): Promise<ShardResult> {
  const writer = new ShardWriter();
  const result: ShardResult = { refused: [], withStrayBytes: [] };
  const reader = new SourceReader();
  const copiers = new Copiers(folder);
  try {
    for (const [index, file] of files.entries()) {
      const { project, path, from } = file;
      if ('slot' in from) {
        const copier = copiers.of(from.shard);
        if (!from.maskAgain) copier.copy(from.slot, `${project}/${path}`, writer);
        else if (UNDECODED_WORD.test(copier.shard.text(from.slot)))
          result.refused.push([index, { reason: 'encoding' }]);
        else indexFile(writer, project, path, from.stamp, await maskStored(file, copier.shard, from.slot));
        continue;
      }
      const content = await contentOf(file, from, reader);
      if ('reason' in content) result.refused.push([index, content]);
      else {
        if (content.hasStrayBytes) result.withStrayBytes.push(index);
        const { earlier } = from;
        // A fresh clone gives every file a new stamp, and comparing text is far quicker than analysing it.
        if (earlier && !content.sections && copiers.of(earlier.shard).holds(earlier.slot, content.text)) {
          copiers.of(earlier.shard).copy(earlier.slot, `${project}/${path}`, writer, from.stamp);
        } else {
          const prepared = await prepare(file, content);
          const served = from.address.kind === 'commit' ? servedCommit(prepared, from.address) : prepared;
          indexFile(writer, project, path, from.stamp, served);
        }
      }
      onFile();
    }
  } finally {
    reader.close();
    copiers.close();
  }
  return writer.isEmpty ? result : { ...result, shard: writer.write(folder) };
}

/** A copier is costly to make, and a version's files come by turns from the shards of a few other versions. */
class Copiers {
  private open: ShardCopier[] = [];

  constructor(private readonly folder: string) {}

  of(entry: ShardEntry): ShardCopier {
    if (this.open[0]?.shard.entry.name === entry.name) return this.open[0];
    const copier =
      this.open.find(({ shard }) => shard.entry.name === entry.name) ?? new ShardCopier(new Shard(this.folder, entry));
    this.open = [copier, ...this.open.filter((other) => other !== copier)];
    for (const oldest of this.open.splice(MAX_COPIERS)) oldest.shard.file.close();
    return copier;
  }

  close(): void {
    for (const { shard } of this.open) shard.file.close();
  }
}

interface Content {
  text: string;
  /** A document comes with its outline. */
  sections?: Section[];
  leftOut?: LeftOut[];
  hasStrayBytes?: boolean;
}

async function contentOf(
  { path, comments }: PlannedFile,
  from: FromSource,
  reader: SourceReader,
): Promise<Content | Refusal> {
  const bytes = await reader.read(from);
  if ('reason' in bytes) return bytes;
  if (from.address.kind === 'commit') return { text: bytes.toString(), sections: [] };
  if (isDocument(path)) {
    const extraction = await extractor.extract(path, bytes, { comments });
    return 'problem' in extraction
      ? { reason: extraction.problem, detail: extraction.advice, stamp: from.stamp }
      : extraction;
  }
  const decoded = textOf(path, bytes, from.encoding);
  return 'reason' in decoded ? { ...decoded, stamp: from.stamp } : decoded;
}

/** Masking comes before the outline and the tokenizer, so that neither ever sees a secret. */
async function prepare({ path, mask: patterns }: PlannedFile, content: Content): Promise<PreparedFile> {
  const key = JSON.stringify(patterns);
  const mask = maskers.get(key) ?? createMasker(patterns);
  maskers.set(key, mask);
  const { text, masked } = await mask(path, printableText(content.text));
  // A document's sections were named before masking, so a name stays only if its masked line still has it.
  const lines = content.sections && masked.length > 0 ? text.split('\n') : [];
  const outline = (content.sections ?? outlineOf(path, text)).map((section) => {
    const line: string | undefined = lines[section.line - 1];
    const name = line === undefined || line.includes(section.name) ? section.name : line.slice(0, 120);
    // A reader may have turned an escape such as \u001b into the character.
    return { ...section, name: printableLine(name) };
  });
  return { text, masked, outline, leftOut: content.leftOut, extracted: content.sections !== undefined };
}

async function maskStored(file: PlannedFile, shard: Shard, slot: number): Promise<PreparedFile> {
  const { outline, masked, ...others } = shard.details(slot);
  const sections = shard.traits(slot) & Trait.extracted ? outline : undefined;
  const prepared = await prepare(file, { text: shard.text(slot), sections });
  return { ...prepared, ...others, masked: [...masked, ...prepared.masked] };
}
