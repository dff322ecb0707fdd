/** Finds where a statement ends, and where a bracket closes. */

import type { OutlineRules } from './language-rules.ts';
import type { SourceLines } from './source-lines.ts';
import { sqlStatementEnd } from './sql.ts';

/** Line indexes of one statement. */
export interface Extent {
  last: number;
  /** The line that ends with the brace that opens its body, or -1. */
  brace: number;
}

/** How many times a file's lines may be read in all, so that deep nesting cannot take quadratic time. */
const MAX_PASSES = 24;
/** A count of brackets that never balances reads to the end of the scope, so only a few may. */
const MAX_FAILED_COUNTS = 8;
const CLOSERS: Record<string, string | undefined> = { '{': '}', '(': ')', '[': ']' };
/** What may carry a statement on after a closing brace. Any other word starts the next statement. */
const AFTER_BRACE = /^(?:[^\p{L}_$@#~[*]|(?:else|catch|finally|as|by|and|or|satisfies|[gs]et(?= ?\())\b)/u;

export const isCloser = (character: string): boolean => character === '}' || character === ')' || character === ']';

/**
 * Finds where statements end. A block that is indented as usual ends where its indentation does, which is quick to find
 * and which a misread string cannot upset. Brackets are counted only in other blocks, and in headers.
 */
export class Extents {
  private stepsLeft: number;
  private failedCounts = 0;

  constructor(
    private readonly lines: SourceLines,
    private readonly language: OutlineRules,
  ) {
    this.stepsLeft = MAX_PASSES * lines.count;
  }

  /** The statement that starts at `start` and ends no later than `limit`. An item of a list ends at its comma. */
  find(start: number, limit: number, endsAtComma = false): Extent {
    if (this.lines.isDirective(start)) {
      let last = start;
      while (last < limit && this.lines.isContinued(last + 1)) last++;
      return { last, brace: -1 };
    }
    const { blocks } = this.language;
    if (blocks === undefined) return this.bracedStatement(start, limit, endsAtComma);
    return {
      last: blocks === 'sql' ? sqlStatementEnd(this.lines, start, limit) : this.indentedEnd(start, limit),
      brace: -1,
    };
  }

  /** The last line of a statement that takes in the lines indented under it. */
  private indentedEnd(start: number, limit: number): number {
    const { lines } = this;
    const isBlock = this.language.startsBlock?.test(lines.code(start)) ?? true;
    const closes = isBlock ? this.language.closes : undefined;
    const base = lines.indent(start);
    let last = start;
    let afterDirective = false;
    for (let index = start + 1; index <= limit && this.stepsLeft-- > 0; index++) {
      const indent = lines.indent(index);
      if (indent < 0) {
        if (!lines.isContinued(index)) afterDirective = lines.isDirective(index);
        else if (!afterDirective) last = index;
        continue;
      }
      afterDirective = false;
      const first = lines.firstCharacter(index);
      if (indent === base && (isCloser(first) || closes?.test(lines.code(index)))) {
        const end = lines.lastCharacter(index);
        // `):`, `} else {` and `] => ` close only a part of the statement.
        if (end === ';' || (first !== ')' && !CLOSERS[end] && end !== ':' && end !== '>')) return index;
      } else if (indent <= base && !this.carriesOn(start, last, index)) break;
      last = index;
    }
    return last;
  }

  /** Whether the line `next` belongs to a statement although it is indented no further than the statement's start. */
  private carriesOn(start: number, last: number, next: number): boolean {
    const { lines } = this;
    const { startsBlock, continues } = this.language;
    const above = lines.lastCharacter(last);
    if (above === '\\' || ((above === '=' || above === '>') && / =>?$/.test(lines.code(last)))) return true;
    if (lines.startsWith(next, '<<')) return true;
    if (lines.indent(next) < lines.indent(start) || !continues?.test(lines.code(next))) return false;
    return startsBlock?.test(lines.code(start)) ?? true;
  }

  private bracedStatement(start: number, limit: number, endsAtComma: boolean): Extent {
    const { lines } = this;
    let brace = -1;
    /** How many lists of type arguments are open. Their commas end nothing. */
    let angles = 0;
    for (let last = start; ; ) {
      // A line that ends inside a string has no last token.
      const end = lines.isContinued(last + 1) ? '' : lines.lastCharacter(last);
      const isWhole = end === ';' && !lines.code(last).includes('{');
      const isOpen = CLOSERS[end] !== undefined || (!isWhole && lines.countBrackets(last).openers > 0);
      if (lines.firstCharacter(last) === '>') angles--;
      if (end === '<') angles++;
      if (!isOpen && endsAtComma && end === ',' && angles <= 0) return { last, brace };
      if (isOpen && (end === '{' || lines.firstCharacter(last) === '{')) brace = last;
      const next = isOpen
        ? (this.closerByIndent(start, last, limit) ?? this.closerByCount(last, limit))
        : this.nextLine(start, last, limit);
      if (next === undefined) return { last: isOpen ? Math.max(last, this.indentedEnd(start, limit)) : last, brace };
      last = next;
    }
  }

  /** The line that carries a statement on after the line `last`, at whose end no bracket is open. */
  private nextLine(start: number, last: number, limit: number): number | undefined {
    const { lines } = this;
    if (last < limit && lines.isContinued(last + 1)) return last + 1;
    const above = lines.lastCharacter(last);
    // Old C declares a function's parameters between its header and its body.
    const isLongHeader = last > start && this.language.syntax.directives;
    const isParameter = isLongHeader && lines.lastCharacter(start) === ')';
    if (above === ';' && !isParameter) return undefined;
    const next = this.nextCode(last, limit);
    if (next === undefined || isCloser(lines.firstCharacter(next))) return undefined;
    const isDeeper = lines.indent(next) > lines.indent(start);
    if (lines.firstCharacter(next) === '{') {
      const isBlockEnd = above === '}' && lines.indent(last) <= lines.indent(start);
      return isBlockEnd && !isDeeper ? undefined : next;
    }
    if (isDeeper && (above !== '}' || AFTER_BRACE.test(lines.code(next)))) return next;
    return (isLongHeader && above === ',') || this.carriesOn(start, last, next) ? next : undefined;
  }

  private nextCode(after: number, limit: number): number | undefined {
    for (let index = after + 1; index <= limit && this.stepsLeft-- > 0; index++) {
      if (this.lines.indent(index) >= 0) return index;
    }
    return undefined;
  }

  /** The line that closes the bracket at the end of the line `opening`, if the indentation leaves no doubt. */
  private closerByIndent(start: number, opening: number, limit: number): number | undefined {
    const { lines } = this;
    const closer = CLOSERS[lines.lastCharacter(opening)];
    if (closer === undefined || lines.isContinued(opening + 1)) return undefined;
    const base = lines.indent(start);
    for (let index = opening + 1; index <= limit && this.stepsLeft-- > 0; index++) {
      const indent = lines.indent(index);
      if (indent < 0 || indent > base) continue;
      // Labels, such as `public:` and `retry:`, stand at the margin.
      if (lines.lastCharacter(index) === ':' && !isCloser(lines.firstCharacter(index))) continue;
      if (indent < base || lines.firstCharacter(index) !== closer) return undefined;
      if (CLOSERS[lines.lastCharacter(index)]) return index;
      const next = this.nextCode(index, limit);
      const endsHere = next === undefined || lines.indent(next) < base;
      return endsHere || (lines.indent(next) === base && lines.firstCharacter(next) !== '}') ? index : undefined;
    }
    return undefined;
  }

  /** The line that closes the brackets that the line `opening` leaves open, unless the count has gone wrong. */
  private closerByCount(opening: number, limit: number): number | undefined {
    const { lines } = this;
    if (this.failedCounts === MAX_FAILED_COUNTS) return undefined;
    let depth = Math.max(1, lines.countBrackets(opening).openers);
    // The branches of an `#if` often open the same bracket, so only the first is counted.
    let skippedIfs = 0;
    for (let index = opening + 1; index <= limit && this.stepsLeft-- > 0; index++) {
      if (lines.isDirective(index)) {
        const word = /^#\s*(if|el|endif)/.exec(lines.code(index))?.[1];
        if (word === (skippedIfs > 0 ? 'if' : 'el')) skippedIfs++;
        else if (word === 'endif' && skippedIfs > 0) skippedIfs--;
      }
      if (skippedIfs > 0) continue;
      const { closers, openers } = lines.countBrackets(index);
      if (closers >= depth) return index;
      depth += openers - closers;
    }
    this.failedCounts++;
    return undefined;
  }
}

/** Follows one pair of brackets through one line after another, ignoring what is quoted or in parentheses. */
export class BracketMatcher {
  private readonly closer: string;
  private depth = 1;
  private parentheses = 0;

  constructor(private readonly opener: string) {
    this.closer = ')]>'['([<'.indexOf(opener)];
  }

  /** The position after the closing bracket, or -1 if it is not in this line. */
  end(code: string, from: number): number {
    let quote = '';
    for (let position = from; position < code.length; position++) {
      const character = code[position];
      if (quote !== '') {
        if (character === '\\') position++;
        else if (character === quote) quote = '';
      } else if (character === '"' || character === "'") quote = character;
      else if (this.parentheses === 0 && character === this.opener) this.depth++;
      else if (this.parentheses === 0 && character === this.closer) {
        if (--this.depth === 0) return position + 1;
      } else if (character === '(') this.parentheses++;
      else if (character === ')') this.parentheses--;
    }
    return -1;
  }
}
