/** Outlines the markup languages of manuals: reStructuredText, AsciiDoc, roff and POD. */

import type { Section } from '../../text/section.ts';
import { clippedLines, type LeveledHeading, nestHeadings, repeatedCharacter } from './heading-levels.ts';

const DIRECTIVE = /^\s*\.\. (?:\w+:)?([\w-]+):: *(.*)/;
const SYMBOL_DIRECTIVE =
  /^(?:auto)?(?:(?:class|static|abstract|coroutine|decorator)?(?:method|function)|class|exception|attribute|property|data|decorator|macro|type|struct|union|enum|member|var)$/;
const SETTING_DIRECTIVE = /^(?:confval|option|cmdoption|envvar|setting|directive|role|event|signal)$/;
const LITERAL_DIRECTIVE = /^(?:code|code-block|sourcecode|parsed-literal|raw)$/;
const LABEL = /^\.\. _.+:$/;

function adornment(line = ''): string | undefined {
  return line.length >= 2 && /^[!-/:-@[-`{-~]/.test(line) && line !== '..' && line !== '::'
    ? repeatedCharacter(line)
    : undefined;
}

function plainRstTitle(title: string): string {
  return title.replace(
    /``(.+?)``|(?::[\w:-]{1,30}:)?`[~!]?([^`]+?)(?: <[^`<>]*>)?`_{0,2}|(?<![\w*])\*\*?(\w[^*]*)\*\*?(?![\w*])|\\(.)/g,
    (_, literal, role, emphasis, escaped) => literal ?? role ?? emphasis ?? escaped,
  );
}

function symbolName(directive: string, signature: string): string | undefined {
  if (SETTING_DIRECTIVE.test(directive)) return /^[^\s,=]+/.exec(signature)?.[0];
  if (!SYMBOL_DIRECTIVE.test(directive)) return undefined;
  return /(?<![\w.$])[\w.$]+$/.exec(
    signature
      .replaceAll('::', '.')
      .split(/[([]| [:=]/)[0]
      .trim(),
  )?.[0];
}

/** The 1-based line of the labels above the line at `index`, or of that line. */
function firstWithLabels(lines: string[], index: number): number {
  let first = index;
  for (let above = index - 1; above >= 0 && (lines[above] === '' || LABEL.test(lines[above].trim())); above--) {
    if (lines[above] !== '') first = above;
  }
  return first + 1;
}

export function restructuredTextOutline(text: string): Section[] {
  const lines = clippedLines(text);
  const headings: LeveledHeading[] = [];
  const styles: string[] = [];
  let openSymbols: { indent: number; symbol: LeveledHeading }[] = [];
  let literalIndent = Number.POSITIVE_INFINITY;
  let lastFilled = 0;
  let afterTitle = 0;

  for (let index = 0; index < lines.length; index++) {
    const line = lines[index];
    if (line === '') continue;
    const indent = line.search(/[^ \t]/);
    if (openSymbols.length > 0) openSymbols = openSymbols.filter((open) => open.indent < indent);
    for (const { symbol } of openSymbols) symbol.symbolLast = index + 1;
    const startsBlock = lastFilled < index || index === afterTitle || LABEL.test(lines[index - 1]);
    lastFilled = index + 1;
    if (indent > literalIndent) continue;

    const [, directive = '', signature = ''] = DIRECTIVE.exec(line) ?? [];
    const isLiteral = directive ? LITERAL_DIRECTIVE.test(directive) : /::$|^\s*\.\.(?: [^_]|$)/.test(line);
    literalIndent = isLiteral ? indent : Number.POSITIVE_INFINITY;
    const name = directive && symbolName(directive, signature);
    if (name) {
      const symbol = { level: 0, name, first: firstWithLabels(lines, index), line: index + 1, symbolLast: index + 1 };
      headings.push(symbol);
      openSymbols.push({ indent, symbol });
    }
    if (indent > 0 || !startsBlock || line.startsWith('.. ')) continue;

    const overline = adornment(line);
    const titleIndex = overline ? index + 1 : index;
    const title = lines[titleIndex] ?? '';
    const underline = adornment(lines[titleIndex + 1]);
    if (!underline || (overline && overline !== underline) || adornment(title) || title === '') continue;
    if (lines[titleIndex + 1].length < Math.min(3, title.length)) continue;
    // Styles take their levels from the order in which they first appear.
    const style = (overline ?? '') + underline;
    headings.push({
      level: styles.indexOf(style) + 1 || styles.push(style),
      name: plainRstTitle(title),
      first: firstWithLabels(lines, index),
      line: titleIndex + 1,
    });
    index = titleIndex + 1;
    afterTitle = index + 1;
  }
  return nestHeadings(headings, lines);
}

const ASCIIDOC_TITLE = /^(={1,6}|#{1,6})[ \t\u3000]+(\S.*)/;
const BLOCK_DELIMITER = /^(?:-{4,}|\.{4,}|\+{4,}|\/{4,}|={4,}|\*{4,}|_{4,}|\|={3,})$|^```/;
const UNDERLINES = '=-~^+';

function plainAsciidocTitle(title: string): string {
  return title
    .replace(/ =+$|\[\[[^[\]]*\]\]|image:[^\s[]*\[[^[\]]*\]/g, '')
    .replace(/(?:link:|xref:|https?:)[^\s[]*\[([^[\]]*)\]/g, '$1')
    .replace(/`\+?([^`]+?)\+?`|(?<!\w)([*_])([^*_]+)\2(?!\w)/g, (_, code, _mark, stressed) => code ?? stressed);
}

export function asciidocOutline(text: string): Section[] {
  const lines = clippedLines(text);
  const headings: LeveledHeading[] = [];
  let delimiter: string | undefined;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index];
    if (delimiter !== undefined) {
      if (line === delimiter) delimiter = undefined;
      continue;
    }
    if (BLOCK_DELIMITER.test(line)) {
      delimiter = line.startsWith('`') ? '```' : line;
      continue;
    }
    const marked = ASCIIDOC_TITLE.exec(line);
    const below = lines[index + 1] ?? '';
    const isUnderlined =
      /^[\p{L}\d`]/u.test(line) && /^([=\-~^+])\1+$/.test(below) && Math.abs(below.length - line.length) < 2;
    if (!marked && !isUnderlined) continue;
    let first = index;
    while (first > 0 && /^\[.*\]$/.test(lines[first - 1])) first--;
    const level = marked ? marked[1].length : UNDERLINES.indexOf(below[0]) + 1;
    headings.push({ level, name: plainAsciidocTitle(marked ? marked[2] : line), first: first + 1, line: index + 1 });
    if (!marked) index++;
  }
  return nestHeadings(headings, lines);
}

/** For formats in which a heading is one line that starts with a command. */
function commandOutline(
  text: string,
  command: RegExp,
  level: (mark: string) => number,
  plain: (title: string) => string,
): Section[] {
  const lines = clippedLines(text);
  const headings = lines.flatMap((line, index) => {
    const match = command.exec(line);
    return match ? [{ level: level(match[1]), name: plain(match[2]), line: index + 1 }] : [];
  });
  return nestHeadings(headings, lines);
}

export function roffOutline(text: string): Section[] {
  return commandOutline(
    text,
    /^\.S([HhSs])\s+(.*)/,
    (mark) => (mark.toUpperCase() === 'H' ? 1 : 2),
    (title) => title.replace(/\\f(?:\(..|\[\w*\]|.)|\\s[-+]?\d|\\&|"/g, '').replace(/\\([- ])/g, '$1'),
  );
}

export function podOutline(text: string): Section[] {
  return commandOutline(text, /^=head([1-6])\s+(.*)/, Number, (title) =>
    title.replace(/X<[^<>]*>|[BCFILS]<(?:< (.*?) >|([^<>]*))>/g, '$1$2'),
  );
}
