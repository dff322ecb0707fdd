/** Tells from its text whether a variable is a constant, and what value is written for it. */
import { escapeRegExp } from '../text/escapes.ts';

export const CONSTANT_NAME = /^_?[A-Z][A-Z0-9_]+$/;

/** Kotlin's `val` counts only at the top of a file, since in a class its value may be a mere default. */
const CONSTANT_KEYWORD = /\b(const|static final|final static|static readonly)\b|^((private|internal) )?val /;
/** What a call gives may differ from run to run, as a logger, a store or a component's props do. */
const CALL = /^(new |await )?[\w$.]+\s*[(<]/;
/** It is there to be filled. */
const EMPTY_CONTAINER = /^(\[\s*\]|\{\s*\})/;
/** In these languages `//` is an operator. */
const HASH_COMMENTS = /\.(pyi?|rb|exs?|pl|pm|sh|r|jl)$/i;
const STRING = /"""[\s\S]*?(?:"""|$)|(["'`])(?:\\[\s\S]|(?!\1)[^\\])*\1?/.source;
const REGEX_LITERAL = /^\/(?![/*])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\[\n])+\//.source;
const COMMENT = { hash: /#.*/.source, slash: /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|(?<= )# .*/.source };
const LINES_READ = 12;
const CHARS_READ = 1000;

/**
 * Undefined if the variable that `line` declares is no constant. The value is absent where the text does not give it, as
 * with Go's `iota`. A value that is longer than what was read ends in `…`.
 */
export function readConstant(
  path: string,
  lines: readonly string[],
  line: number,
  name: string,
  isEnumMember = false,
): { value?: string } | undefined {
  const word = `(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`;
  const all = `${lines.slice(line - 1, line - 1 + LINES_READ).join('\n')}\n`;
  const text = all.slice(0, CHARS_READ);
  const isEndOfFile = line - 1 + LINES_READ >= lines.length && text === all;
  const [assignment, before = ''] =
    new RegExp(`^(.*?)${word}(?:[:\\s[][^=;(){}/#\\n]{0,80})?(?<![<>!])=(?![=>])\\s*`).exec(text) ?? [];
  // In `a, b = 1, 2` the first value is not the last name's.
  const isOwn = assignment !== undefined && !/^[^=<]*\w\s*,\s*$/.test(before);
  const value = isOwn ? readValue(path, text.slice(assignment.length), isEndOfFile) : '';
  if (path.endsWith('.go')) {
    const opening = lines.slice(0, line).findLast((each) => /^(const|var|type|func)\b/.test(each));
    return opening?.startsWith('const') ? { value: /^$|\biota\b/.test(value) ? undefined : value } : undefined;
  }
  if (value === '' || EMPTY_CONTAINER.test(value)) return undefined;
  const isFixed = isEnumMember || CONSTANT_KEYWORD.test(before);
  if (!CONSTANT_NAME.test(name)) return isFixed && !CALL.test(value) ? { value } : undefined;
  const change = new RegExp(`${word}\\s*(?:[-+*/|]{0,2}=(?![=>~])|\\+\\+|--)`);
  return isFixed || !lines.some((each, at) => at !== line - 1 && change.test(each)) ? { value } : undefined;
}

/** The expression that opens a text, on one line and without its comments. */
function readValue(path: string, text: string, isEndOfFile: boolean): string {
  const comment = HASH_COMMENTS.test(path) ? COMMENT.hash : COMMENT.slash;
  const tokens = new RegExp(`${STRING}|${REGEX_LITERAL}|(?<comment>${comment})|[()[\\]{};,\\n]`, 'g');
  let [value, from, depth] = ['', 0, 0];
  const tidy = (): string => value.trim().replace(/\s*\n\s*/g, ' ');
  for (const { 0: token, index, groups } of text.matchAll(tokens)) {
    value += text.slice(from, index);
    from = index + token.length;
    if (groups?.comment) continue;
    const rest = text.slice(from);
    if (token.length === 1) depth += Number('([{'.includes(token)) - Number(')]}'.includes(token));
    // Any other comma is one of type arguments, or of a tuple.
    const isLastComma = token === ',' && /^\s*(\w+\s*[=,}]|\n|}|\/\/|$)/.test(rest) && comment === COMMENT.slash;
    const isEnd = token === ';' || isLastComma || (token === '\n' && !goesOn(value, rest));
    if (depth < 0 || (depth === 0 && isEnd)) return tidy();
    value += token;
  }
  value += text.slice(from);
  return isEndOfFile ? tidy() : `${tidy()}…`;
}

/** Whether an expression continues past the end of a line. */
function goesOn(before: string, after: string): boolean {
  return /([-+*|&?:.,\\]|\s\/|=>|<<)$/.test(before.trimEnd()) || /^\s*([-+*|&?:.]|\/ )/.test(after);
}
