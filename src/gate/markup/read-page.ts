/** Reads an HTML file as a page: its text, its sections, and what masking must see of it. */

import { MAX_SECTIONS } from '../../limits.ts';
import { nestHeadings } from '../../outline/prose/heading-levels.ts';
import { lineFinder } from '../../text/lines.ts';
import { fileLineOf, type Page } from '../../text/page.ts';
import { outermost, type Section } from '../../text/section.ts';
import type { TextView } from '../secrets/rule-helpers.ts';
import { headingMark, LAST_HEADING_LEVEL, type PageLine } from './page-writer.ts';
import { type ParsedPage, parsePage } from './parse-page.ts';
import { type Piece, tracedView } from './traced-text.ts';

export interface PageContent {
  /** The text as a reader sees it. */
  reading: string;
  page: Page;
  /** The sections in lines of the file. */
  outline: Section[];
}

/** Masking knows a table's header by this line under it, as in Markdown. */
const HEADER_RULE = '--- | ---\n';

/** Masking asks about each state of the markup in turn. The last is the one that is served, and is parsed only once. */
export class PageReader {
  #last?: { markup: string; parsed?: ParsedPage };

  views(markup: string): TextView[] {
    const parsed = this.#parse(markup);
    const whole = parsed?.isPartial ? parsePage(markup, true) : undefined;
    return [parsed, whole].flatMap((each) => (each ? viewOf(each.lines) : []));
  }

  /** Undefined if the file is code, and no page of prose. */
  read(markup: string): PageContent | undefined {
    const parsed = this.#parse(markup);
    const bodyChars = parsed?.lines.reduce((sum, { text, level }) => sum + (level === 0 ? 0 : text.length), 0) ?? 0;
    if (!parsed || parsed.signs.isCode(bodyChars)) return undefined;
    const lines = withOneTitle(parsed.lines);
    const texts = lines.map(({ text }) => text.trimEnd());
    const { origins, lineCount } = locate(lines, markup);
    const page = { outline: outlineOf(lines, texts), origins, linked: lines.map(({ linked }) => linked) };
    return { reading: `${texts.join('\n')}\n`, page, outline: inFileLines(page, lineCount) };
  }

  #parse(markup: string): ParsedPage | undefined {
    if (this.#last?.markup !== markup) this.#last = { markup, parsed: parsePage(markup) };
    return this.#last.parsed;
  }
}

function viewOf(lines: readonly PageLine[]): TextView {
  const texts = lines.map(({ text, tableEnd }) => `${text}\n${tableEnd ? HEADER_RULE : ''}`);
  return tracedView(texts.join(''), () => {
    let end = 0;
    return lines.flatMap(({ pieces }, index): Piece[] => {
      const start = end;
      end += texts[index].length;
      return pieces.map((piece) => ({ ...piece, at: start + piece.at }));
    });
  });
}

const nameOf = ({ text, level }: PageLine): string => text.slice(headingMark(level).length);

/** The title stands in for a missing `h1`. Beside one it is a plain line, unless it only repeats it. */
function withOneTitle(lines: PageLine[]): PageLine[] {
  const [title, ...body] = lines;
  const heading = lines.find(({ level }) => level === 1);
  if (title.level !== 0 || !heading) return lines;
  return title.text.includes(nameOf(heading)) || heading.text.includes(title.text)
    ? body
    : [{ ...title, level: undefined }, ...body];
}

function outlineOf(lines: readonly PageLine[], texts: string[]): Section[] {
  const headings = lines.flatMap((line, at) =>
    line.level === undefined ? [] : { level: line.level, name: nameOf(line), line: at + 1 },
  );
  const tables = lines.flatMap(({ tableEnd }, at): Section | [] =>
    tableEnd ? { kind: 'table', name: '', first: at + 1, line: at + 1, last: lines.indexOf(tableEnd, at) + 1 } : [],
  );
  const named = nestHeadings(headings, texts).map((section) => {
    const { level = 0, listEnd } = lines[section.line - 1];
    if (level > LAST_HEADING_LEVEL) section.kind = 'key';
    return listEnd
      ? { ...section, last: Math.min(section.last, lines.indexOf(listEnd, section.line - 1) + 1) }
      : section;
  });
  return outermost(
    [...named, ...tables].sort((a, b) => a.first - b.first),
    MAX_SECTIONS,
  );
}

function locate(lines: readonly PageLine[], markup: string): { origins: Page['origins']; lineCount: number } {
  const lineAt = lineFinder(markup);
  let line = 1;
  const origins = lines.map(({ pieces }) => {
    const origin: number[] = [];
    for (const { at, start, isRepeated } of pieces) {
      if (isRepeated) continue;
      line = lineAt(start);
      if (origin.length === 0) origin.push(line);
      else if (line > origin[origin.length - 1]) origin.push(at, line);
    }
    return origin.length > 0 ? origin : [line];
  });
  return { origins, lineCount: lineAt(markup.length - 1) };
}

/**
 * The outline by which lines of the file are titled. A section that has no line to itself is left out, since its name
 * would be put to its neighbours' text.
 */
function inFileLines(page: Page, lineCount: number): Section[] {
  const startOf = (line: number): number => (line > page.origins.length ? lineCount + 1 : fileLineOf(page, line));
  const sections = page.outline.filter(({ kind }) => kind !== 'table');
  return sections.flatMap((section, at) => {
    const first = startOf(section.first);
    const last = startOf(section.last + 1) - 1;
    const before = sections[at - 1];
    const sharesItsLine = before && before.last < section.first && startOf(before.first) === first;
    const isLastOfMany = sharesItsLine && startOf(section.last) === first;
    return last < first || isLastOfMany ? [] : { ...section, first, line: first, last };
  });
}
