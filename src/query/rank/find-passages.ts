import type { Call } from '../call.ts';
import type { Findings, PageRequest } from '../hits.ts';
import { remark } from '../remarks.ts';
import type { Scope } from '../scope.ts';
import { excerptOf } from './excerpt.ts';
import { rank } from './rank.ts';
import { spellingRemarks } from './spelling.ts';

/** The first hits are the likeliest to answer, so they get the most room. */
const EXCERPT_BYTES = [420, 280, 200, 150];
const LEAST_EXCERPT_BYTES = 48;

/** Ranked search: one page of the best passages. */
export async function findPassages(
  call: Call,
  scope: Scope,
  query: string,
  { offset, limit }: PageRequest,
): Promise<Findings> {
  const { candidates, question, finder, relaxed } = await rank(call, scope, query, offset + limit + 1);
  const page = candidates.slice(offset, offset + limit);
  const sources = new Map(page.map(({ file }) => [file, call.view.snapshot.file(file)]));
  const excerpts = [...sources].flatMap(([number, file]) => {
    const { outline } = file.shard.details(file.slot);
    return page.flatMap((hit, place) =>
      hit.file === number ? [{ place, show: excerptOf(file, hit.passage, finder, outline) }] : [],
    );
  });
  excerpts.sort((a, b) => a.place - b.place);
  const bytesAt = (place: number): number => EXCERPT_BYTES[Math.min(offset + place, EXCERPT_BYTES.length - 1)];
  return {
    count: page.length,
    hasMore: candidates.length > offset + limit,
    files: [...sources.values()],
    remarks: [
      ...(relaxed && page.length > 0
        ? [remark('No passage has the quoted words, so they were relaxed to ordinary words.')]
        : []),
      ...(offset === 0 ? await spellingRemarks(call, scope, question, finder.terms) : []),
    ],
    show: (count, scale) =>
      excerpts.slice(0, count).map(({ place, show }) => show(Math.max(LEAST_EXCERPT_BYTES, bytesAt(place) * scale))),
  };
}
