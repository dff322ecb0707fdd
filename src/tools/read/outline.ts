import type { FileInfo, Searcher } from '../../search/searcher.ts';
import { clipEnd } from '../../text/clip.ts';
import { definedName, nest, type Section } from '../../text/section.ts';
import { assertHasSections } from './sections.ts';

export const OUTLINE_SECTION = ':outline';

const SIGNATURE = { lines: 12, bytes: 240 };

/** A line for each section: its range, then its name or signature, indented by its depth. */
export function outlineLines(searcher: Searcher, file: FileInfo): string[] {
  const nested = nest(searcher.details(file).outline);
  assertHasSections(nested);
  const lines = searcher.read(file);
  return nested.map(({ section, trail }) => {
    const label = section.kind === 'symbol' ? signatureOf(section, lines) : section.name;
    return `${section.first}-${section.last}${'  '.repeat(trail.length)}${clipEnd(label, SIGNATURE.bytes)}`;
  });
}

/** The line with the name, and as many more as close its parentheses, without the body. */
function signatureOf(section: Section, lines: readonly string[]): string {
  let text = '';
  for (const line of lines.slice(section.line - 1, Math.min(section.last, section.line + SIGNATURE.lines - 1))) {
    text += ` ${line.trim().slice(0, SIGNATURE.bytes)}`;
    // In `const log = create({`, what follows is a value.
    if (text.split('(').length <= text.split(')').length || /=.*\{$/.test(text)) break;
  }
  const signature = text
    .replace(/\s+/g, ' ')
    .replace(/(?<=\() |,? (?=\))/g, '')
    .replace(/ ?(\{ ?\}?|[:;])$/, '')
    .trim();
  return signature.includes(definedName(section) ?? '') ? signature : `${section.name}: ${signature}`;
}
