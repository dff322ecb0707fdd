/** Tells from its text whether a variable is a constant, and what value is written for it. */

export const CONSTANT_NAME = /^_?[A-Z][A-Z0-9_]+$/;

const CONSTANT_KEYWORD = /\b(const|static final|final static|static readonly|val)\b/;
/** What a call gives may differ from run to run, as a logger, a store or a component's props do. */
const CALL = /^(new |await )?[\w$.]+\s*[(<]/;
/** Strings, comments, and the punctuation that may end a value. */
const TOKEN =
  /"""[\s\S]*?(?:"""|$)|(["'`])(?:\\.|(?!\1)[^\\])*\1?|\s(?:\/\/|#\s).*|\/\*[\s\S]*?(?:\*\/|$)|[()[\]{};,\n]/g;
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
  const word = `(?<![\\w$])${name.replaceAll('$', '\\$')}(?![\\w$])`;
  const text = lines
    .slice(line - 1, line - 1 + LINES_READ)
    .join('\n')
    .slice(0, CHARS_READ);
  const assignment = new RegExp(`^(.*?)${word}(?:[:\\s[][^=;(){}\\n]{0,80})?=(?![=>])\\s*`).exec(text);
  const before = assignment?.[1] ?? '';
  // In `a, b = 1, 2` the first value is not the last name's.
  const isOwn = assignment && !/^[^=<]*\w\s*,\s*$|\/\/|#\s/.test(before) && !/\/\/|\s#/.test(assignment[0]);
  const value = isOwn
    ? readValue(text.slice(assignment[0].length), line - 1 + LINES_READ >= lines.length && text.length < CHARS_READ)
    : undefined;
  if (path.endsWith('.go')) {
    const opening = lines.slice(0, line).findLast((each) => /^(const|var|type|func)\b/.test(each));
    return opening?.startsWith('const') ? { value: value && !/\biota\b/.test(value) ? value : undefined } : undefined;
  }
  if (!value) return undefined;
  const isFixed = isEnumMember || CONSTANT_KEYWORD.test(before);
  if (!CONSTANT_NAME.test(name)) return isFixed && !CALL.test(value) ? { value } : undefined;
  const change = new RegExp(`${word}\\s*(?:[-+*/|]{0,2}=(?![=>])|\\+\\+|--)`);
  return isFixed || !lines.some((each, at) => at !== line - 1 && change.test(each)) ? { value } : undefined;
}

/** The expression that opens a text, on one line and without its comments. */
function readValue(text: string, isEndOfFile: boolean): string {
  let [value, from, depth] = ['', 0, 0];
  const tidy = (): string => value.trim().replace(/\s*\n\s*/g, ' ');
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    value += text.slice(from, index);
    from = index + token.length;
    const rest = text.slice(from);
    if (/^(\s.|\/\*)/s.test(token)) {
      if (token[0] === '\n' && depth === 0 && !goesOn(value, text.slice(index + 1))) return tidy();
      continue;
    }
    if (token.length === 1) depth += Number('([{'.includes(token)) - Number(')]}'.includes(token));
    const isLastComma = token === ',' && /^\s*(\w+\s*[=,}]|\n|}|\/\/|$)/.test(rest);
    const isEnd = token === ';' || isLastComma || (token === '\n' && !goesOn(value, rest));
    if (depth < 0 || (depth === 0 && isEnd)) return tidy();
    value += token;
  }
  value += text.slice(from);
  return isEndOfFile ? tidy() : `${tidy()}…`;
}

/** Whether an expression continues past the end of a line. */
function goesOn(before: string, after: string): boolean {
  return /([-+*|&?:.\\]|=>)\s*$/.test(before) || /^\s*([-+*|&?:.])(?!\*)/.test(after);
}
