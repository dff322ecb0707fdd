import { SEARCH_TIME_MS } from '../limits.ts';
import { isHistory } from '../search/paths.ts';
import type { FileInfo } from '../search/searcher.ts';
import { bytesOf } from '../text/clip.ts';
import { Trait } from '../text/file-traits.ts';
import { printableLine } from '../text/printable.ts';

/** The server's own words: one line, in square brackets. */
export function remark(words: string): string {
  return `[${printableLine(words)}]`;
}

export const TIMED_OUT = remark(
  `incomplete: stopped at the ${SEARCH_TIME_MS / 1000} s limit; search again with a narrower path`,
);

export function moreRemark(position: Record<string, number | undefined>): string {
  const pairs = Object.entries(position).filter(([, value]) => value !== undefined);
  return remark(`more: ${pairs.map(([name, value]) => `${name}=${value}`).join(' ')}`);
}

/** `2026-03-01 09:30 UTC` */
export function shortDate(iso: string): string {
  return `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Not by toLocaleString, whose first use adds 15 ms to the server's start. */
export function withCommas(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** The first few names, and how many more there are. */
export function someOf(names: readonly string[], most: number): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

/** As many names as fit, each of them whole; or the `fallback`, if not even one does. */
export function listWithin(names: readonly string[], bytes: number, fallback: string): string {
  const lists = names.slice(0, 6).map((_, at) => someOf(names, at + 1));
  return lists.findLast((list) => bytesOf(list) <= bytes) ?? fallback;
}

export function extractedRemarks(files: readonly FileInfo[]): string[] {
  const isExtracted = files.some(({ traits, project }) => traits & Trait.extracted && !isHistory(project));
  return isExtracted ? [remark('Text extracted from a document; line numbers count that text.')] : [];
}
