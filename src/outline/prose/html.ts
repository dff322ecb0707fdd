/** Outlines the HTML in a template or in Markdown by its headings. The gate parses a page of prose, and outlines that itself. */

import { decodeHTMLStrict } from 'entities/decode';
import { lineFinder } from '../../text/lines.ts';
import type { Section } from '../../text/section.ts';
import { clippedLines, type LeveledHeading, nestHeadings } from './heading-levels.ts';

const MAX_HEADING_MARKUP = 2000;

function plainText(markup: string): string {
  return markup
    .replace(/<br\b[^<>]*>/gi, ' ')
    .replace(/<a\b[^<>]*>\s*(?:#|§|🔗)\s*<\/a>|<[^<>]*>/gi, '')
    .replace(/&#?\w+;/g, (entity) => decodeHTMLStrict(entity))
    .replace(/[¶\u200b]/g, '');
}

/** The h1 to h6 of some markup that starts on `line`, and its `<title>` at level 0. */
export function htmlHeadings(html: string, line: number): LeveledHeading[] {
  const headings: LeveledHeading[] = [];
  const opening = /<!--|<(script|style|textarea|svg|title|h[1-6])(?=[\s>])[^<>]*>/gi;
  const lineAt = lineFinder(html, line);
  for (let match = opening.exec(html); match; match = opening.exec(html)) {
    if (match[0].endsWith('/>')) continue;
    const tag = match[1]?.toLowerCase();
    const level = tag === 'title' ? 0 : Number(tag?.[1]);
    const isHeading = !Number.isNaN(level);
    // Like a browser, let any heading tag end an open heading.
    const closing = new RegExp(level > 0 ? '</?h[1-6]' : tag ? `</${tag}` : '-->', 'gi');
    const start = opening.lastIndex;
    closing.lastIndex = start;
    const end = closing.exec(html)?.index ?? html.length;
    opening.lastIndex = end;
    if (!isHeading) continue;
    const name = plainText(html.slice(start, Math.min(end, start + MAX_HEADING_MARKUP)));
    headings.push({ level, line: lineAt(match.index), name });
  }
  return headings;
}

export function htmlOutline(text: string): Section[] {
  const found = htmlHeadings(text, 1);
  const headings = found.filter(({ level }) => level > 0);
  if (found[0]?.level === 0 && !headings.some(({ level, name }) => level === 1 && name.trim() !== '')) {
    headings.unshift({ ...found[0], first: 1 });
  }
  return nestHeadings(headings, clippedLines(text));
}
