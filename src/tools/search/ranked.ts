import { EXCERPT_LINE_BYTES, MAX_CANDIDATES } from '../../limits.ts';
import type { PageRequest, RankedPassage, Scope, Searcher } from '../../search/searcher.ts';
import { bytesOf, clipLine } from '../../text/clip.ts';
import { remark } from '../remarks.ts';
import { headerRowOf, titleOf } from '../title.ts';
import type { Findings, Hit } from './hits.ts';

/** The first hits are the likeliest to answer, so they get the most room. */
const EXCERPT_BYTES = [480, 300, 220, 160];
const LEAST_EXCERPT_BYTES = 48;
/** What a line's number and line end cost. */
const NUMBER_BYTES = 8;
const RELAXED = remark('No passage has the quoted words, so they were relaxed to ordinary words.');
const CAPPED = remark(
  `incomplete: only the best ${MAX_CANDIDATES} passages were looked at; narrow the path, or use mode=exact`,
);

export async function findPassages(
  searcher: Searcher,
  scope: Scope,
  query: string,
  page: PageRequest,
): Promise<Findings> {
  const { passages, hasMore, relaxed, capped, respelling } = await searcher.rank(scope, query, page);
  const bytesAt = (place: number): number => EXCERPT_BYTES[Math.min(page.offset + place, EXCERPT_BYTES.length - 1)];
  return {
    count: passages.length,
    hasMore,
    files: passages.map(({ file }) => file),
    remarks: [
      ...(relaxed && passages.length > 0 ? [RELAXED] : []),
      ...(capped ? [CAPPED] : []),
      ...(respelling ? [remark(`No file has "${respelling.word}". Did you mean: ${respelling.names.join(', ')}`)] : []),
    ],
    show: (count, scale) =>
      passages
        .slice(0, count)
        .map((passage, place) => hitOf(searcher, passage, Math.max(LEAST_EXCERPT_BYTES, bytesAt(place) * scale))),
  };
}

/** A passage with as many of its best lines as fit in `bytes`. A table's row comes with the table's header. */
function hitOf(searcher: Searcher, passage: RankedPassage, bytes: number): Hit {
  const { file, first, last, titleLine } = passage;
  const { outline } = searcher.details(file);
  const header = headerRowOf(outline, passage.lines[0]?.number ?? first);
  const lines: Hit['lines'] = [];
  let room = bytes;
  for (const { number, text, focus } of passage.lines) {
    if (number === header || (lines.length > 0 && room < Math.min(bytesOf(text), EXCERPT_LINE_BYTES.least))) continue;
    const shown = clipLine(text, focus, Math.min(EXCERPT_LINE_BYTES.ranked, room));
    lines.push({ number, text: shown });
    room -= bytesOf(shown) + NUMBER_BYTES;
  }
  if (header !== undefined) {
    const [text] = searcher.read(file, header, header);
    lines.push({ number: header, text: clipLine(text, 0, Math.min(EXCERPT_LINE_BYTES.ranked, bytes)) });
  }
  lines.sort((a, b) => a.number - b.number);
  return { path: file.path, first, last, title: titleOf(outline, titleLine), lines };
}
