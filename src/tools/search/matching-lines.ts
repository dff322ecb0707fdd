import { EXCERPT_LINE_BYTES } from '../../limits.ts';
import type { FileMatches, MatchingLine, MatchPage, Scope, Searcher, Usage } from '../../search/searcher.ts';
import { clipLine } from '../../text/clip.ts';
import { counted } from '../../text/phrases.ts';
import { remark } from '../remarks.ts';
import { type Findings, fileFindings, type Hit, type HitLine } from './hits.ts';
import { explainPatternError } from './pattern-errors.ts';
import { titleOfLines } from './places.ts';
import type { SearchRequest } from './request.ts';

/** Exact and regex search, where a hit is a file; and usages, where it is a definition or a section. */
export async function findMatchingLines(searcher: Searcher, scope: Scope, request: SearchRequest): Promise<Findings> {
  const { query, mode, page, context } = request;
  const pattern = { syntax: mode === 'regex' ? mode : 'exact', text: query } as const;
  if (request.filesOnly) {
    const search =
      mode === 'usages' ? searcher.usageFiles(scope, query, page) : searcher.grepFiles(scope, pattern, page);
    const result = await search.catch(explainPatternError);
    return { ...outcomeOf(result), ...fileFindings(result.items) };
  }
  const search = mode === 'usages' ? searcher.usages(scope, query, page, context) : searcher.grep(scope, pattern, page);
  const result: MatchPage<FileMatches | Usage> = await search.catch(explainPatternError);
  const drafts = result.items.map((item) => new HitDraft(searcher, item, context));
  return {
    ...outcomeOf(result),
    count: result.items.reduce((sum, { lines }) => sum + lines.length, 0),
    files: result.items.map(({ file }) => file),
    show(count, scale) {
      let left = count;
      const hits = drafts.flatMap((draft) => {
        const shown = Math.min(left, draft.item.lines.length);
        left -= shown;
        return shown > 0 ? [draft.hit(shown, scale)] : [];
      });
      return { hits };
    },
  };
}

function outcomeOf({
  hasMore,
  total,
  abandonedLines,
}: MatchPage<unknown>): Pick<Findings, 'hasMore' | 'total' | 'remarks'> {
  const abandoned = `incomplete: ${counted(abandonedLines, 'line')} took too long to match; simplify the pattern`;
  return { hasMore, total, remarks: abandonedLines > 0 ? [remark(abandoned)] : [] };
}

/** A hit with its surroundings read once, to be shown at whatever size fits. */
class HitDraft {
  /** For each match, its lines of context. They stop short of any other match, which would be taken for none. */
  private readonly around: HitLine[][];

  constructor(
    private readonly searcher: Searcher,
    readonly item: FileMatches | Usage,
    private readonly context: number,
  ) {
    this.around = (context > 0 ? item.lines : []).map(({ number, alone }) => {
      const first = Math.max(alone.first, number - context);
      return searcher
        .read(item.file, first, Math.min(alone.last, number + context))
        .map((text, at) => ({ number: first + at, text }))
        .filter((line) => line.number !== number);
    });
  }

  hit(count: number, scale: number): Hit {
    const { item, context } = this;
    const matches = item.lines.slice(0, count);
    const numbers = matches.map(({ number }) => number);
    const isUsage = 'first' in item;
    // Indentation says nothing about a line that stands alone under its definition's name.
    const shown = isUsage && context === 0 ? matches.map(withoutIndentation) : matches;
    const bytes = EXCERPT_LINE_BYTES.exact * scale;
    const lines: HitLine[] = shown.map(({ number, text, focus }) => ({ number, text: clipLine(text, focus, bytes) }));
    const around = new Map(
      this.around.slice(0, count).flatMap((near) => near.map(({ number, text }) => [number, text])),
    );
    for (const [number, text] of around) lines.push({ number, text: clipLine(text, 0, bytes), context: true });
    lines.sort((a, b) => a.number - b.number);
    const ends = [lines[0].number, lines[lines.length - 1].number, ...(isUsage ? [item.first, item.last] : [])];
    const title = titleOfLines(this.searcher, item.file, numbers);
    return { path: item.file.path, first: Math.min(...ends), last: Math.max(...ends), title, lines };
  }
}

function withoutIndentation({ text, focus, ...line }: MatchingLine): MatchingLine {
  const bare = text.trimStart();
  return { ...line, text: bare, focus: Math.max(0, focus - (text.length - bare.length)) };
}
