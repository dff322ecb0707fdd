import type { Explanation, FileInfo, Total } from '../../search/searcher.ts';
import { bytesOfLines } from '../../text/clip.ts';
import { remark } from '../remarks.ts';
import { withTitle } from '../title.ts';

export interface Span {
  path: string;
  first: number;
  last: number;
}

export interface HitLine {
  number: number;
  text: string;
  /** It is shown for standing near a match. */
  context?: true;
}

export interface Hit extends Span {
  title: string;
  lines: HitLine[];
  /** The first few places that have the same text, and how many more do. */
  also?: { places: Span[]; more: number };
  /** With `search --explain`. */
  explanation?: Explanation;
}

export interface ListedFile {
  path: string;
  /** Of matching lines. Absent when ranked. */
  count?: number;
}

/** What a search shows: hits, or with `files_only` files. */
export interface Listing {
  hits: Hit[];
  files?: ListedFile[];
}

/** One page of results, before it is fitted to the reply. Its items are passages, lines or files. */
export interface Findings {
  count: number;
  hasMore: boolean;
  files: FileInfo[];
  remarks: string[];
  total?: Total;
  absent?: string[];
  /** The first `count` items, with `scale` times the usual room for each excerpt. */
  show(count: number, scale: number): Listing;
}

const spanText = ({ path, first, last }: Span): string => `${path}:${first}-${last}`;

export function listingLines({ hits, files = [] }: Listing): string[] {
  return [...hits.flatMap(hitLines), ...files.map(({ path, count }) => withTitle(path, String(count ?? '')))];
}

function hitLines(hit: Hit): string[] {
  const { title, lines, also, explanation } = hit;
  const more = also?.more ? ` and ${also.more} more` : '';
  return [
    withTitle(spanText(hit), title),
    ...lines.map(({ number, text, context }) => `${number}${context ? '-' : ':'} ${text}`),
    ...(also ? [remark(`also: ${also.places.map(spanText).join(', ')}${more}`)] : []),
    ...(explanation ? [scoreRemark(explanation)] : []),
  ];
}

function scoreRemark({ score, signals, priors, promoted }: Explanation): string {
  const named = (parts: Record<string, number>): string[] =>
    Object.entries(parts).map(([name, value]) => `${name} ${value.toFixed(2)}`);
  const product = [`(${named(signals).join(' + ')})`, ...named(priors)].join(' × ');
  return remark(`score: ${score.toFixed(2)} = ${product}${promoted ? `; moved up for its ${promoted}` : ''}`);
}

const SCALES = [1, 0.7, 0.5, 0.35, 0.25];

/** Excerpts shrink before anything is dropped. One item is always shown, if need be with nothing around it. */
export function fitFindings(findings: Findings, room: number): { listing: Listing; count: number } {
  for (let count = findings.count, step = 0; ; step < SCALES.length - 1 ? step++ : count--) {
    const listing = findings.show(count, SCALES[step]);
    if (bytesOfLines(listingLines(listing)) <= room) return { listing, count };
    if (count > 1 || step < SCALES.length - 1) continue;
    const hits = listing.hits.map(({ also: _, ...hit }) => ({
      ...hit,
      lines: hit.lines.filter(({ context }) => !context),
    }));
    return { listing: { ...listing, hits }, count };
  }
}

/** Findings that are a list of files. */
export function fileFindings(items: { file: FileInfo; count?: number }[]): Pick<Findings, 'count' | 'files' | 'show'> {
  const listed = items.map(({ file, count }) => ({ path: file.path, count }));
  return {
    count: items.length,
    files: items.map(({ file }) => file),
    show: (count) => ({ hits: [], files: listed.slice(0, count) }),
  };
}
