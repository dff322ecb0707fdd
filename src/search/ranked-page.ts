import { sectionsAround } from '../text/section.ts';
import type { PageRequest, SearchContext } from './context.ts';
import { chooseLines, type ExcerptLine } from './excerpt.ts';
import type { FileInfo } from './file-reader.ts';
import { readPassage } from './passage.ts';
import type { TermFinder } from './query/term-finder.ts';
import { rank } from './rank.ts';
import type { Candidate } from './retrieve/candidate.ts';
import type { Scope } from './scope.ts';
import { type Respelling, respell } from './spelling.ts';

export interface RankedPassage {
  file: FileInfo;
  /** Without the blank lines at its ends. */
  first: number;
  last: number;
  score: number;
  /** The line whose enclosing sections give it its title. */
  titleLine: number;
  /** The lines that answer, the best first. */
  lines: ExcerptLine[];
}

export interface RankResult {
  passages: RankedPassage[];
  hasMore: boolean;
  /** No passage has the quoted words, so they were taken as ordinary ones. */
  relaxed: boolean;
  /** More passages may qualify than were looked at. */
  capped: boolean;
  /** Only on the first page. */
  respelling?: Respelling;
}

/** One page of the best passages, each with its excerpt. */
export async function rankedPage(
  context: SearchContext,
  scope: Scope,
  text: string,
  { offset, limit }: PageRequest,
): Promise<RankResult> {
  const { candidates, query, finders, relaxed, capped } = await rank(context, scope, text, offset + limit + 1);
  return {
    passages: candidates.slice(offset, offset + limit).map((hit) => describe(context, hit, finders[hit.kind])),
    hasMore: candidates.length > offset + limit,
    relaxed,
    capped,
    respelling: offset === 0 ? await respell(context, scope, query, finders.code.terms) : undefined,
  };
}

function describe({ files }: SearchContext, candidate: Candidate, finder: TermFinder): RankedPassage {
  const passage = readPassage(files, candidate);
  const texts = passage.text.split('\n');
  const isFilled = (text: string): boolean => text.trim() !== '';
  const first = passage.first + Math.max(0, texts.findIndex(isFilled));
  const last = passage.first + Math.max(0, texts.findLastIndex(isFilled));
  const lines = chooseLines(passage, finder);
  const best = lines[0]?.number ?? first;
  // A line outside every section, such as an import, borrows the title of the next one in the passage.
  const isTitled = sectionsAround(passage.outline, best).length > 0;
  const titleLine = isTitled ? best : (passage.named.find(({ line }) => line > best)?.line ?? best);
  return { file: files.info(candidate.file), first, last, score: candidate.score, titleLine, lines };
}
