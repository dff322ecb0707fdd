import type { Range, Syntax } from './literals.ts';

const MOST_LINES = 40;
/** A value may be this many lines below its name, past a type or a description. */
const MOST_LINES_TO_VALUE = 5;
const LONGEST_LINE = 1000;

/** What follows a name that opens a block or a call: `passwords:`, `"tokens": {`, `<Passwords>`, `Credentials(a,`. */
const OPENS_BLOCK = /^["'\]]?(?: ?[:=]>?[^\n=:"']{0,40}?[{[(]|:(?: [|>]-?)?|>| ?[={]|\((?:[^()]*,)?)\s*$/;
/** What follows a name that is all that its line says: a heading, a caption or a prompt. */
const ENDS_CAPTION = /^[^!-~]{0,20}(?:\([^()]{0,30}\))?[\]"'*:： )=]{0,6}(?:<\/\w+>)*$/;
const VALUE_KEY =
  /^(?:[^:=]{0,30}?|\s*<[^>]{0,60}?)(?:value|default|値)\w{0,8}["']? {0,20}[:=>：]|^\s*<(?:string|td|dd)\b/i;
const NAME_KEY = /^\W{0,40}(?:name|key)["']? {0,20}[:=>]|^\s*[}\]]|^\s*$/i;
/** One literal, with at most markup or a command such as `send` before it. */
const LONE_VALUE = /^[\s\u3000*>・-]*(?:\w+[ (](?=["']))?\S+\s*$/;

const indentOf = (line: string) => line.search(/\S/);

/**
 * The lines below a secret's name that may hold its value: the block that it opens, the paragraph under a caption, or
 * else the next line with a key such as `value`.
 */
export function linesBelow(text: string, [start, end]: Range, nameEnd: number, syntax: Syntax): Range[] {
  const rest = text.slice(nameEnd, end);
  const line = text.slice(start, end);
  const opensBlock =
    OPENS_BLOCK.test(rest) &&
    !(syntax === 'code' && /^\s*(?:func|def|class|type|if|case|public|private)\b[^=]*$/.test(line));
  const isCaption = ENDS_CAPTION.test(rest) && (syntax !== 'code' || /["']/.test(rest));
  const isNameOfPair = /^["'<,]|^$/.test(rest) && /name|key|<t[hd]|<dt/i.test(line);
  if (!opensBlock && !isCaption && !isNameOfPair) return [];

  const depth = indentOf(line);
  const isHeading = isCaption && (syntax === 'prose' || /^\s*[[#]/.test(line));
  const found: Range[] = [];
  let from = end + 1;
  for (let count = 0; count < MOST_LINES && from < text.length; count++) {
    const next = text.slice(from, from + LONGEST_LINE).split('\n', 1)[0] ?? '';
    const range: Range = [from, from + next.length];
    from += next.length + 1;
    const indent = indentOf(next);
    if (indent < 0 || /^\s*(?:```|~~~|[=-]{3})/.test(next)) {
      if (!opensBlock && (found.length > 0 || !isCaption || count > 3)) break;
    } else if (opensBlock && (indent > depth || (indent === depth && next[indent] === '-'))) found.push(range);
    else if (isHeading && !/^\s*[[#■]/.test(next)) found.push(range);
    else if (found.length > 0) break;
    else if (
      VALUE_KEY.test(next) ||
      (isCaption && count < 2 && LONE_VALUE.test(next) && !/\w[=:]./.test(next.slice(0, 40)))
    )
      return [range];
    else if (!isNameOfPair || count >= MOST_LINES_TO_VALUE || NAME_KEY.test(next)) break;
    if (next.length === LONGEST_LINE) break;
  }
  return found;
}
