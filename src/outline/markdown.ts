/** Outlines Markdown by its headings and the title in its front matter. */

import MarkdownIt, { type StateBlock, type Token } from 'markdown-it';
import type { Section } from '../text/section.ts';
import { clippedLines, type LeveledHeading, nestHeadings } from './prose/heading-levels.ts';
import { htmlHeadings } from './prose/html.ts';
import { MAX_EXAMINED } from './section-names.ts';

/** `#見出し`, `#１．概要`, `#1.概要` and `##Title`, but not `#include`, `#123` or `#!`. */
const UNSPACED_HEADING = /^(?:#{1,6}(?=(?:\d+\.[\d.]* ?)?\P{ASCII})|#{2,6}(?=[A-Za-z]))/u;
/** Any other tag is more likely a placeholder or a type argument, as in `Promise<T>`. */
const MARKUP_TAG =
  /^<(?:[!/]|(?:a|b|br|code|del|div|em|font|i|img|ins|kbd|mark|s|small|span|strong|sub|sup|tt|u|Badge)[\s>])|=|\/>$/;

function unspacedHeading(state: StateBlock, line: number, _end: number, silent: boolean): boolean {
  const start = state.bMarks[line] + state.tShift[line];
  if (state.src[start] !== '#' || state.sCount[line] - state.blkIndent >= 4) return false;
  const source = state.src.slice(start, state.eMarks[line]);
  const marks = UNSPACED_HEADING.exec(source.slice(0, MAX_EXAMINED))?.[0];
  if (marks === undefined) return false;
  if (silent) return true;
  state.line = line + 1;
  state.push('heading_open', `h${marks.length}`, 1).map = [line, state.line];
  state.push('inline', '', 0).content = source
    .slice(marks.length, MAX_EXAMINED)
    .replace(/(?<=[^#]{2})#{2,6}$| #+$/, '');
  state.push('heading_close', `h${marks.length}`, -1);
  return true;
}

// Tables and link definitions hold no headings, and are the costliest rules on hostile input.
const parser = new MarkdownIt({ html: true }).disable(['table', 'reference']);
parser.block.ruler.after('heading', 'unspaced_heading', unspacedHeading, { alt: ['paragraph', 'blockquote'] });

// Each level of nested brackets multiplies the cost of a name.
const inlineParser = new MarkdownIt({ html: true, maxNesting: 4 });

function inlineText({ type, content }: Token): string {
  if (type === 'image') return '';
  if (type === 'html_inline') return MARKUP_TAG.test(content) ? '' : content;
  return type.endsWith('break') ? ' ' : content;
}

function headingName(content: string): string {
  const source = content.slice(0, MAX_EXAMINED * 2).replace(/\\?\{(?:#|: ?[#.]| #|\/\*)[^{}]*\}\s*$/, '');
  if (!/[`*_[<&\\~]/.test(source)) return source;
  // Code spans sit at the odd positions, and keep all that they hold.
  const prepared = source.split(/(`+[^`]*`+)/).map((part, position) =>
    position % 2 === 1
      ? part
      : part
          .replace(/\b__([a-z][a-z\d_]*)__\b/g, '\\_\\_$1\\_\\_')
          .replace(/\[([^[\]]*)\]\[[^[\]]*\]/g, '[$1]()')
          .replace(/^\[(v?\d[^[\]]*|Unreleased)\](?!\()/, '$1'),
  );
  const tokens: Token[] = [];
  inlineParser.inline.parse(prepared.join(''), inlineParser, {}, tokens);
  return tokens.map(inlineText).join('');
}

/** How many lines the YAML or TOML front matter takes. */
function frontMatterLength(lines: string[]): number {
  const fence = lines[0];
  if (fence !== '---' && fence !== '+++') return 0;
  const end = lines.findIndex((line, index) => index > 0 && (line === fence || line === '...'));
  return end > 0 && lines.slice(1, end).some((line) => /^["']?[^\s:=]+\s*[:=]/.test(line)) ? end + 1 : 0;
}

function frontMatterTitle(matter: string[]): LeveledHeading | undefined {
  const index = matter.findIndex((line) => /^title\s*[:=]/.test(line));
  if (index === -1) return undefined;
  const value = matter[index].replace(/^title\s*[:=]\s*/, '');
  const name = /^(?:[>|][+-]?)?$/.test(value) ? /^\s+(.*)/.exec(matter[index + 1])?.[1] : value;
  return { level: 0, name: headingName(name?.replace(/^(["'])(.*)\1$/, '$2') ?? ''), first: 1, line: index + 1 };
}

function bodyHeadings(body: string, linesAbove: number): LeveledHeading[] {
  const tokens: Token[] = [];
  parser.block.parse(body, parser, {}, tokens);
  const headings: LeveledHeading[] = [];
  let quoteDepth = 0;
  tokens.forEach(({ type, tag, map, nesting, content }, index) => {
    if (tag === 'blockquote') quoteDepth += nesting;
    if (!map || quoteDepth > 0) return;
    const line = linesAbove + map[0] + 1;
    if (type === 'html_block') {
      for (const heading of htmlHeadings(content, line)) if (heading.level > 0) headings.push(heading);
    } else if (type === 'heading_open') {
      const source = tokens[index + 1].content;
      const height = map[1] - map[0];
      // A rule straight under a paragraph, a table or a link definition is not meant as an underline.
      if (height > 3 || (height > 1 && /^(?:\||\[[^\]]*\]:)|\n[-:| ]+$/.test(source.slice(0, MAX_EXAMINED)))) return;
      headings.push({ level: Number(tag[1]), name: headingName(source), line });
    }
  });
  return headings;
}

export function markdownOutline(text: string): Section[] {
  const lines = clippedLines(text);
  const matterLength = frontMatterLength(lines);
  let bodyStart = 0;
  for (let line = 0; line < matterLength; line++) bodyStart = text.indexOf('\n', bodyStart) + 1 || text.length;

  const headings = bodyHeadings(text.slice(bodyStart), matterLength);
  const title = frontMatterTitle(lines.slice(0, matterLength));
  if (title && !headings.some(({ level }) => level === 1)) headings.unshift(title);
  return nestHeadings(headings, lines);
}
