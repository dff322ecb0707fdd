/** Splits source code into lines, and tells code from comments and strings. */

import { doubled } from '../../collections.ts';
import { MAX_EXAMINED } from '../section-names.ts';
import type { LexicalSyntax, MultilineToken } from './lexical-syntax.ts';

// Stored in place of a line's indent when the line does not start with code.
const BLANK = -1;
const COMMENT = -2;
const CONTINUED = -3;
const DIRECTIVE = -4;

const TAB = 9;
const NEWLINE = 10;
const SPACE = 32;
const HASH = 35;
const SLASH = 47;
const BACKSLASH = 92;
const TAB_WIDTH = 8;
/** A longer line is minified code or data, and is taken to close all that it opens. */
const MAX_COUNTED = 2000;
const BEFORE_REGEX = /(?<=(?:[(,=:[!&|?{;~\n]|=>|return) {0,40})/y;
/** By character code: 1 for a bracket that opens, and -1 for one that closes. */
const BRACKETS = Int8Array.from({ length: 128 }, (_, unit) => {
  const character = String.fromCharCode(unit);
  return Number('([{'.includes(character)) - Number(')]}'.includes(character));
});

// Allocating these for each file is slow, so all instances share them and only the newest SourceLines is valid.
const sharedTable = new Int32Array(3 * 0x10000);
const sharedMarkStarts = new Uint8Array(128);

/**
 * Where each line's code starts and ends, and how far it is indented. Lines are indexed from 0. Only a line that holds
 * the mark of a comment or of a multi-line string is read character by character, which is what makes this fast.
 */
export class SourceLines {
  count = 0;
  private readonly marks: string[];
  private readonly markStarts = sharedMarkStarts.fill(0);
  /** Three numbers a line: indent, start and end. */
  private table = sharedTable;
  /** Each search for a closing text that fails reads to the end of the file, so only a few may. */
  private failuresLeft = 8;
  /** The end and kind of the last multi-line token found. */
  private multilineEnd = 0;
  private multilineIsComment = false;

  constructor(
    private readonly text: string,
    private readonly syntax: LexicalSyntax,
  ) {
    this.marks = [...syntax.lineComments, ...syntax.multiline.map(({ mark }) => mark)];
    for (const mark of this.marks) this.markStarts[mark.charCodeAt(0)] = 1;
    this.read();
  }

  /** Negative for a line that does not start with code. */
  indent(index: number): number {
    return this.table[3 * index];
  }

  isBlank(index: number): boolean {
    return this.indent(index) === BLANK;
  }

  isComment(index: number): boolean {
    return this.indent(index) === COMMENT;
  }

  /** Whether the line carries on a string or directive from the line above. */
  isContinued(index: number): boolean {
    return index < this.count && this.indent(index) === CONTINUED;
  }

  isDirective(index: number): boolean {
    return this.indent(index) === DIRECTIVE;
  }

  isClipped(index: number): boolean {
    return this.table[3 * index + 2] - this.table[3 * index + 1] > MAX_EXAMINED;
  }

  /** The line without its indent and trailing comment, cut to the length that patterns may examine. */
  code(index: number): string {
    const start = this.table[3 * index + 1];
    return this.text.slice(start, Math.min(this.table[3 * index + 2], start + MAX_EXAMINED));
  }

  startsWith(index: number, prefix: string): boolean {
    return this.text.startsWith(prefix, this.table[3 * index + 1]);
  }

  firstCharacter(index: number): string {
    return this.text[this.table[3 * index + 1]];
  }

  lastCharacter(index: number): string {
    const end = this.table[3 * index + 2];
    return end > this.table[3 * index + 1] ? this.text[end - 1] : '';
  }

  /** The brackets of a line that have no partner in it, outside strings and comments. */
  countBrackets(index: number): { closers: number; openers: number } {
    const { text } = this;
    const end = this.table[3 * index + 2];
    let closers = 0;
    let openers = 0;
    let position = this.table[3 * index + 1];
    if (end - position > MAX_COUNTED) return { closers, openers };
    while (position < end) {
      const unit = text.charCodeAt(position);
      const bracket = unit < 128 ? BRACKETS[unit] : 0;
      if (bracket === 1) openers++;
      else if (bracket === -1 && openers > 0) openers--;
      else if (bracket === -1) closers++;
      if (unit < 128 && this.markStarts[unit] === 1 && this.opensMultiline(position)) position = this.multilineEnd;
      else
        position = unit === SPACE || (unit > SLASH && unit !== BACKSLASH) ? position + 1 : this.tokenEnd(position, end);
    }
    return { closers, openers };
  }

  private read(): void {
    const { text, marks } = this;
    const markPositions = marks.map(() => -1);
    const hasSlashComments = marks[0] === '//';
    let nextMark = -1;
    let inDirective = false;
    for (let start = 0, lineEnd = 0; start < text.length; start = lineEnd + 1) {
      let indent = 0;
      let unit = 0;
      for (; start < text.length; start++) {
        unit = text.charCodeAt(start);
        if (unit === SPACE) indent++;
        else if (unit === TAB) indent += TAB_WIDTH - (indent % TAB_WIDTH);
        else break;
      }
      lineEnd = unit === NEWLINE ? start : text.indexOf('\n', start);
      if (lineEnd === -1) lineEnd = text.length;

      if (start < this.multilineEnd) {
        indent = this.multilineIsComment ? COMMENT : CONTINUED;
        start = Math.min(this.multilineEnd, lineEnd);
      } else if (start === lineEnd) indent = BLANK;
      else if (inDirective) indent = CONTINUED;
      else if (unit === HASH && this.syntax.directives) indent = DIRECTIVE;
      inDirective = (inDirective || indent === DIRECTIVE) && text.charCodeAt(lineEnd - 1) === BACKSLASH;

      if (indent >= 0 && hasSlashComments && unit === SLASH && text.charCodeAt(start + 1) === SLASH) {
        this.add(COMMENT, start, start);
        continue;
      }
      if (nextMark < start) {
        nextMark = text.length;
        for (let which = 0; which < marks.length; which++) {
          if (markPositions[which] < start) {
            const found = text.indexOf(marks[which], start);
            markPositions[which] = found === -1 ? text.length : found;
          }
          nextMark = Math.min(nextMark, markPositions[which]);
        }
      }
      let end = nextMark < lineEnd ? this.codeEnd(start, lineEnd) : lineEnd;
      while (end > start && text.charCodeAt(end - 1) <= SPACE) end--;
      this.add(end === start && indent >= 0 ? COMMENT : indent, start, end);
    }
  }

  private add(indent: number, start: number, end: number): void {
    const offset = 3 * this.count++;
    if (offset === this.table.length) this.table = doubled(this.table);
    this.table[offset] = indent;
    this.table[offset + 1] = start;
    this.table[offset + 2] = end;
  }

  /** Where a line's code ends. Notes any comment or string that runs on past the line. */
  private codeEnd(start: number, lineEnd: number): number {
    const { text, syntax } = this;
    let end = start;
    for (let position = start; position < lineEnd; ) {
      const unit = text.charCodeAt(position);
      if (unit <= SPACE) {
        position++;
        continue;
      }
      if (unit < 128 && this.markStarts[unit] === 1) {
        if (this.opensMultiline(position)) {
          position = this.multilineEnd;
          if (!this.multilineIsComment) end = Math.min(position, lineEnd);
          continue;
        }
        // `$#` and `${#list}` are not comments.
        const isGlued = unit === HASH && position > start && text.charCodeAt(position - 1) > SPACE;
        if (!isGlued) for (const mark of syntax.lineComments) if (text.startsWith(mark, position)) return end;
      }
      position = unit > SLASH && unit !== BACKSLASH ? position + 1 : this.tokenEnd(position, lineEnd);
      end = Math.min(position, lineEnd);
    }
    return end;
  }

  /** Steps over an escape, a character literal, a one-line string or a regular expression; else one character. */
  private tokenEnd(start: number, lineEnd: number): number {
    const { text, syntax } = this;
    const opener = text[start];
    if (opener === '\\') return start + 2;
    if (opener === '/' && syntax.regexLiterals) {
      BEFORE_REGEX.lastIndex = start;
      if (!BEFORE_REGEX.test(text)) return start + 1;
    } else if (opener !== '"' && opener !== "'") return start + 1;
    else if (!syntax.quotes.includes(opener)) return start + (text[start + 2] === opener ? 3 : 1);

    let inClass = false;
    for (let position = start + 1; position < lineEnd; position++) {
      const character = text[position];
      if (character === '\\') position++;
      else if (character === opener && !inClass) return position + 1;
      else if (opener === '/' && (character === '[' || character === ']')) inClass = character === '[';
    }
    return lineEnd;
  }

  private opensMultiline(position: number): boolean {
    for (const token of this.syntax.multiline) {
      if (
        this.failuresLeft === 0 ||
        token.mark[0] !== this.text[position] ||
        !this.text.startsWith(token.mark, position)
      )
        continue;
      let opening = token.mark;
      let close = token.close;
      if (token.open) {
        token.open.lastIndex = position;
        const match = token.open.exec(this.text);
        if (!match) continue;
        opening = match[0];
        close = close.replace('$1', match[1]);
      }
      const end = this.closeEnd(token, close, position + opening.length);
      if (end === -1) {
        this.failuresLeft--;
        return false;
      }
      this.multilineEnd = end;
      this.multilineIsComment = token.isComment === true;
      return true;
    }
    return false;
  }

  private closeEnd(token: MultilineToken, close: string, from: number): number {
    const { text } = this;
    if (token.isHeredoc) {
      const terminator = new RegExp(`\\n[ \\t]*${close}\\b`, 'g');
      terminator.lastIndex = from;
      return terminator.test(text) ? terminator.lastIndex : -1;
    }
    for (let found = text.indexOf(close, from); found !== -1; found = text.indexOf(close, found + 1)) {
      if (token.doubles && text[found + 1] === close) {
        found++;
        continue;
      }
      let backslashes = 0;
      while (token.escapes && text.charCodeAt(found - backslashes - 1) === BACKSLASH) backslashes++;
      if (backslashes % 2 === 0) return found + close.length;
    }
    return -1;
  }
}
