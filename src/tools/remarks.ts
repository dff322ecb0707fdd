import { SEARCH_TIME_MS } from '../limits.ts';
import { isHistory } from '../search/paths.ts';
import type { FileInfo } from '../search/searcher.ts';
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

export function extractedRemarks(files: readonly FileInfo[]): string[] {
  const isExtracted = files.some(({ traits, project }) => traits & Trait.extracted && !isHistory(project));
  return isExtracted ? [remark('Text extracted from a document; line numbers count that text.')] : [];
}
