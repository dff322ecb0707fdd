/** Turns a served file into what a shard holds of it: its text, its passages, and the terms of each field. */
import { Field, inField } from '../analysis/term-key.ts';
import { CURRENT_TOKENIZER, tokenizerNamed } from '../analysis/tokenizer.ts';
import type { ServedFile } from '../gate/gate.ts';
import type { PostingsWriter } from '../store/postings-writer.ts';
import { packDetails, type Stamp } from '../store/shard-format.ts';
import type { ShardWriter } from '../store/shard-writer.ts';
import { detectTraits, Trait } from '../text/file-traits.ts';
import { type Format, fileTypeOf } from '../text/file-types.ts';
import { definedName, type Section } from '../text/section.ts';
import { cutPassages, type Passage } from './passages.ts';

/** What a reader of the page does not see, and so does not ask for: tags, and the targets of links. */
const MARKUP: Partial<Record<Format, RegExp>> = {
  html: /<[/a-z][^<>]*>|&\w+;/gi,
  markdown: /(?<=\])\([^()\s]*\)/g,
};

const tokenizer = tokenizerNamed(CURRENT_TOKENIZER);

export function indexFile(
  writer: ShardWriter,
  tree: string,
  path: string,
  stamp: Stamp,
  file: ServedFile,
  isPublished?: boolean,
): void {
  const text = Buffer.from(file.text);
  const traits =
    detectTraits(path, file.text, file.extracted, isPublished) | (file.masked.length > 0 ? Trait.masked : 0);
  writer.addFile({ path: `${tree}/${path}`, stamp, traits, text, details: packDetails(file) });

  const markup = traits & Trait.docs ? MARKUP[fileTypeOf(path).format] : undefined;
  const isAscii = text.length === file.text.length;
  // A commit ends with its list of files, which is ranked apart from its message.
  for (const passage of cutPassages(file.text, file.outline, file.commit?.files.length)) {
    const body = file.text.slice(passage.start, passage.end);
    const tokens = writer.terms.addText(markup ? body.replace(markup, ' ') : body, Field.body);
    addSections(writer.terms, passage);
    if (passage.first === 1) addPath(writer.terms, path);
    writer.addPassage(isAscii ? body.length : Buffer.byteLength(body), passage.last - passage.first + 1, tokens);
  }
}

function addSections(terms: PostingsWriter, { named, around }: Passage): void {
  const namesOf = (sections: Section[]): string => sections.map(({ name }) => name).join(' ');
  // The rest of a long section still goes by that section's name.
  terms.addText(namesOf(named.length > 0 ? named : around.slice(-1)), Field.title);
  terms.addText(namesOf(named.length > 0 ? around : around.slice(0, -1)), Field.trail);
  for (const section of named) {
    const name = definedName(section);
    if (name) terms.add(terms.numberOf(inField(tokenizer.keyOfWord(name.normalize('NFKC')), Field.definition)), 1);
  }
}

function addPath(terms: PostingsWriter, path: string): void {
  const nameStart = path.lastIndexOf('/') + 1;
  terms.addText(path.slice(nameStart).replace(/(.)\.[^.]*$/, '$1'), Field.fileName);
  terms.addText(path.slice(0, nameStart), Field.folder);
}
