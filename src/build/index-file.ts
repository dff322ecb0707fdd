import { type FileDetails, packDetails, type Stamp } from '../store/shard-format.ts';
import type { ShardWriter } from '../store/shard-writer.ts';
import { foldWord } from '../text/characters.ts';
import { Trait, traitsOf } from '../text/file-traits.ts';
import { definedName } from '../text/section.ts';
import { Field, inField, keyOfFolded } from '../text/term-key.ts';
import { Tokenizer, TokenKind } from '../text/tokenizer.ts';
import { cutPassages } from './passages.ts';

/** Raise it when a change to the readers, masks, outlines, passages or traits should reach files already indexed. */
export const ANALYSIS_REVISION = 1;

export interface PreparedFile extends FileDetails {
  /** Printable and masked. */
  text: string;
  extracted: boolean;
}

/** What a reader of the page does not see, and so does not ask for: tags, and the targets of links. */
const MARKUP: [name: RegExp, markup: RegExp][] = [
  [/\.x?html?$/i, /<[/a-z][^<>]*>|&\w+;/gi],
  [/\.(mdx?|markdown)$/i, /(?<=\])\([^()\s]*\)/g],
];

const tokenizer = new Tokenizer();

/** Adds a file to a shard: its text, its passages, and the terms of each field. */
export function indexFile(writer: ShardWriter, project: string, path: string, stamp: Stamp, file: PreparedFile): void {
  const text = Buffer.from(file.text);
  const traits = traitsOf(path, file.text, file.extracted) | (file.masked.length > 0 ? Trait.masked : 0);
  writer.addFile({ path: `${project}/${path}`, stamp, traits, text, details: packDetails(file) });

  const markup = traits & Trait.docs ? MARKUP.find(([name]) => name.test(path))?.[1] : undefined;
  const addTerms = (field: Field): void => {
    const { keys, count } = tokenizer;
    for (let at = 0; at < count; at++) writer.terms.add(inField(keys[at], field), 1);
  };
  const addField = (field: Field, words: string): void => {
    tokenizer.scan(words);
    addTerms(field);
  };
  for (const { first, last, start, end, named, around } of cutPassages(file.text, file.outline)) {
    const body = file.text.slice(start, end);
    const bytes = text.length === file.text.length ? body.length : Buffer.byteLength(body);
    writer.addPassage(bytes, last - first + 1, lengthOf(tokenizer.scan(markup ? body.replace(markup, ' ') : body)));
    addTerms(Field.body);
    // The rest of a long section still goes by that section's name.
    const titles = named.length > 0 ? named : around.slice(-1);
    for (const { name } of titles) addField(Field.title, name);
    for (const section of around) if (!titles.includes(section)) addField(Field.trail, section.name);
    for (const section of named) {
      const name = definedName(section);
      if (name) writer.terms.add(inField(keyOfFolded(foldWord(name.normalize('NFKC'))), Field.definition), 1);
    }
    if (first === 1) {
      const nameStart = path.lastIndexOf('/') + 1;
      addField(Field.fileName, path.slice(nameStart).replace(/(.)\.[^.]*$/, '$1'));
      addField(Field.folder, path.slice(0, nameStart));
    }
  }
}

/** Counts words and pairs of characters only, so that Japanese is not longer for being indexed twice over. */
function lengthOf({ kinds, count }: Tokenizer): number {
  let length = 0;
  for (let at = 0; at < count; at++) {
    const kind = kinds[at];
    if (kind === TokenKind.word || (kind >= TokenKind.kanjiPair && kind <= TokenKind.mixedPair)) length++;
  }
  return length;
}
