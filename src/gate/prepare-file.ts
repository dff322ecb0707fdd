import type { PreparedFile } from '../indexer/index-file.ts';
import type { FromShard, FromSource, PlannedFile } from '../indexer/planned-file.ts';
import { buildOutline } from '../outline/file-outline.ts';
import type { SourceReader } from '../sources/source-reader.ts';
import type { Shard } from '../store/shard.ts';
import { packDetails, type ShardEntry } from '../store/shard-format.ts';
import { Trait } from '../text/file-traits.ts';
import type { LeftOut } from '../text/left-out.ts';
import { printableLine, printableText } from '../text/printable.ts';
import type { Section } from '../text/section.ts';
import { servedCommit } from './commit-text.ts';
import { DocumentExtractor } from './documents/extractor.ts';
import { isDocument } from './documents/formats.ts';
import { createMasker } from './secrets/mask.ts';
import type { Refusal } from './skip-reasons.ts';
import { textOf, UNDECODED_WORD } from './text-rules.ts';

export interface Preparation {
  /** What to index; or where a shard has the same already; or why it is not served. */
  outcome: PreparedFile | FromShard | Refusal;
  hasStrayBytes?: boolean;
}

interface Content {
  text: string;
  /** A document comes with its outline. */
  sections?: Section[];
  leftOut?: LeftOut[];
  hasStrayBytes?: boolean;
}

const maskers = new Map<string, ReturnType<typeof createMasker>>();
const extractor = new DocumentExtractor();

/** Reads, decodes, masks and outlines a file, as far as the index does not have it already. */
export async function prepareFile(
  file: PlannedFile,
  reader: SourceReader,
  open: (entry: ShardEntry) => Shard,
): Promise<Preparation> {
  const { from } = file;
  if ('slot' in from) return { outcome: from.maskAgain ? await maskStored(file, open(from.shard), from.slot) : from };
  const content = await contentOf(file, from, reader);
  if ('reason' in content) return { outcome: content };
  const { hasStrayBytes } = content;
  const text = printableText(content.text);
  const stored = from.earlier && storedAt(open(from.earlier.shard), from.earlier);
  // A fresh clone gives every file a new stamp, and comparing text is far quicker than analysing it.
  if (stored?.isVerbatim && !content.sections && stored.text === text) return { outcome: stored.from, hasStrayBytes };
  const analysed = await analyse(file, { ...content, text });
  const prepared = from.address.kind === 'commit' ? servedCommit(analysed, from.address) : analysed;
  const isSame = stored?.text === prepared.text && packDetails(stored.details()).equals(packDetails(prepared));
  return { outcome: isSame ? stored.from : prepared, hasStrayBytes };
}

function storedAt(shard: Shard, from: FromShard) {
  const isVerbatim = !(shard.traits(from.slot) & (Trait.masked | Trait.extracted));
  return { from, isVerbatim, text: shard.text(from.slot), details: () => shard.details(from.slot) };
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
async function analyse({ path, mask: patterns }: PlannedFile, content: Content): Promise<PreparedFile> {
  const key = JSON.stringify(patterns);
  const mask = maskers.get(key) ?? createMasker(patterns);
  maskers.set(key, mask);
  const { text, masked } = await mask(path, content.text);
  // A document's sections were named before masking, so a name stays only if its masked line still has it.
  const lines = content.sections && masked.length > 0 ? text.split('\n') : [];
  const outline = (content.sections ?? buildOutline(path, text)).map((section) => {
    const line: string | undefined = lines[section.line - 1];
    const name = line === undefined || line.includes(section.name) ? section.name : line.slice(0, 120);
    // A reader may have turned an escape such as \u001b into the character.
    return { ...section, name: printableLine(name) };
  });
  return { text, masked, outline, leftOut: content.leftOut, extracted: content.sections !== undefined };
}

async function maskStored(file: PlannedFile, shard: Shard, slot: number): Promise<PreparedFile | Refusal> {
  const text = shard.text(slot);
  if (UNDECODED_WORD.test(text)) return { reason: 'encoding' };
  const { outline, masked, ...others } = shard.details(slot);
  const sections = shard.traits(slot) & Trait.extracted ? outline : undefined;
  const prepared = await analyse(file, { text: printableText(text), sections });
  return { ...prepared, ...others, masked: [...masked, ...prepared.masked] };
}
