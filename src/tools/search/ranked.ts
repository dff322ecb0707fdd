import { excerptOf } from '../../search/excerpt/excerpt.ts';
import { MOST_CANDIDATES, rank } from '../../search/rank.ts';
import type { Scope } from '../../search/scope.ts';
import { spellingRemarks } from '../../search/spelling.ts';
import type { Call } from '../call.ts';
import type { Findings, PageRequest } from '../hits.ts';
import { remark } from '../remarks.ts';

/** The first hits are the likeliest to answer, so they get the most room. */
const EXCERPT_BYTES = [480, 300, 220, 160];
const LEAST_EXCERPT_BYTES = 48;
const RELAXED = remark('No passage has the quoted words, so they were relaxed to ordinary words.');
const CAPPED = remark(
  `incomplete: only the best ${MOST_CANDIDATES} passages were looked at; narrow the path, or use mode=exact`,
);

/** Ranked search: one page of the best passages. */
export async function findPassages(
  call: Call,
  scope: Scope,
  query: string,
  { offset, limit }: PageRequest,
): Promise<Findings> {
  const { candidates, question, finders, reader, relaxed, capped } = await rank(call, scope, query, offset + limit + 1);
  const page = candidates.slice(offset, offset + limit);
  const files = new Map(page.map(({ file }) => [file, call.view.snapshot.file(file)]));
  const excerpts = page.map((hit) => excerptOf(call.view.snapshot.file(hit.file), reader.read(hit), finders[hit.kind]));
  const bytesAt = (place: number): number => EXCERPT_BYTES[Math.min(offset + place, EXCERPT_BYTES.length - 1)];
  return {
    count: page.length,
    hasMore: candidates.length > offset + limit,
    files: [...files.values()],
    remarks: [
      ...(relaxed && page.length > 0 ? [RELAXED] : []),
      ...(capped ? [CAPPED] : []),
      ...(offset === 0 ? await spellingRemarks(call, scope, question, finders.code.terms) : []),
    ],
    show: (count, scale) =>
      excerpts.slice(0, count).map((show, place) => show(Math.max(LEAST_EXCERPT_BYTES, bytesAt(place) * scale))),
  };
}
