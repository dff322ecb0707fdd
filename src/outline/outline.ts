import { MAX_SECTIONS } from '../limits.ts';
import { type Format, fileTypeOf } from '../text/file-types.ts';
import { outermost, type Section } from '../text/section.ts';
import { cobolOutline } from './code/cobol.ts';
import { definitionsOutline } from './code/definitions.ts';
import { LANGUAGES } from './code/languages.ts';
import { jsonOutline } from './keys/json.ts';
import { tomlOutline } from './keys/toml.ts';
import { yamlOutline } from './keys/yaml.ts';
import { markdownOutline } from './markdown.ts';
import { asciidocOutline } from './prose/asciidoc.ts';
import { htmlOutline } from './prose/html.ts';
import { podOutline, roffOutline } from './prose/manual-pages.ts';
import { plainTextOutline } from './prose/plain-text.ts';
import { restructuredTextOutline } from './prose/restructured-text.ts';

type Reader = (text: string) => Section[];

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
  ['cobol', cobolOutline],
  ['maybe-visual-basic', (text) => (VBA_CLASS.test(text) ? outlineOf('class.vba', text) : [])],
  ...LANGUAGES.map((language): [Format, Reader] => [language.format, (text) => definitionsOutline(text, language)]),
]);

/** The sections of a file, or none if its format has no outline. `text` has LF line ends and no BOM. */
export function outlineOf(path: string, text: string): Section[] {
  return outermost(READERS.get(fileTypeOf(path, text).format)?.(text) ?? [], MAX_SECTIONS);
}
