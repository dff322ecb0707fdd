import { EXCERPT_LINE_BYTES, MAX_CANDIDATES } from '../../limits.ts';
import type { RankedPassage, RankResult, Scope, Searcher } from '../../search/searcher.ts';
import { bytesOf, clipEnd, clipLine } from '../../text/clip.ts';
import { someOf } from '../../text/phrases.ts';
import { remark } from '../remarks.ts';
import { headerRowOf, titleOf } from '../title.ts';
import { type Findings, fileFindings, type Hit } from './hits.ts';
import type { SearchRequest } from './request.ts';

/** The first hits are the likeliest to answer, so they get the most room. */
const EXCERPT_BYTES = [480, 300, 220, 160];
const LEAST_EXCERPT_BYTES = 48;
/** What a line's number and line end cost. */
const NUMBER_BYTES = 8;
const ABSENT = { words: 5, bytes: 40 };
const RELAXED = remark('No passage has the quoted words, so they were relaxed to ordinary words.');
const CAPPED = remark(
  `incomplete: only the best ${MAX_CANDIDATES} passages were looked at; narrow the path, or use mode=exact`,
);

export async function findRanked(searcher: Searcher, scope: Scope, request: SearchRequest): Promise<Findings> {
  const { query, page } = request;
  if (request.filesOnly) {
    const result = await searcher.rankFiles(scope, query, page);
    return { ...outcomeOf(result), ...fileFindings(result.items.map((file) => ({ file }))) };
  }
  const result = await searcher.rank(scope, query, page);
  const bytesAt = (place: number): number => EXCERPT_BYTES[Math.min(page.offset + place, EXCERPT_BYTES.length - 1)];
  return {
    ...outcomeOf(result),
    count: result.items.length,
    files: result.items.map(({ file }) => file),
    show: (count, scale) => ({
      hits: result.items.slice(0, count).map((passage, place) => ({
        ...hitOf(searcher, passage, Math.max(LEAST_EXCERPT_BYTES, bytesAt(place) * scale)),
        ...(request.explain && { explanation: passage.explanation }),
      })),
    }),
  };
}

function outcomeOf(result: RankResult<unknown>): Pick<Findings, 'hasMore' | 'remarks' | 'absent'> {
  const { items, hasMore, relaxed, capped, absent, language, respelling } = result;
  const words = absent.map((word) => clipEnd(word, ABSENT.bytes));
  const otherLanguage = language ? `; the files are in ${language}, so ask in that` : '';
  return {
    hasMore,
    absent: absent.length > 0 ? absent : undefined,
    remarks: [
      ...(absent.length > 0 ? [remark(`absent: ${someOf(words, ABSENT.words)}${otherLanguage}`)] : []),
      ...(relaxed && items.length > 0 ? [RELAXED] : []),
      ...(capped ? [CAPPED] : []),
      ...(respelling ? [remark(`No file has "${respelling.word}". Did you mean: ${respelling.names.join(', ')}`)] : []),
    ],
  };
}

/** A passage with as many of its best lines as fit in `bytes`. A table's row comes with the table's header. */
function hitOf(searcher: Searcher, passage: RankedPassage, bytes: number): Hit {
  const { file, first, last, titleLine, copies, copyCount } = passage;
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
  const places = copies.map(({ file: { path }, first, last }) => ({ path, first, last }));
  const also = copyCount > 0 ? { also: { places, more: copyCount - places.length } } : {};
  return { path: file.path, first, last, title: titleOf(outline, titleLine), lines, ...also };
}
