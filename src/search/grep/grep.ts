import { UsageProblem } from '../../problem.ts';
import { floorIndex } from '../../store/floor-index.ts';
import type { IndexedFile } from '../../store/snapshot.ts';
import { Trait } from '../../text/file-traits.ts';
import type { Call } from '../../tools/call.ts';
import { bytesOf, clipEnd, clipLine } from '../../tools/clip.ts';
import type { Findings, Hit, PageRequest } from '../../tools/hits.ts';
import { counted, remark } from '../../tools/remarks.ts';
import { headerRowOf, titleOf } from '../../tools/title.ts';
import type { Scope } from '../scope.ts';
import { exactMatcher, type LineMatcher } from './line-matcher.ts';
import { candidateBlocks } from './prefilter.ts';

const LINE_BYTES = 240;

interface MatchingLine {
  file: number;
  number: number;
  text: string;
}

/** Exact and regex search: matching lines in the order of their paths. It stops once the page is full. */
export async function findMatchingLines(
  call: Call,
  scope: Scope,
  query: string,
  mode: 'exact' | 'regex',
  page: PageRequest,
): Promise<Findings> {
  if (/[\r\n]/.test(query)) throw new UsageProblem(`${mode} search matches within one line. Search for a single line.`);
  const matcher = mode === 'exact' ? exactMatcher(query) : new (await import('./regex-matcher.ts')).RegexMatcher(query);
  const found = await scan(call, scope, matcher, page.offset, page.limit + 1);
  const lines = found.slice(0, page.limit).map((line) => ({
    ...line,
    focus: bytesOf(line.text) > LINE_BYTES / 4 ? matcher.focusIn(line.text) : 0,
  }));
  const files = new Map(lines.map(({ file }) => [file, call.view.snapshot.file(file)]));
  const documents = new Map(
    [...files].flatMap(([number, file]) => (isDocument(file) ? [[number, placesIn(file)]] : [])),
  );
  const abandoned = `incomplete: ${counted(matcher.abandonedLines, 'line')} took too long to match; simplify the pattern`;
  return {
    count: lines.length,
    hasMore: found.length > lines.length,
    files: [...files.values()],
    remarks: matcher.abandonedLines > 0 ? [remark(abandoned)] : [],
    show: (count, scale) =>
      [...files].flatMap(([file, { path }]): Hit[] => {
        const shown = lines
          .slice(0, count)
          .filter((line) => line.file === file)
          .map(({ number, text, focus }) => ({ number, text: clipLine(text, focus, LINE_BYTES * scale) }));
        if (shown.length === 0) return [];
        const [first, last] = [shown[0].number, shown[shown.length - 1].number];
        return [{ path, first, last, title: documents.get(file)?.(shown) ?? '', lines: shown }];
      }),
  };
}

function isDocument({ shard, slot }: IndexedFile): boolean {
  return Boolean(shard.traits(slot) & Trait.extracted);
}

/** A document's line numbers mean nothing to a person, so its hit names the sheets, slides or pages, and the columns. */
function placesIn({ shard, slot }: IndexedFile): (lines: Hit['lines']) => string {
  const { outline } = shard.details(slot);
  return (lines) => {
    const places = new Map<string, number>();
    for (const { number } of lines)
      if (!places.has(titleOf(outline, number))) places.set(titleOf(outline, number), number);
    const names = [...places].map(([title, number]) => (places.size > 1 ? `${title} (from ${number})` : title));
    const headers = new Set(lines.map(({ number }) => headerRowOf(outline, number)));
    const [header] = headers.size === 1 ? headers : [];
    const columns = header === undefined ? [] : [`header ${shard.lines(slot, header, header)[0]}`];
    return clipEnd([...names, ...columns].filter(Boolean).join('; '), 2 * LINE_BYTES);
  };
}

async function scan(
  call: Call,
  scope: Scope,
  matcher: LineMatcher,
  skip: number,
  most: number,
): Promise<MatchingLine[]> {
  const { pacer, view } = call;
  const found: MatchingLine[] = [];
  let toSkip = skip;
  for (const index of scope.shards) {
    if (pacer.due && !(await pacer.proceed())) break;
    const shard = view.snapshot.shard(index);
    const firstFile = view.snapshot.shardStarts[index];
    const candidates = candidateBlocks(shard, matcher.needs);
    const offsets = shard.column('blockOffsets');
    for (let block = 0; block + 1 < offsets.length; block++) {
      if (!(candidates[block >> 3] & (1 << (block & 7)))) continue;
      const [blockLines, fileLines] = [shard.column('blockLines'), shard.column('fileLines')];
      const slotOf = (line: number): number => floorIndex(fileLines, line);
      const inScope = scope.files.subarray(
        firstFile + slotOf(blockLines[block]),
        firstFile + slotOf(blockLines[block + 1] - 1) + 1,
      );
      if (!inScope.includes(1)) continue;
      if (pacer.due && !(await pacer.proceed())) return found;

      const bytes = shard.peek('text', offsets[block], offsets[block + 1]);
      let texts: string[] | undefined;
      for (const place of matcher.matchesIn(bytes)) {
        const line = blockLines[block] + place;
        const slot = slotOf(line);
        if (!scope.files[firstFile + slot] || toSkip-- > 0) continue;
        texts ??= bytes.toString().split('\n');
        if (found.push({ file: firstFile + slot, number: line - fileLines[slot] + 1, text: texts[place] }) === most)
          return found;
      }
    }
  }
  return found;
}
