import type { Section } from '../text/section.ts';
import { type DocumentText, type Limits, tooCostly, Unreadable } from './extraction.ts';

export const CELL_SEPARATOR = ' | ';

const BREAKS = /[\t-\r\x85\u2028\u2029]+/g;
// Controls, soft hyphens, zero-width spaces and lone surrogates would split a word unseen.
const INVISIBLE = /[\p{Cc}\p{Cs}\xad\u200b\ufeff]/gu;

function printable(text: string): string {
  return text.replace(BREAKS, ' ').replace(INVISIBLE, '');
}

export function oneLine(text: string): string {
  return printable(text).trim();
}

/** A stretch of text in one style. */
export interface Run {
  text: string;
  struck: boolean;
}

/** Joins runs, with one pair of `~~` around each struck stretch of a line. */
export function joinRuns(runs: Run[]): string {
  let joined = '';
  let struck = '';
  const marked = () => struck.replace(/\S(?:.*\S)?/g, '~~$&~~');
  for (const run of runs) {
    if (run.struck) struck += run.text;
    else if (run.text) {
      joined += (struck && marked()) + run.text;
      struck = '';
    }
  }
  return joined + marked();
}

/** Collects a document's lines and keeps its outline in step with them. */
export class TextBuilder {
  readonly #lines: string[] = [];
  readonly #sections: Section[] = [];
  readonly #open: { level: number; section: Section }[] = [];
  readonly #maxCharacters: number;
  #characters = 0;

  constructor(limits: Limits) {
    this.#maxCharacters = limits.textCharacters;
  }

  get lineCount(): number {
    return this.#lines.length;
  }

  /** Adds exactly one line, keeping its indentation. */
  line(text: string): void {
    this.#characters += text.length + 1;
    if (this.#characters > this.#maxCharacters) {
      throw new Unreadable(tooCostly(`holds more than ${this.#maxCharacters.toLocaleString('en')} characters`));
    }
    this.#lines.push(printable(text).trimEnd());
  }

  /** Adds each line of a paragraph that is not blank. */
  paragraph(text: string): void {
    for (const line of text.split('\n')) if (oneLine(line)) this.line(line);
  }

  /** Adds a line that opens a section, which runs to the next heading of the same or a lower level. */
  heading(text: string, level = 1, name = text): void {
    this.#closeHeadings(level);
    this.line(oneLine(text));
    const line = this.lineCount;
    const section: Section = { kind: 'heading', name: oneLine(name), first: line, line, last: line };
    this.#sections.push(section);
    this.#open.push({ level, section });
  }

  /** Adds rows of cells, the first of which is the header. */
  table(rows: string[][]): void {
    const filled = rows.map((row) => row.map(oneLine)).filter((row) => row.some(Boolean));
    const first = this.lineCount + 1;
    for (const row of filled) this.line(row.slice(0, row.findLastIndex(Boolean) + 1).join(CELL_SEPARATOR));
    // Above the header there may be a title, in one cell as wide as the table.
    const header = filled.findIndex((row) => row.length > 1);
    if (header >= 0) this.markTable(first + header);
  }

  /** Marks the lines from `header` to the latest as a table, if there are any under it. */
  markTable(header: number): void {
    if (header < this.lineCount) {
      this.#sections.push({ kind: 'table', name: '', first: header, line: header, last: this.lineCount });
    }
  }

  /** Adds lines that have an outline of their own, numbered from 1. */
  embed(lines: string[], sections: Section[]): void {
    const offset = this.lineCount;
    for (const line of lines) this.line(line);
    for (const { kind, name, first, line, last } of sections) {
      this.#sections.push({ kind, name, first: first + offset, line: line + offset, last: last + offset });
    }
  }

  finish(): DocumentText {
    this.#closeHeadings(0);
    return { text: this.lineCount ? `${this.#lines.join('\n')}\n` : '', sections: this.#sections };
  }

  #closeHeadings(level: number): void {
    for (let top = this.#open.at(-1); top && top.level >= level; top = this.#open.at(-1)) {
      top.section.last = this.lineCount;
      this.#open.pop();
    }
  }
}
