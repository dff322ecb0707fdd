import type { Section } from '../text/section.ts';
import { cobolOutline } from './code/cobol.ts';
import { definitionsOutline } from './code/definitions.ts';
import { LANGUAGES } from './code/languages.ts';
import { jsonOutline } from './keys/json.ts';
import { tomlOutline } from './keys/toml.ts';
import { yamlOutline } from './keys/yaml.ts';
import { markdownOutline } from './markdown.ts';
import { MAX_EXAMINED } from './names.ts';
import { asciidocOutline } from './prose/asciidoc.ts';
import { htmlOutline } from './prose/html.ts';
import { podOutline, roffOutline } from './prose/manual-pages.ts';
import { plainTextOutline } from './prose/plain-text.ts';
import { restructuredTextOutline } from './prose/restructured-text.ts';

type Reader = (text: string) => Section[];

const VBA_CLASS = /^(VERSION [\d.]+ CLASS|Attribute VB_|Option Explicit|End (Sub|Function|Property)\b)/im;

const noOutline: Reader = () => [];

/** Extensions, whole file names after `/`, and interpreters after `!`. */
const FORMATS: [files: string, reader: Reader][] = [
  ['md markdown mdx mdown mkd mdc qmd rmd md.txt', markdownOutline],
  ['rst rest rst.txt', restructuredTextOutline],
  ['adoc asciidoc', asciidocOutline],
  ['html htm xhtml', htmlOutline],
  ['txt text /readme /install /changelog /changes /news /history /faq /contributing /todo', plainTextOutline],
  ['/cmakelists.txt /requirements.txt /robots.txt', noOutline],
  ['1 2 3 4 5 6 7 8 9 man', roffOutline],
  ['pod pm', podOutline],
  ['yaml yml /.clang-format', yamlOutline],
  ['json jsonc /.babelrc /.eslintrc /composer.lock', jsonOutline],
  ['toml /pipfile', tomlOutline],
  ['cbl cob cobol cpy pco', cobolOutline],
  // LaTeX and Apex have classes with this extension too.
  ['cls', (text) => (VBA_CLASS.test(text) ? outlineOf('class.vba', text) : [])],
  ...LANGUAGES.map((language): [string, Reader] => [language.files, (text) => definitionsOutline(text, language)]),
];

export const READERS: ReadonlyMap<string, Reader> = new Map(
  FORMATS.flatMap(([files, reader]) => files.split(' ').map((file) => [file, reader] as const)),
);

function readerFor(path: string, text: string): Reader | undefined {
  const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
  const dot = name.lastIndexOf('.');
  if (dot === -1 && text.startsWith('#!')) {
    const interpreter = /^#! ?\S*\/(?:env +(?:-\S+ +)*)?([a-z]+)/.exec(text.slice(0, MAX_EXAMINED));
    return READERS.get(`!${interpreter?.[1]}`);
  }
  return (
    READERS.get(`/${name}`) ??
    READERS.get(/\.((?:\w+\.(?=txt$))?[^.]+)$/.exec(name)?.[1] ?? '') ??
    (dot === -1 ? undefined : READERS.get(name.slice(dot + 1))) ??
    (name.startsWith('readme.') ? plainTextOutline : undefined)
  );
}

/** The sections of a file, or none if its format is unknown. `text` has LF line ends and no BOM. */
export function outlineOf(path: string, text: string): Section[] {
  return readerFor(path, text)?.(text) ?? [];
}
