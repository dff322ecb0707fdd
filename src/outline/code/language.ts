import type { Format } from '../../text/file-types.ts';
import type { Syntax } from './syntax.ts';

/** Where a line stands: in a file or module, or directly inside a class or the like. */
export type Scope = 'top' | 'member';

export interface Rule {
  /** Tried on a line's code. The groups that took part, joined by dots, are the name; with none there is no section. */
  pattern: { exec(code: string): (string | undefined)[] | null };
  /** Default: both scopes. */
  in?: Scope;
  /** The scope of the body. Without one, the body is skipped. */
  opens?: Scope;
  /** Counts only with a body in braces, which tells a definition from a declaration or a call. */
  needsBody?: boolean;
  /** Tried on the statement's last line, for a name that follows the body. */
  nameAtEnd?: RegExp;
  /**
   * For lines that define nothing. `wrapper`: what it encloses stays in the current scope. `prefix`: the line belongs
   * to the next definition. `annotation`: the whole statement does.
   */
  role?: 'wrapper' | 'prefix' | 'annotation';
}

export interface Language {
  format: Format;
  syntax: Syntax;
  /** The first that fits a line wins. */
  rules: Rule[];
  /** The start of a decorator or attribute, with the bracket that opens its arguments, if it has any. */
  attribute?: RegExp;
  /** A line that leaves the name to the next one. */
  wraps?: RegExp;
  /** A line that carries a statement on although it is not indented further. */
  continues?: RegExp;
  /** A line that ends a block, in a language that does so with a keyword. */
  closes?: RegExp;
  /** If set, `continues` and `closes` apply only to statements that start like this. */
  startsBlock?: RegExp;
  /** How a statement's end is found. Default: by indentation, helped by braces. */
  blocks?: 'indentation' | 'sql';
}
