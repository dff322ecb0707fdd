/** Finds where a statement ends, and where a bracket closes. */

import type { LanguageRules } from './language-rules.ts';
import type { SourceLines } from './source-lines.ts';

/** Line indexes of one statement. */
export interface Extent {
  last: number;
  /** The line that ends with the brace that opens its body, or -1. */
  brace: number;
}

/** How many times a file's lines may be read in all, so that deep nesting cannot take quadratic time. */
const MAX_PASSES = 24;
const SQL_ROUTINE = /\b(?:function|proc|procedure|trigger|package)\b/i;

const isTerminator = (character: string): boolean => character === ';' || character === '}';
const isOpener = (character: string): boolean => character === '{' || character === '(' || character === '[';
export const isCloser = (character: string): boolean => character === '}' || character === ')' || character === ']';

/** Finds where statements end. It goes by indentation, since one misread line would upset a count of braces. */
export class Extents {
  private readonly lines: SourceLines;
  private readonly language: LanguageRules;
  private stepsLeft: number;

  constructor(lines: SourceLines, language: LanguageRules) {
    this.lines = lines;
    this.language = language;
    this.stepsLeft = MAX_PASSES * lines.count;
  }

  /** The statement that starts at `start` and ends no later than `limit`. */
  of(start: number, limit: number): Extent {
    if (this.lines.isDirective(start)) {
      let last = start;
      while (last < limit && this.lines.isContinued(last + 1)) last++;
      return { last, brace: -1 };
    }
    return this.language.blocks === 'sql' ? this.sqlStatement(start, limit) : this.statement(start, limit);
  }

  private statement(start: number, limit: number): Extent {
    const { lines } = this;
    const { blocks, startsBlock } = this.language;
    const isBlock = startsBlock?.test(lines.code(start)) ?? true;
    const closes = isBlock ? this.language.closes : undefined;
    const continues = isBlock ? this.language.continues : undefined;
    const usesBraces = blocks === undefined;
    const base = lines.indent(start);
    const ending = lines.lastCharacter(start);
    if (usesBraces && ending === ';') return { last: start, brace: -1 };
    let brace = usesBraces && ending === '{' ? start : -1;
    let inHeader = usesBraces && brace === -1;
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
      if (indent <= base) {
        const first = lines.firstCharacter(index);
        if (indent === base && (isCloser(first) || closes?.test(lines.code(index)))) {
          const end = lines.lastCharacter(index);
          // `) {`, `} else {` and `): Result` close only a part of the statement.
          const isFinal = end === ';' || (first !== ')' && !isOpener(end) && end !== ':' && end !== '>');
          const closesParent = first === '}' && inHeader && isTerminator(lines.lastCharacter(last));
          if (closesParent) break;
          if (isFinal) return { last: index, brace };
        } else if (brace !== -1) {
          return { last: this.closingBrace(index, limit, base) ?? last, brace };
        } else {
          const above = lines.lastCharacter(last);
          if (usesBraces && first === '{' && indent === base && above !== '}') {
            if (isTerminator(lines.lastCharacter(index))) return { last: index, brace };
          } else {
            const isAssigning = above === '=' && lines.code(last).endsWith(' =');
            const isUnfinished = above === '\\' || isAssigning || (inHeader && above === ',' && last > start);
            const isHeredoc = first === '<' && lines.startsWith(index, '<<');
            if (!isUnfinished && !isHeredoc && (indent < base || !continues?.test(lines.code(index)))) break;
          }
        }
      }
      last = index;
      if (inHeader) {
        const end = lines.lastCharacter(index);
        if (end === '{' || (indent === base && end !== '}' && lines.firstCharacter(index) === '{')) brace = index;
        inHeader = brace === -1;
      }
    }
    return { last, brace };
  }

  /** The end of a body in which some lines, such as labels, are indented no further than its header. */
  private closingBrace(from: number, limit: number, base: number): number | undefined {
    const { lines } = this;
    let depth = 1;
    for (let index = from; index <= limit && this.stepsLeft-- > 0; index++) {
      const indent = lines.indent(index);
      if (indent < 0 || indent > base) continue;
      const opens = lines.lastCharacter(index) === '{';
      if (lines.firstCharacter(index) === '}' && --depth === 0 && !opens) return indent >= base - 1 ? index : undefined;
      if (opens) depth++;
    }
    return undefined;
  }

  /** Runs to a semicolon, or in a routine to its outermost END, and never past a batch separator or the next CREATE. */
  private sqlStatement(start: number, limit: number): Extent {
    const { lines } = this;
    const base = lines.indent(start);
    const isRoutine = SQL_ROUTINE.test(lines.code(start));
    let inBody = false;
    let last = start;
    for (let index = start; index <= limit; index++) {
      if (lines.isBlank(index) || lines.isComment(index)) continue;
      const code = lines.code(index);
      const isOuter = lines.indent(index) >= 0 && lines.indent(index) <= base;
      if (index > start && isOuter && /^(?:go$|\/$|delimiter\b|create\b(?! +temp))/i.test(code)) break;
      last = index;
      if (lines.isContinued(index) || (isOuter && /^end\b(?! +(?:if|loop|case|while))/i.test(code))) inBody = false;
      else if (isRoutine && /\b(?:begin|declare|is|as)$|^declare\b/i.test(code)) inBody = true;
      if (!inBody && lines.lastCharacter(index) === ';') break;
    }
    return { last, brace: -1 };
  }
}

/** Follows one pair of brackets through one line after another, ignoring what is quoted or in parentheses. */
export class BracketMatcher {
  private readonly opener: string;
  private readonly closer: string;
  private depth = 1;
  private parentheses = 0;

  constructor(opener: string) {
    this.opener = opener;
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
