/** How the text of an HTML page, as a reader sees it, stands to the lines of its file. */
import type { LineRange } from './lines.ts';
import { type NestedSection, nest, type Section } from './section.ts';

export interface Page {
  /** In lines of the text, so sections that share a line of the file stay apart. */
  outline: Section[];
  /**
   * For each line of the text: the line of the file on which it starts, and then, wherever it goes on to a later
   * one, the column in the text and that line.
   */
  origins: number[][];
  /** For each line of the text: how many of its characters are in links. */
  linked: number[];
}

/** The line of the file that has the text at this line and column. */
export function fileLineOf({ origins }: Pick<Page, 'origins'>, line: number, column = 0): number {
  const origin = origins[line - 1];
  let at = 0;
  while (at + 1 < origin.length && origin[at + 1] <= column) at += 2;
  return origin[at];
}

/** The lines of the file that have these lines of the text. */
export function fileRangeOf(page: Pick<Page, 'origins'>, { first, last }: LineRange): LineRange {
  return { first: fileLineOf(page, first), last: fileLineOf(page, last, Number.POSITIVE_INFINITY) };
}

/** The sections that can be asked for by name, in lines of the file. Those of a page may share a line. */
export function namedSections({ outline, page }: { outline: readonly Section[]; page?: Page }): NestedSection[] {
  if (!page) return nest(outline);
  return nest(page.outline).map(({ section, trail }) => ({
    section: { ...section, ...fileRangeOf(page, section), line: fileLineOf(page, section.line) },
    trail,
    inText: section,
  }));
}
