import { EXCERPT_LINE_BYTES } from '../../limits.ts';
import { UsageProblem } from '../../problem.ts';
import type { FileInfo, PageRequest, Scope, Searcher } from '../../search/searcher.ts';
import { clipEnd, clipLine } from '../../text/clip.ts';
import { Trait } from '../../text/file-traits.ts';
import { counted, remark } from '../remarks.ts';
import { headerRowOf, titleOf } from '../title.ts';
import type { Findings, Hit } from './hits.ts';
import { explainPatternError } from './pattern-errors.ts';

/** Exact and regex search. A hit is a file, with its matching lines. */
export async function findMatchingLines(
  searcher: Searcher,
  scope: Scope,
  text: string,
  syntax: 'exact' | 'regex',
  page: PageRequest,
): Promise<Findings> {
  if (/[\r\n]/.test(text))
    throw new UsageProblem(`${syntax} search matches within one line. Search for a single line.`);
  const { lines, hasMore, abandonedLines } = await searcher
    .grep(scope, { syntax, text }, page)
    .catch(explainPatternError);
  const files = [...new Map(lines.map(({ file }) => [file.id, file])).values()];
  const abandoned = `incomplete: ${counted(abandonedLines, 'line')} took too long to match; simplify the pattern`;
  return {
    count: lines.length,
    hasMore,
    files,
    remarks: abandonedLines > 0 ? [remark(abandoned)] : [],
    show: (count, scale) =>
      files.flatMap((file): Hit[] => {
        const shown = lines
          .slice(0, count)
          .filter((line) => line.file.id === file.id)
          .map(({ number, text, focus }) => ({
            number,
            text: clipLine(text, focus, EXCERPT_LINE_BYTES.exact * scale),
          }));
        if (shown.length === 0) return [];
        const [first, last] = [shown[0].number, shown[shown.length - 1].number];
        const title = file.traits & Trait.extracted ? placesIn(searcher, file, shown) : '';
        return [{ path: file.path, first, last, title, lines: shown }];
      }),
  };
}

/** A document's line numbers mean nothing to a person, so its hit names the sheets, slides or pages, and the columns. */
function placesIn(searcher: Searcher, file: FileInfo, lines: Hit['lines']): string {
  const { outline } = searcher.details(file);
  const places = new Map<string, number>();
  for (const { number } of lines)
    if (!places.has(titleOf(outline, number))) places.set(titleOf(outline, number), number);
  const names = [...places].map(([title, number]) => (places.size > 1 ? `${title} (from ${number})` : title));
  const headers = new Set(lines.map(({ number }) => headerRowOf(outline, number)));
  const [header] = headers.size === 1 ? headers : [];
  const columns = header === undefined ? [] : [`header ${searcher.read(file, header, header)[0]}`];
  return clipEnd([...names, ...columns].filter(Boolean).join('; '), 2 * EXCERPT_LINE_BYTES.exact);
}
