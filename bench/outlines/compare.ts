/** Reads a repository's files in one language, and compares an outline with the definitions in a syntax tree. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { groupBy } from '../../src/collections.ts';
import type { Section } from '../../src/text/section.ts';
import { type Definition, loadGrammar } from './syntax-definitions.ts';

/** For each language, the grammar of each extension. */
export const EXTENSIONS: Record<string, Record<string, string>> = {
  java: { java: 'java' },
  kotlin: { kt: 'kotlin' },
  csharp: { cs: 'c-sharp' },
  go: { go: 'go' },
  typescript: { ts: 'typescript', tsx: 'tsx' },
  javascript: { js: 'javascript', jsx: 'javascript', mjs: 'javascript', cjs: 'javascript' },
  python: { py: 'python' },
  php: { php: 'php' },
};
/** A file whose lines are longer than this on average is minified, whatever its name. */
const MINIFIED_LINE = 200;

interface ParsedFile {
  path: string;
  text: string;
  /** Undefined if the file is minified, or the grammar finds an error in it. */
  definitions?: Definition[];
}

export async function* parseFiles(language: string, folder: string): AsyncGenerator<ParsedFile> {
  for (const [extension, grammar] of Object.entries(EXTENSIONS[language])) {
    const listDefinitions = await loadGrammar(grammar);
    const options = { cwd: folder, ignore: ['**/node_modules'], followSymbolicLinks: false };
    for (const path of fastGlob.sync(`**/*.${extension}`, options).sort()) {
      const saved = new TextDecoder().decode(readFileSync(join(folder, path)));
      const text = saved.replace(/\r\n?/g, '\n').replace(/(?<!\n)$/, '\n');
      const isMinified = /[.-]min\.js$/.test(path) || text.length > MINIFIED_LINE * text.split('\n').length;
      yield { path, text, definitions: isMinified ? undefined : listDefinitions(text) };
    }
  }
}

/** Without the owner, type arguments, quotes, and the marks of a private member or a destructor. */
const ownName = (name: string): string =>
  name
    .replace(/["'`]|(?<=\w)<.+>|\?$/g, '')
    .replace(/^.*\.(?=.)/, '')
    .replace(/^[#~@]/, '');

/** The definitions that have no section with their name and lines, and the sections that name no definition. */
export function compare(definitions: Definition[], outline: Section[]): { wrong: Definition[]; extra: Section[] } {
  const named = groupBy(outline, ({ name }) => ownName(name));
  const used = new Set<Section>();
  const wrong = definitions.filter(({ name, first, last }, at) => {
    const sections = named.get(ownName(name)) ?? [];
    const overlapping = sections.filter((section) => section.first <= last && first <= section.last);
    for (const section of overlapping) used.add(section);
    // Overloads in a row share one section, which runs from the start of one of them to the end of another.
    let [from, to] = [at, at];
    while (definitions[from - 1]?.name === name) from--;
    while (definitions[to + 1]?.name === name) to++;
    return !overlapping.some(
      (section) =>
        definitions.slice(from, at + 1).some((overload) => overload.first === section.first) &&
        definitions.slice(at, to + 1).some((overload) => overload.last === section.last),
    );
  });
  return { wrong, extra: outline.filter((section) => !used.has(section)) };
}
