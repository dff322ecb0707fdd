/** Builds the text that every reader returns: its lines, its outline, and the count of what was left out. */

import type { LeftOut, LeftOutKind } from '../../text/left-out.ts';
import type { Section } from '../../text/section.ts';
import { type DocumentText, type Limits, type ReadOptions, tooCostly, Unreadable } from './extraction.ts';

export const CELL_SEPARATOR = ' | ';

const BREAKS = /[\t-\r\x85\u2028\u2029]+/g;
// Controls, soft hyphens, zero-width spaces and lone surrogates would split a word unseen.
const INVISIBLE = /[\p{Cc}\p{Cs}\xad\u200b\ufeff]/gu;

/** Either of those, or half of a pair. Few texts have any, and this test is much quicker than the replacing. */
const MAY_BE_UNPRINTABLE = /[^ -~\xa0-\xac\xae-\u200a\u200c-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\uffff]/;

function printable(text: string): string {
  return MAY_BE_UNPRINTABLE.test(text) ? text.replace(BREAKS, ' ').replace(INVISIBLE, '') : text;
}

export function oneLine(text: string): string {
  return printable(text).trim();
}

/** A row as a line, which does not end in empty cells. */
export function joinCells(cells: string[]): string {
  return cells.slice(0, cells.findLastIndex(Boolean) + 1).join(CELL_SEPARATOR);
}

/** Something attached to a line that is not part of its text: a thing that is only counted, or a comment. */
export type Aside = { kind: 'left-out'; leftOut: LeftOutKind } | { kind: 'comment'; comment: string };

export interface Table {
  rows: { cells: string[]; asides?: Aside[]; nested?: NestedTable[] }[];
  /** The index of the row that names the columns, or -1. */
  header: number;
}

/** A table within a cell. The cell has its name, and its rows follow on lines of their own. */
export interface NestedTable extends Table {
  name: string;
}

/** Collects a document's lines and keeps its outline in step with them. */
export class TextBuilder {
  readonly #lines: string[] = [];
  readonly #sections: Section[] = [];
  readonly #open: { level: number; section: Section }[] = [];
  readonly #leftOut = new Map<string, LeftOut>();
  /** Comments are held until their section ends. One between a label and its value would stop masking from pairing them. */
  readonly #comments: string[] = [];
  readonly #maxCharacters: number;
  readonly showsComments: boolean;
  #characters = 0;

  constructor(limits: Limits, options: ReadOptions = {}) {
    this.showsComments = options.comments === true;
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

  /** Counts something that the text does not show, at the latest line. */
  leaveOut(kind: LeftOutKind): void {
    const line = Math.max(this.lineCount, 1);
    const entry = this.#leftOut.get(line + kind) ?? { line, kind, count: 0 };
    entry.count++;
    this.#leftOut.set(line + kind, entry);
  }

  /** Notes what belongs to the latest line. */
  aside(aside: Aside): void {
    if (aside.kind === 'left-out') this.leaveOut(aside.leftOut);
    else if (!this.showsComments) this.leaveOut('comment');
    else if (oneLine(aside.comment)) {
      this.#comments.push(`Comment on line ${Math.max(this.lineCount, 1)}: ${aside.comment}`);
    }
  }

  /** Adds a line that opens a section, which runs to the next heading of the same or a lower level. */
  heading(text: string, level = 1, name = text): void {
    this.#endSections(level);
    this.line(oneLine(text));
    const line = this.lineCount;
    const section: Section = { kind: 'heading', name: oneLine(name), first: line, line, last: line };
    this.#sections.push(section);
    this.#open.push({ level, section });
  }

  table({ rows, header }: Table, indent = ''): void {
    let headerLine: number | undefined;
    for (const [index, row] of rows.entries()) {
      const line = joinCells(row.cells.map(oneLine));
      if (line) this.line(indent + line);
      if (index === header) headerLine = this.lineCount;
      for (const aside of row.asides ?? []) this.aside(aside);
      for (const nested of row.nested ?? []) {
        this.line(`${indent}  ${nested.name}:`);
        this.table(nested, `${indent}  `);
      }
    }
    if (headerLine) this.markTable(headerLine);
  }

  /** Marks the lines from `header` to the latest as a table, if there are any under it. */
  markTable(header: number): void {
    if (header < this.lineCount) {
      // It goes before the tables that are nested in it.
      const at = this.#sections.findLastIndex(({ first }) => first <= header) + 1;
      this.#sections.splice(at, 0, { kind: 'table', name: '', first: header, line: header, last: this.lineCount });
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
    this.#endSections(0);
    const text = this.lineCount ? `${this.#lines.join('\n')}\n` : '';
    return { kind: 'text', text, sections: this.#sections, leftOut: [...this.#leftOut.values()] };
  }

  #endSections(level: number): void {
    for (const comment of this.#comments.splice(0)) this.line(comment);
    for (let top = this.#open.at(-1); top && top.level >= level; top = this.#open.at(-1)) {
      top.section.last = this.lineCount;
      this.#open.pop();
    }
  }
}
