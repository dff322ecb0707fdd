import type { Section } from '../../text/section.ts';
import { clippedLines, type Heading, levelOf, nestHeadings, repeatedCharacter } from './headings.ts';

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

function plainTitle(title: string): string {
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
  const headings: Heading[] = [];
  const styles: string[] = [];
  let openSymbols: { indent: number; symbol: Heading }[] = [];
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
    headings.push({
      level: levelOf((overline ?? '') + underline, styles),
      name: plainTitle(title),
      first: firstWithLabels(lines, index),
      line: titleIndex + 1,
    });
    index = titleIndex + 1;
    afterTitle = index + 1;
  }
  return nestHeadings(headings, lines);
}
