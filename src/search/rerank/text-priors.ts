/** Priors that only a passage's text can tell. */
import type { Passage } from '../passage.ts';

/** In Markdown, HTML, reStructuredText and AsciiDoc. */
const LINK =
  /\[[^[\]\n]*\]\([^()\s]*\)|<a\s[^<>]*href[^<>]*>[\s\S]{0,300}?<\/a>|:(doc|ref):`[^`]*`|\b(xref|link):[^\s[]+\[[^\]\n]*\]/g;
const INVISIBLE = /\]\([^()\s]*\)|<[^<>]*>|\s+/g;

const visibleLength = (text: string): number => text.replace(INVISIBLE, '').length;

/** The share of its visible text that is in links. */
export function linkShare(text: string): number {
  const links = text.match(LINK);
  return links ? Math.min(1, visibleLength(links.join('')) / (visibleLength(text) || 1)) : 0;
}

/** Whether it is a later part of a section that was too long for one passage. */
export function isContinuation({ first, named, outline }: Passage): boolean {
  return named.length === 0 && outline.some(({ line, last }) => line < first && first <= last);
}

/** How many times a passage's length must double to reach half of the mean. A stub matches well and says little. */
export function shortfall(tokens: number, meanTokens: number): number {
  return Math.max(0, Math.log2(meanTokens / 2 / (tokens + 10)));
}
