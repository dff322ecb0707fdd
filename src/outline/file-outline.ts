/** Chooses the outline reader for a file's format, and runs it. */

import { MAX_SECTIONS } from '../limits.ts';
import { type Format, fileTypeOf } from '../text/file-types.ts';
import { outermost, type Section } from '../text/section.ts';
import { cobolOutline } from './code/cobol.ts';
import { COMPILED_LANGUAGES } from './code/compiled-languages.ts';
import { definitionsOutline } from './code/definitions.ts';
import { SCHEMA_LANGUAGES } from './code/schema-languages.ts';
import { SCRIPTING_LANGUAGES } from './code/scripting-languages.ts';
import { jsonOutline, tomlOutline, yamlOutline } from './keys.ts';
import { markdownOutline } from './markdown.ts';
import { htmlOutline } from './prose/html.ts';
import { asciidocOutline, podOutline, restructuredTextOutline, roffOutline } from './prose/manual-markup.ts';
import { plainTextOutline } from './prose/plain-text.ts';
import { xmlOutline } from './xml.ts';

type Reader = (text: string) => Section[];

const LANGUAGES = [...COMPILED_LANGUAGES, ...SCRIPTING_LANGUAGES, ...SCHEMA_LANGUAGES];
const VBA_CLASS = /^(VERSION [\d.]+ CLASS|Attribute VB_|Option Explicit|End (Sub|Function|Property)\b)/im;

export const READERS: ReadonlyMap<Format, Reader> = new Map<Format, Reader>([
  ['markdown', markdownOutline],
  ['restructured-text', restructuredTextOutline],
  ['asciidoc', asciidocOutline],
  ['html', htmlOutline],
  ['text', plainTextOutline],
  ['roff', roffOutline],
  ['pod', podOutline],
  ['perl', podOutline],
  ['yaml', yamlOutline],
  ['json', jsonOutline],
  ['toml', tomlOutline],
  ['xml', xmlOutline],
  ['cobol', cobolOutline],
  ['maybe-visual-basic', (text) => (VBA_CLASS.test(text) ? buildOutline('class.vba', text) : [])],
  ...LANGUAGES.map((language): [Format, Reader] => [language.format, (text) => definitionsOutline(text, language)]),
]);

/** The sections of a file, or none if its format has no outline. `text` has LF line ends and no BOM. */
export function buildOutline(path: string, text: string): Section[] {
  return outermost(READERS.get(fileTypeOf(path, text).format)?.(text) ?? [], MAX_SECTIONS);
}
