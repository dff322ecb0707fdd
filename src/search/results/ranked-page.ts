/** Turns a ranking into one page of hits: folds copies together, chooses excerpts, and notes what the files lack. */
import { Field } from '../../analysis/term-key.ts';
import { DEFAULT_RANKED_HITS, MAX_CANDIDATES, WHOLE_HIT_TOKENS } from '../../limits.ts';
import { tokensOfNumbered } from '../../text/clip.ts';
import { Trait } from '../../text/file-traits.ts';
import type { LineRange } from '../../text/lines.ts';
import { sectionsAround } from '../../text/section.ts';
import type { FileInfo, PageRequest, SearchContext } from '../context.ts';
import { type Ranking, rank } from '../rank.ts';
import { type Explanation, explain } from '../rerank/rerank.ts';
import { type Candidate, filledRange, type PassageRef, readPassage } from '../retrieve/candidate.ts';
import { loadLayout, type QueryPostings } from '../retrieve/query-postings.ts';
import type { Scope } from '../scope.ts';
import { absentSubjects, type Respelling, respell } from './absence.ts';
import { chooseLines, type ExcerptLine } from './excerpt.ts';
import { detectLanguage, type ProseLanguage } from './prose-language.ts';
import { wholeSpan } from './whole-hit.ts';

/** Lines of a file, without the blank ones at their ends. For an HTML page, these and all others count its text. */
interface FileRange extends LineRange {
  file: FileInfo;
}

export interface RankedPassage extends FileRange {
  score: number;
  explanation: Explanation;
  /** The line whose enclosing sections give it its title. */
  titleLine: number;
  /** The lines that answer, the best first. */
  lines: ExcerptLine[];
  /** For the best hits, the lines that are short enough to show whole. */
  whole?: LineRange;
  /** Where other files have the same text: the first few places, and how many there are. */
  copies: FileRange[];
  copyCount: number;
}

export interface RankResult<Item> {
  items: Item[];
  hasMore: boolean;
  /** No passage has the quoted words, so they were taken as ordinary ones. */
  relaxed: boolean;
  /** More passages may qualify than were looked at. */
  capped: boolean;
  /** The query's subjects that are in no file. This, `language` and `respelling` are given only on the first page. */
  absent: string[];
  /** With absent subjects: the files' language, if it is not the query's. */
  language?: ProseLanguage;
  respelling?: Respelling;
}

const COPIES_LISTED = 3;
/** How many of the next hits may be whole for scoring this share of the best, and the room for all whole hits then. */
const RUNNERS_UP = { count: 2, share: 0.9, tokens: WHOLE_HIT_TOKENS * 0.65 };
/** How many hits must start within how many lines of the best, itself included, and the room that they then share. */
const CLUSTER = { hits: 4, lines: 130, tokens: 2 * WHOLE_HIT_TOKENS };
/** Where too few candidates are distinct to fill a page, this many times as many are asked for. */
const GROWTH = 4;

/** One page of the best passages, each with its excerpt. A passage that a better hit already shows is left out. */
export async function rankPassages(
  context: SearchContext,
  scope: Scope,
  text: string,
  page: PageRequest,
): Promise<RankResult<RankedPassage>> {
  let whole: LineRange | undefined;
  const { ranking, result } = await rankPage(context, scope, text, page, ({ candidates, finders }, most) => {
    const [best] = candidates;
    whole = best && wholeSpan(context.files, best, finders[best.kind]);
    const isShown = (other: Candidate): boolean =>
      whole !== undefined &&
      other !== best &&
      other.file === best.file &&
      holds(whole, filledRange(readPassage(context.files, other)));
    return withoutCopies(
      context,
      candidates.filter((other) => !isShown(other)),
      most,
    );
  });
  const items: RankedPassage[] = [];
  for (const hit of result.items) {
    if (context.pacer.due) await context.pacer.proceed();
    const place = page.offset + items.length;
    const item = await describeHit(context, ranking, hit, place);
    items.push(place === 0 && whole ? { ...item, ...(holds(item, whole) ? {} : whole), whole } : item);
  }
  if (page.offset === 0) showRunnersUpWhole(context, items);
  return { ...result, items };
}

/**
 * The room that the best hit leaves goes to other passages of its file, and to those that score nearly as well. Where
 * several hits stand together in one document, that part of it is the answer, and would be read next: it gets more room.
 */
function showRunnersUpWhole({ files }: SearchContext, hits: readonly RankedPassage[]): void {
  const [best] = hits;
  if (!best) return;
  const tokensIn = ({ file }: RankedPassage, { first, last }: LineRange): number =>
    tokensOfNumbered(files.rankedLines(file.id, first, last));
  const isDocs = (best.file.traits & Trait.docs) !== 0;
  const near = hits
    .slice(0, DEFAULT_RANKED_HITS)
    .filter(({ file, first }) => file.id === best.file.id && Math.abs(first - best.first) <= CLUSTER.lines);
  const isCluster = isDocs && near.length >= CLUSTER.hits;
  let room = (isCluster ? CLUSTER : RUNNERS_UP).tokens - (best.whole ? tokensIn(best, best.whole) : 0);
  for (const [at, hit] of hits.entries()) {
    const isRunnerUp =
      hit.file.id === best.file.id || (at <= RUNNERS_UP.count && hit.score >= best.score * RUNNERS_UP.share);
    if (hit.whole || !(isCluster ? near.includes(hit) : isRunnerUp)) continue;
    const tokens = tokensIn(hit, hit);
    if (tokens > room) continue;
    hit.whole = { first: hit.first, last: hit.last };
    room -= tokens;
  }
}

function holds(outer: LineRange, inner: LineRange): boolean {
  return outer.first <= inner.first && inner.last <= outer.last;
}

/** One page of files, in the order of their best passages. */
export async function rankFiles(
  context: SearchContext,
  scope: Scope,
  text: string,
  page: PageRequest,
): Promise<RankResult<FileInfo>> {
  const { result } = await rankPage(context, scope, text, page, async ({ candidates }) => {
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
  distinct: (ranking: Ranking, most: number) => Promise<Candidate[]>,
): Promise<{ ranking: Ranking; result: RankResult<Candidate> }> {
  const wanted = offset + limit + 1;
  for (let size = wanted; ; size *= GROWTH) {
    const ranking = await rank(context, scope, text, size);
    const { candidates, relaxed, capped } = ranking;
    const kept = await distinct(ranking, wanted);
    const mayHaveMore = candidates.length >= size && size < MAX_CANDIDATES && !context.pacer.timedOut;
    if (kept.length < wanted && mayHaveMore) continue;
    const gaps = offset === 0 && !context.pacer.timedOut ? await findGaps(context, scope, ranking) : { absent: [] };
    const items = kept.slice(offset, offset + limit);
    return { ranking, result: { items, hasMore: kept.length >= wanted, relaxed, capped, ...gaps } };
  }
}

/** What the query asks for and the files lack. */
async function findGaps(
  context: SearchContext,
  scope: Scope,
  { query, finders }: Ranking,
): Promise<Pick<RankResult<never>, 'absent' | 'language' | 'respelling'>> {
  const { terms } = finders.code;
  const absent = scope.projects.length > 0 ? await absentSubjects(context, scope, query, terms) : [];
  const language = absent.length > 0 ? await detectLanguage(context, scope) : undefined;
  return {
    absent,
    language: language === (query.isJapanese ? 'Japanese' : 'English') ? undefined : language,
    respelling: await respell(context, scope, query, terms),
  };
}

async function describeHit(
  context: SearchContext,
  ranking: Ranking,
  hit: Candidate,
  place: number,
): Promise<RankedPassage> {
  const { files } = context;
  const passage = readPassage(files, hit);
  const finder = ranking.finders[hit.kind];
  const range = filledRange(passage);
  const lines = chooseLines(passage, finder, place);
  const best = lines[0]?.number ?? range.first;
  // A line outside every section, such as an import, borrows the title of the next one in the passage.
  const isTitled = sectionsAround(passage.outline, best).length > 0;
  const titleLine = isTitled ? best : (passage.named.find(({ line }) => line > best)?.line ?? best);
  const copies = await findCopies(context, hit, passage.text.trim(), ranking.postings);
  return {
    file: files.info(hit.file),
    ...range,
    score: hit.score,
    explanation: explain(hit),
    titleLine,
    lines,
    copies: copies
      .slice(0, COPIES_LISTED)
      .map((copy) => ({ file: files.info(copy.file), ...filledRange(readPassage(files, copy)) })),
    copyCount: copies.length,
  };
}

/** Copies may differ by this many bytes of blank lines at their ends. */
const SLACK_BYTES = 8;

/** The first `most` candidates, leaving out any that has the same text as a better one in another file. */
async function withoutCopies(
  { pacer }: SearchContext,
  candidates: readonly Candidate[],
  most: number,
): Promise<Candidate[]> {
  const fileWith = new Map<string, number>();
  const kept: Candidate[] = [];
  for (const candidate of candidates) {
    if (kept.length === most) break;
    if (pacer.due) await pacer.proceed();
    const text = readText(candidate);
    // A file that matches by its name alone is a hit of its own, whatever its text.
    if ((fileWith.get(text) ?? candidate.file) !== candidate.file && candidate.signals.file) continue;
    if (!fileWith.has(text)) fileWith.set(text, candidate.file);
    kept.push(candidate);
  }
  return kept;
}

/**
 * The passages of other files in scope that have the same text, in the order of their paths. A copy has every term that
 * the hit has, so only the postings of the rarest need to be looked through. The time limit may cut the list.
 */
async function findCopies(
  { pacer }: SearchContext,
  hit: Candidate,
  text: string,
  found: QueryPostings,
): Promise<PassageRef[]> {
  const { shards, postings } = found;
  const rarest = rarestTermIn(hit, found);
  if (rarest === undefined) return [];
  const [tokens, bytes] = [hit.shard.column('passageLengths')[hit.passage], sizeOf(hit)];
  const copies = new Map<number, PassageRef>();
  const inOrder = (): PassageRef[] => [...copies.values()].sort((a, b) => a.file - b.file);
  for (const { shard, firstFile, runs } of shards) {
    const lengths = shard.column('passageLengths');
    for (const { field, start, end } of runs[rarest]) {
      for (let at = start; field === Field.body && at < end; at++) {
        const passage = postings.passages[at];
        if (lengths[passage] !== tokens) continue;
        const slot = loadLayout(shard).slots[passage];
        const other = { file: firstFile + slot, shard, slot, passage };
        const isNew = other.file !== hit.file && !copies.has(other.file);
        if (!isNew || Math.abs(sizeOf(other) - bytes) > SLACK_BYTES) continue;
        if (pacer.due && !(await pacer.proceed())) return inOrder();
        if (readText(other) === text) copies.set(other.file, other);
      }
    }
  }
  return inOrder();
}

/** Of the query's terms in a passage's text, the one with the fewest postings in its shard. */
function rarestTermIn({ shard, passage }: PassageRef, { shards, postings }: QueryPostings): number | undefined {
  const { runs = [] } = shards.find((other) => other.shard === shard) ?? {};
  let rarest: { term: number; length: number } | undefined;
  for (const [term, ofTerm] of runs.entries()) {
    for (const { field, start, end } of ofTerm) {
      if (field !== Field.body || (rarest && rarest.length <= end - start)) continue;
      if (postings.passages.subarray(start, end).includes(passage)) rarest = { term, length: end - start };
    }
  }
  return rarest?.term;
}

function readText({ shard, passage }: PassageRef): string {
  return shard.passageText(passage).trim();
}

function sizeOf({ shard, passage }: PassageRef): number {
  return shard.passageBytes(passage);
}
