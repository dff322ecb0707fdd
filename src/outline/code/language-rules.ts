/** Defines how a language is described for outlines, and the shorthand in which its line rules are written. */

import type { Format } from '../../text/file-types.ts';
import type { LexicalSyntax } from './lexical-syntax.ts';

/** Where a line stands: in a file or module, directly inside a class or the like, or in an object that is a value. */
export type RuleScope = 'top' | 'member' | 'object';

export interface LineRule {
  /** Tried on a line's code. The groups that took part, joined by dots, are the name; with none there is no section. */
  pattern: { exec(code: string): (string | undefined)[] | null };
  /** Default: every scope. */
  in?: RuleScope;
  /** The scope of the body. Without one, the body is skipped. */
  opens?: RuleScope;
  /** Counts only with a body in braces, which tells a definition from a declaration or a call. */
  needsBody?: boolean;
  /** Counts only if the statement's last line matches. */
  lastLine?: RegExp;
  /** Tried on the statement's last line, for a name that follows the body. */
  nameAtEnd?: RegExp;
  /**
   * For lines that define nothing. `wrapper`: what it encloses stays in the current scope. `prefix`: the line belongs
   * to the next definition. `annotation`: the whole statement does.
   */
  role?: 'wrapper' | 'prefix' | 'annotation';
}

export interface OutlineRules {
  format: Format;
  syntax: LexicalSyntax;
  /** The first that fits a line wins. */
  rules: LineRule[];
  /** The start of a decorator or attribute, with the bracket that opens its arguments, if it has any. */
  attribute?: RegExp;
  /** The start of a header that is not whole yet. The statement's next line is joined to it. */
  wraps?: RegExp;
  /** The start of a declaration that may list several names. Its group is the keyword that they share. */
  lists?: RegExp;
  /** A line that carries a statement on although it is not indented further. */
  continues?: RegExp;
  /** A line that ends a block, in a language that does so with a keyword. */
  closes?: RegExp;
  /** If set, `continues` and `closes` apply only to statements that start like this. */
  startsBlock?: RegExp;
  /** How a statement's end is found. Default: by its brackets. */
  blocks?: 'indentation' | 'sql';
}

/** What may stand between `class` or `enum` and the name in C and C++: export macros and attributes. */
const SPECIFIERS = String.raw`(?:(?:(?:[A-Z][A-Z\d_]+|alignas|__\w+)(?:\([^{]*?\))?|\[\[[^\]]*\]\])\s+(?!final\b|[:{]))*`;

/** Anchors a pattern at the start of the code. `NAME` is an identifier, and `MODIFIERS` any run of the given words. */
function anchored(source: RegExp, modifiers = ''): RegExp {
  const expanded = source.source
    .replaceAll('SPECIFIERS', SPECIFIERS)
    .replaceAll('NAME', String.raw`[A-Za-z_$\u00c0-\u167f\u3005-\ud7ff][\w$\u00c0-\u167f\u3005-\ud7ff]*`)
    .replaceAll('MODIFIERS', String.raw`(?:(?:${modifiers.replaceAll(' ', '|')})\s+)*`);
  return new RegExp(`^(?:${expanded})`, source.flags);
}

type Options = Omit<LineRule, 'pattern'>;
type Row = [pattern: RegExp | LineRule['pattern'], options?: Options];

export function rules(modifiers: string, ...rows: Row[]): LineRule[] {
  // Every rule gets every field, since V8 reads objects of one shape faster.
  return rows.map(([pattern, { in: scope, opens, needsBody, lastLine, nameAtEnd, role } = {}]) => ({
    pattern: pattern instanceof RegExp ? anchored(pattern, modifiers) : pattern,
    in: scope,
    opens,
    needsBody,
    lastLine,
    nameAtEnd,
    role,
  }));
}

export const TOP: Options = { in: 'top' };
export const MEMBER: Options = { in: 'member' };
export const IN_OBJECT: Options = { in: 'object' };
export const CLASS: Options = { opens: 'member' };
export const MODULE: Options = { opens: 'top' };
export const WRAPPER: Options = { role: 'wrapper' };
export const AT_SIGN = /^@(?!interface\b)[\w.:]+\(?/;

/** Names a block such as `impl<T> Trait<T> for &a::Type<T>` without paths, references or type arguments. */
export const BLOCK_HEADER: LineRule['pattern'] = {
  exec(code) {
    const header = /^(?:unsafe )?(impl\b.*?|instance .*?)(?: where\b|\{|$)/.exec(code)?.[1];
    if (header === undefined) return null;
    let name = header.replaceAll('->', '').replace(/ .*=>/, '');
    for (let depth = 0; depth < 4; depth++) name = name.replace(/<[^<>]*>/g, '');
    name = name
      .replace(/<.*|\b\w+::|&(?:'\w+ )?(?:mut )?|\bdyn /g, '')
      .replaceAll('.', ' ')
      .trim();
    return [code, name.includes(' ') ? name : 'impl block'];
  },
};
