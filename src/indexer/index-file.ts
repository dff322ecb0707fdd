/** Turns a served file into what a shard holds of it: its text, its passages, and the terms of each field. */
import { Field, inField } from '../analysis/term-key.ts';
import { CURRENT_TOKENIZER, inNfkc, tokenizerNamed } from '../analysis/tokenizer.ts';
import type { ServedFile } from '../gate/gate.ts';
import type { PostingsWriter } from '../store/postings-writer.ts';
import { packDetails, type Stamp } from '../store/shard-format.ts';
import type { ShardWriter } from '../store/shard-writer.ts';
import { detectTraits, Trait } from '../text/file-traits.ts';
import { fileTypeOf } from '../text/file-types.ts';
import { fileLineOf } from '../text/page.ts';
import { definedName, type Section } from '../text/section.ts';
import { cutPassages, LineTable, type Passage } from './passages.ts';

/** A reader of Markdown does not see the targets of links, and so does not ask for them. */
const LINK_TARGET = /(?<=\])\([^()\s]*\)/g;

const tokenizer = tokenizerNamed(CURRENT_TOKENIZER);

export function indexFile(
  writer: ShardWriter,
  tree: string,
  path: string,
  stamp: Stamp,
  file: ServedFile,
  isPublished?: boolean,
): void {
  const text = file.bytes;
  const reading = file.reading === undefined ? undefined : Buffer.from(file.reading);
  const traits = detectTraits(path, file, isPublished) | (file.masked.length > 0 ? Trait.masked : 0);
  writer.addFile({ path: `${tree}/${path}`, stamp, traits, text, reading, details: packDetails(file) });

  const isMarkdown = fileTypeOf(path).format === 'markdown';
  const ranked = file.reading ?? file.text;
  const rankedBytes = reading ?? text;
  const isAscii = rankedBytes.length === ranked.length;
  // A commit ends with its list of files, which is ranked apart from its message.
  const passages = cutPassages(ranked, (file.page ?? file).outline, file.commit?.files.length, file.page);
  const inFile = reading && sizesInFile(file, passages);
  let offset = 0;
  for (const [at, passage] of passages.entries()) {
    const body = ranked.slice(passage.start, passage.end);
    const [bytes, lines] = [isAscii ? body.length : Buffer.byteLength(body), passage.last - passage.first + 1];
    const words = isMarkdown ? body.replace(LINK_TARGET, ' ') : rankedBytes.subarray(offset, offset + bytes);
    const tokens = writer.terms.addText(words, Field.body);
    offset += bytes;
    addSections(writer.terms, passage);
    if (passage.first === 1) addPath(writer.terms, path);
    if (inFile) writer.addPassage(...inFile[at], tokens, bytes, lines);
    else writer.addPassage(bytes, lines, tokens);
  }
}

/** Shares a file's own lines out among the passages of its reading. Each has those up to where the next one starts. */
function sizesInFile({ text, page }: ServedFile, passages: readonly Passage[]): [bytes: number, lines: number][] {
  const lines = new LineTable(text);
  const starts = passages.map(({ first }) => (page && first > 1 ? fileLineOf(page, first) : first));
  return starts.map((start, at) => {
    const end = starts[at + 1] ?? lines.count + 1;
    return [Buffer.byteLength(text.slice(lines.startOf(start), lines.startOf(end))), end - start];
  });
}

function addSections(terms: PostingsWriter, { named, around }: Passage): void {
  const namesOf = (sections: Section[]): string => sections.map(({ name }) => name).join(' ');
  // The rest of a long section still goes by that section's name.
  terms.addText(namesOf(named.length > 0 ? named : around.slice(-1)), Field.title);
  terms.addText(namesOf(named.length > 0 ? around : around.slice(0, -1)), Field.trail);
  for (const section of named) {
    const name = definedName(section);
    if (name) terms.add(terms.numberOf(inField(tokenizer.keyOfWord(inNfkc(name)), Field.definition)), 1);
  }
}

function addPath(terms: PostingsWriter, path: string): void {
  const nameStart = path.lastIndexOf('/') + 1;
  terms.addText(path.slice(nameStart).replace(/(.)\.[^.]*$/, '$1'), Field.fileName);
  terms.addText(path.slice(0, nameStart), Field.folder);
}
