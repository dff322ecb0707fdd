/** Outlines source code by trying a language's line rules on each statement. */

import type { Section } from '../../text/section.ts';
import { MAX_EXAMINED, MAX_NAME_LENGTH, tidyName } from '../section-names.ts';
import { BracketMatcher, type Extent, Extents, isCloser } from './extents.ts';
import type { LineRule, OutlineRules, RuleScope } from './language-rules.ts';
import { SourceLines } from './source-lines.ts';

const MAX_NESTING = 12;
const MAX_HEADER_LINES = 4;
const MACRO = /^#\s*define\s+(\w+)/;

function nameFrom(match: (string | undefined)[]): string {
  let name = '';
  for (let group = 1; group < match.length; group++) {
    const part = match[group];
    if (part) name = name === '' ? part : `${name}.${part}`;
  }
  return name.length > MAX_NAME_LENGTH || name.includes(' ') ? tidyName(name) : name;
}

/** Walks the statements of a file and of its classes and modules. Other bodies are skipped, so locals are left out. */
class DefinitionReader {
  private readonly sections: Section[] = [];
  private readonly lines: SourceLines;
  private readonly extents: Extents;
  /** The index of the line being read. */
  private index = 0;
  /** Where the comments and attributes just above that line start, or -1. */
  private lead = -1;
  /** Whether the lead has an attribute, which holds on to its definition across blank lines and directives. */
  private hasAttribute = false;
  /** The keyword of a declaration whose list of names goes on in the next statement. */
  private listKeyword = '';
  /** The definition just before that line, which another clause or overload may extend. */
  private previous: Section | undefined;

  constructor(
    text: string,
    private readonly language: OutlineRules,
  ) {
    this.lines = new SourceLines(text, language.syntax);
    this.extents = new Extents(this.lines, language);
  }

  read(): Section[] {
    this.readScope('top', this.lines.count - 1, 0);
    return this.sections;
  }

  private readScope(scope: RuleScope, limit: number, nesting: number): void {
    const { lines } = this;
    for (; this.index <= limit; this.index++) {
      if (lines.indent(this.index) >= 0) this.readStatement(scope, limit, nesting);
      else if (lines.isDirective(this.index)) this.readDirective(limit);
      else if (lines.isBlank(this.index)) this.readBlank();
      else if (lines.isComment(this.index)) this.extendLead();
    }
  }

  /** A `/**` comment still documents what follows it after one blank line, unless it is at the top of the file. */
  private readBlank(): void {
    const { lines, lead, index } = this;
    if (this.hasAttribute) return;
    const keepsLead = lead > 2 && lines.isComment(index - 1) && lines.indent(index + 1) >= 0;
    if (!keepsLead || !lines.startsWith(lead, '/**\n')) this.lead = -1;
  }

  private extendLead(): void {
    if (this.lead === -1) this.lead = this.index;
  }

  private readDirective(limit: number): void {
    const { lines, index } = this;
    const code = lines.code(index);
    const macro = MACRO.exec(code);
    const { last } = this.extents.find(index, limit);
    const isIncludeGuard = macro?.[0] === code && index > 0 && lines.code(index - 1).startsWith('#if');
    if (this.hasAttribute && !macro) {
      this.index = last;
      return;
    }
    this.previous = undefined;
    if (macro && !isIncludeGuard) this.define(nameFrom(macro), index, last);
    this.dropLead();
    this.index = last;
  }

  private readStatement(scope: RuleScope, limit: number, nesting: number): void {
    const { lines } = this;
    let code = this.codeAfterAttributes(limit);
    // A brace alone opens the body of a wrapper on the line above, except in a class, where it opens an initializer.
    if (code === '' || (code === '{' && scope !== 'member')) return;
    const start = this.index;
    // A line that only closes what a wrapper opened.
    if (code.length <= 2 && isCloser(code[0])) {
      this.forget();
      return;
    }
    if (this.listKeyword) code = `${this.listKeyword} ${code}`;
    const keyword = scope === 'top' ? this.language.lists?.exec(code)?.[1] : undefined;
    let extent = keyword ? this.extents.find(start, limit, true) : undefined;
    const nextKeyword = keyword && extent && lines.lastCharacter(extent.last) === ',' ? keyword : '';
    this.listKeyword = '';
    let headerEnd = start;
    while (headerEnd - start < MAX_HEADER_LINES && this.isWrapped(code)) {
      extent ??= this.extents.find(start, limit);
      if (headerEnd === extent.last || lines.isDirective(headerEnd + 1)) break;
      code = `${code} ${lines.code(++headerEnd)}`.slice(0, MAX_EXAMINED);
    }

    const isBodiless = lines.lastCharacter(headerEnd) === ';' && !code.includes('{');
    for (const rule of this.language.rules) {
      if (rule.needsBody && isBodiless) continue;
      const match = rule.in === undefined || rule.in === scope ? rule.pattern.exec(code) : null;
      if (!match) continue;
      if (rule.role === 'wrapper') {
        this.forget();
        return;
      }
      if (rule.role === 'prefix') {
        this.extendLead();
        return;
      }
      extent ??= this.extents.find(start, limit);
      if (rule.needsBody && !this.hasBody(start, extent)) continue;
      if (rule.lastLine && !rule.lastLine.test(lines.code(extent.last))) continue;
      if (rule.role === 'annotation') this.extendLead();
      else this.readDefinition(rule, nameFrom(match), headerEnd, extent, nesting);
      this.index = extent.last;
      this.listKeyword = nextKeyword;
      return;
    }
    this.forget();
    this.listKeyword = nextKeyword;
    if (!isCloser(lines.firstCharacter(start))) this.index = (extent ?? this.extents.find(start, limit)).last;
  }

  private isWrapped(header: string): boolean {
    // Most lines end like this, and the pattern is slow to find that they do not match.
    const end = header[header.length - 1];
    return end !== ';' && end !== '{' && end !== ')' && this.language.wraps?.test(header) === true;
  }

  private readDefinition(
    rule: LineRule,
    name: string,
    headerEnd: number,
    { last, brace }: Extent,
    nesting: number,
  ): void {
    const start = this.index;
    const closingName = rule.nameAtEnd?.exec(this.lines.code(last));
    if (closingName && closingName[1] !== name) this.define(nameFrom(closingName), last, last);
    if (name === '' || (rule.opens && this.language.blocks === undefined)) this.previous = undefined;
    if (name !== '') this.define(name, this.lineOfName(name, headerEnd), last);
    this.dropLead();
    if (rule.opens === undefined || nesting === MAX_NESTING) return;

    this.forget();
    this.index = (rule.opens === 'object' ? start : Math.max(headerEnd, brace)) + 1;
    const isClosed = this.language.blocks === undefined && isCloser(this.lines.firstCharacter(last));
    this.readScope(rule.opens, last - Number(isClosed), nesting + 1);
    this.forget();
  }

  /** Which line of a header, from the current one to `headerEnd`, holds a name. */
  private lineOfName(name: string, headerEnd: number): number {
    for (let line = this.index; line < headerEnd; line++) {
      const words: string[] = this.lines.code(line).split(/[^\p{L}\p{N}_$]+/u);
      if (words.includes(name.slice(name.lastIndexOf('.') + 1))) return line;
    }
    return headerEnd;
  }

  private define(name: string, line: number, last: number): void {
    if (this.previous?.name === name && this.previous.last <= this.index) {
      this.previous.last = last + 1;
      return;
    }
    const first = this.lead === -1 ? this.index : this.lead;
    this.previous = { kind: 'symbol', name, first: first + 1, line: line + 1, last: last + 1 };
    this.sections.push(this.previous);
  }

  private dropLead(): void {
    this.lead = -1;
    this.hasAttribute = false;
  }

  private forget(): void {
    this.dropLead();
    this.previous = undefined;
  }

  private hasBody(start: number, { last, brace }: Extent): boolean {
    if (brace !== -1 || this.lines.lastCharacter(last) === '}') return true;
    return /\}[\w\s*]*[;,]$/.test(this.lines.code(last)) && (last > start || this.lines.code(start).includes('{'));
  }

  /** Moves past the attributes that start the current line, however many lines they take, and returns what follows. */
  private codeAfterAttributes(limit: number): string {
    const { lines } = this;
    const { attribute } = this.language;
    const base = lines.indent(this.index);
    let code = lines.code(this.index);
    for (let head = attribute?.exec(code)?.[0]; head; head = attribute?.exec(code)?.[0]) {
      this.extendLead();
      this.hasAttribute = true;
      let end = head.length;
      if ('([<'.includes(head[end - 1])) {
        const brackets = new BracketMatcher(head[end - 1]);
        for (end = brackets.end(code, end); end === -1; end = brackets.end(code, 0)) {
          const next = this.index + 1;
          if (next > limit) return '';
          const isOutside = lines.indent(next) >= 0 && lines.indent(next) <= base;
          if (isOutside && !')]}>'.includes(lines.firstCharacter(next))) return '';
          code = lines.code(++this.index);
        }
      }
      code = code.slice(end).trimStart();
    }
    return lines.indent(this.index) < 0 ? '' : code;
  }
}

export function definitionsOutline(text: string, language: OutlineRules): Section[] {
  return new DefinitionReader(text, language).read();
}
