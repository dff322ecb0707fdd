import type { FileInfo } from '../../search/searcher.ts';
import { bytesOfLines } from '../../text/clip.ts';
import { withTitle } from '../title.ts';

export interface Hit {
  path: string;
  first: number;
  last: number;
  title: string;
  lines: { number: number; text: string }[];
}

/** One page of results, before it is fitted to the reply. Its items are passages when ranked, and otherwise lines. */
export interface Findings {
  count: number;
  hasMore: boolean;
  files: FileInfo[];
  remarks: string[];
  /** The first `count` items as hits, with `scale` times the usual room for each excerpt. */
  show(count: number, scale: number): Hit[];
}

export function hitLines({ path, first, last, title, lines }: Hit): string[] {
  return [withTitle(`${path}:${first}-${last}`, title), ...lines.map(({ number, text }) => `${number}: ${text}`)];
}

const SCALES = [1, 0.7, 0.5, 0.35, 0.25];

/** Excerpts shrink before anything is dropped. */
export function fitFindings(findings: Findings, room: number): { hits: Hit[]; count: number } {
  for (let count = findings.count, step = 0; ; step < SCALES.length - 1 ? step++ : count--) {
    const hits = findings.show(count, SCALES[step]);
    const isLastResort = count <= 1 && step === SCALES.length - 1;
    if (isLastResort || bytesOfLines(hits.flatMap(hitLines)) <= room) return { hits, count };
  }
}
