import { DocumentExtractor } from '../documents/extractor.ts';
import { isDocument } from '../documents/formats.ts';
import { outlineOf } from '../outline/outline.ts';
import { createMasker } from '../secrets/mask.ts';
import { Shard } from '../store/shard.ts';
import { ShardCopier } from '../store/shard-copier.ts';
import type { ShardEntry } from '../store/shard-format.ts';
import { ShardWriter } from '../store/shard-writer.ts';
import { Trait } from '../text/file-traits.ts';
import { printableLine, printableText } from '../text/printable.ts';
import type { Section } from '../text/section.ts';
import { indexFile, type PreparedFile } from './index-file.ts';
import type { Refusal } from './skip-reasons.ts';
import { readSource, type SourceFile } from './source-file.ts';
import { textOf, UNDECODED_WORD } from './text-rules.ts';

export interface StoredSource {
  shard: ShardEntry;
  slot: number;
  /** Its root cannot be read, and yet new mask patterns must reach it. */
  maskAgain?: boolean;
}

export interface PlannedFile {
  project: string;
  path: string;
  mask: string[];
  source: SourceFile | StoredSource;
}

export interface ShardJob {
  folder: string;
  files: PlannedFile[];
}

export interface ShardResult {
  /** Absent if every file was refused. */
  shard?: ShardEntry;
  /** By place in the job's files. */
  refused: [place: number, Refusal][];
  garbled: number[];
}

type Masker = ReturnType<typeof createMasker>;

const maskers = new Map<string, Masker>();
const extractor = new DocumentExtractor();

/** Writes one shard, reading the files that are new or changed and carrying the others over from older shards. */
export async function runShardJob({ folder, files }: ShardJob, onFile: () => void): Promise<ShardResult> {
  const writer = new ShardWriter();
  const result: ShardResult = { refused: [], garbled: [] };
  let copier: ShardCopier | undefined;
  for (const [place, file] of files.entries()) {
    const { project, path, source } = file;
    if ('slot' in source) {
      if (copier?.shard.entry.name !== source.shard.name) {
        copier?.shard.file.close();
        copier = new ShardCopier(new Shard(folder, source.shard));
      }
      const { shard } = copier;
      if (!source.maskAgain) copier.copy(source.slot, `${project}/${path}`, writer);
      else if (UNDECODED_WORD.test(shard.text(source.slot))) result.refused.push([place, { reason: 'encoding' }]);
      else indexFile(writer, project, path, shard.stamp(source.slot), await maskStored(file, shard, source.slot));
      continue;
    }
    const content = await contentOf(path, source);
    if ('reason' in content) result.refused.push([place, content]);
    else {
      if (content.garbled) result.garbled.push(place);
      indexFile(writer, project, path, source.stamp, await prepare(file, content));
    }
    onFile();
  }
  copier?.shard.file.close();
  return writer.isEmpty ? result : { ...result, shard: writer.write(folder) };
}

interface Content {
  text: string;
  /** A document comes with its outline. */
  sections?: Section[];
  garbled?: boolean;
}

async function contentOf(path: string, source: SourceFile): Promise<Content | Refusal> {
  const bytes = readSource(source);
  if ('reason' in bytes) return bytes;
  if (isDocument(path)) {
    const extraction = await extractor.extract(path, bytes);
    return 'problem' in extraction
      ? { reason: extraction.problem, detail: extraction.advice, stamp: source.stamp }
      : extraction;
  }
  const decoded = textOf(path, bytes, source.encoding);
  return 'reason' in decoded
    ? { ...decoded, stamp: source.stamp }
    : { text: decoded.text, garbled: decoded.hasStrayBytes };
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
  return { text, masked, outline, extracted: content.sections !== undefined };
}

async function maskStored(file: PlannedFile, shard: Shard, slot: number): Promise<PreparedFile> {
  const { outline, masked } = shard.details(slot);
  const sections = shard.traits(slot) & Trait.extracted ? outline : undefined;
  const prepared = await prepare(file, { text: shard.text(slot), sections });
  return { ...prepared, masked: [...masked, ...prepared.masked] };
}
