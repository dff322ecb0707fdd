import type { Section } from '../../text/section.ts';
import { clippedLines, type Heading, nestHeadings } from './headings.ts';

const TITLE = /^(={1,6}|#{1,6})[ \t\u3000]+(\S.*)/;
const BLOCK_DELIMITER = /^(?:-{4,}|\.{4,}|\+{4,}|\/{4,}|={4,}|\*{4,}|_{4,}|\|={3,})$|^```/;
const UNDERLINES = '=-~^+';

function plainTitle(title: string): string {
  return title
    .replace(/ =+$|\[\[[^[\]]*\]\]|image:[^\s[]*\[[^[\]]*\]/g, '')
    .replace(/(?:link:|xref:|https?:)[^\s[]*\[([^[\]]*)\]/g, '$1')
    .replace(/`\+?([^`]+?)\+?`|(?<!\w)([*_])([^*_]+)\2(?!\w)/g, (_, code, _mark, stressed) => code ?? stressed);
}

export function asciidocOutline(text: string): Section[] {
  const lines = clippedLines(text);
  const headings: Heading[] = [];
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
    const marked = TITLE.exec(line);
    const below = lines[index + 1] ?? '';
    const isUnderlined =
      /^[\p{L}\d`]/u.test(line) && /^([=\-~^+])\1+$/.test(below) && Math.abs(below.length - line.length) < 2;
    if (!marked && !isUnderlined) continue;
    let first = index;
    while (first > 0 && /^\[.*\]$/.test(lines[first - 1])) first--;
    const level = marked ? marked[1].length : UNDERLINES.indexOf(below[0]) + 1;
    headings.push({ level, name: plainTitle(marked ? marked[2] : line), first: first + 1, line: index + 1 });
    if (!marked) index++;
  }
  return nestHeadings(headings, lines);
}
