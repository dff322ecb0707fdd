import { MAX_CANDIDATES } from '../limits.ts';
import { sectionsAround } from '../text/section.ts';
import { absentSubjects } from './absence.ts';
import type { PageRequest, SearchContext } from './context.ts';
import { copiesOf, withoutCopies } from './copies.ts';
import { chooseLines, type ExcerptLine } from './excerpt.ts';
import { type Explanation, explain } from './explanation.ts';
import type { FileInfo } from './file-reader.ts';
import { type Language, languageOf } from './language.ts';
import { filledRange, readPassage } from './passage.ts';
import { type Ranking, rank } from './rank.ts';
import type { Candidate } from './retrieve/candidate.ts';
import type { Scope } from './scope.ts';
import { type Respelling, respell } from './spelling.ts';

/** Lines of a file, without the blank ones at their ends. */
export interface LineRange {
  file: FileInfo;
  first: number;
  last: number;
}

export interface RankedPassage extends LineRange {
  score: number;
  explanation: Explanation;
  /** The line whose enclosing sections give it its title. */
  titleLine: number;
  /** The lines that answer, the best first. */
  lines: ExcerptLine[];
  /** Where other files have the same text: the first few places, and how many there are. */
  copies: LineRange[];
  copyCount: number;
}

export interface RankResult<Item> {
  items: Item[];
  hasMore: boolean;
  /** No passage has the quoted words, so they were taken as ordinary ones. */
  relaxed: boolean;
  /** More passages may qualify than were looked at. */
  capped: boolean;
  /** The query's subjects that are in no file. This and the rest are given only on the first page. */
  absent: string[];
  /** With absent subjects: the files' language, if it is not the query's. */
  language?: Language;
  respelling?: Respelling;
}

const COPIES_LISTED = 3;
/** Where too few candidates are distinct to fill a page, this many times as many are asked for. */
const GROWTH = 4;

/** One page of the best passages, each with its excerpt. A passage that copies a better one is folded into it. */
export async function rankPassages(
  context: SearchContext,
  scope: Scope,
  text: string,
  page: PageRequest,
): Promise<RankResult<RankedPassage>> {
  const { ranking, result } = await rankPage(context, scope, text, page, withoutCopies);
  const items: RankedPassage[] = [];
  for (const hit of result.items) {
    if (context.pacer.due) await context.pacer.proceed();
    items.push(await describe(context, ranking, hit, page.offset + items.length));
  }
  return { ...result, items };
}

/** One page of files, in the order of their best passages. */
export async function rankFiles(
  context: SearchContext,
  scope: Scope,
  text: string,
  page: PageRequest,
): Promise<RankResult<FileInfo>> {
  const { result } = await rankPage(context, scope, text, page, async (_, candidates) => {
    const seen = new Set<number>();
    return candidates.filter(({ file }) => !seen.has(file) && seen.add(file));
  });
  return { ...result, items: result.items.map(({ file }) => context.files.info(file)) };
}

async function rankPage(
  context: SearchContext,
  scope: Scope,
  text: string,
  { offset, limit }: PageRequest,
  distinct: (context: SearchContext, candidates: Candidate[], most: number) => Promise<Candidate[]>,
): Promise<{ ranking: Ranking; result: RankResult<Candidate> }> {
  const wanted = offset + limit + 1;
  for (let size = wanted; ; size *= GROWTH) {
    const ranking = await rank(context, scope, text, size);
    const { candidates, relaxed, capped } = ranking;
    const kept = await distinct(context, candidates, wanted);
    const mayHaveMore = candidates.length >= size && size < MAX_CANDIDATES && !context.pacer.timedOut;
    if (kept.length < wanted && mayHaveMore) continue;
    const gaps = offset === 0 && !context.pacer.timedOut ? await gapsIn(context, scope, ranking) : { absent: [] };
    const items = kept.slice(offset, offset + limit);
    return { ranking, result: { items, hasMore: kept.length >= wanted, relaxed, capped, ...gaps } };
  }
}

/** What the query asks for and the files lack. */
async function gapsIn(
  context: SearchContext,
  scope: Scope,
  { query, finders }: Ranking,
): Promise<Pick<RankResult<never>, 'absent' | 'language' | 'respelling'>> {
  const { terms } = finders.code;
  const absent = scope.projects.length > 0 ? absentSubjects(query, terms, scope) : [];
  const language = absent.length > 0 ? await languageOf(context, scope) : undefined;
  return {
    absent,
    language: language === (query.isJapanese ? 'Japanese' : 'English') ? undefined : language,
    respelling: await respell(context, scope, query, terms),
  };
}

async function describe(
  context: SearchContext,
  ranking: Ranking,
  hit: Candidate,
  place: number,
): Promise<RankedPassage> {
  const { files } = context;
  const passage = readPassage(files, hit);
  const finder = ranking.finders[hit.kind];
  const range = filledRange(hit);
  const lines = chooseLines(passage, finder, place);
  const best = lines[0]?.number ?? range.first;
  // A line outside every section, such as an import, borrows the title of the next one in the passage.
  const isTitled = sectionsAround(passage.outline, best).length > 0;
  const titleLine = isTitled ? best : (passage.named.find(({ line }) => line > best)?.line ?? best);
  const copies = await copiesOf(context, hit, finder, ranking.postings);
  return {
    file: files.info(hit.file),
    ...range,
    score: hit.score,
    explanation: explain(hit),
    titleLine,
    lines,
    copies: copies.slice(0, COPIES_LISTED).map((copy) => ({ file: files.info(copy.file), ...filledRange(copy) })),
    copyCount: copies.length,
  };
}
