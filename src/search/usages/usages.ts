/** Puts the lines of a usages search in order, the surest first, and cuts a page from them. */
import { VERDICTS } from '../../code/verdict.ts';
import { MAX_PASSAGE_LINES } from '../../limits.ts';
import type { LineRange } from '../../text/lines.ts';
import { definedName, type Section } from '../../text/section.ts';
import type { PageRequest, SearchContext } from '../context.ts';
import {
  type FileCount,
  type FileMatches,
  LineCounts,
  type MatchPage,
  matchingLines,
  type Total,
} from '../grep/grep.ts';
import type { Scope } from '../scope.ts';
import { countLines, type NameLines, UNSURE } from './name-lines.ts';
import { NameSearch, type Namesake } from './name-search.ts';
import { isCode, isSecondary } from './scans.ts';

/** Whether lines are known to mean the name, may mean it, or are known not to. Absent if no code was parsed. */
export type Certainty = 'sure' | 'unsure' | 'other';

/** One definition or section, with its matching lines. */
export interface Usage extends FileMatches, LineRange {
  certainty?: Certainty;
}

export interface UsageFile extends FileCount {
  certainty?: Certainty;
}

export interface UsagesPage<Item> extends MatchPage<Item> {
  /** Absent if no code was parsed. */
  resolution?: {
    unsureLines: number;
    /** Those that were left off this page for meaning something else. */
    otherLines: number;
    namesakes: Namesake[];
    /** Whether a limit left some lines unsure. */
    isPartial: boolean;
  };
}

/** Some of a file's lines, by their places in `NameLines.lines`. */
interface TierPart {
  uses: NameLines;
  places: number[];
  verdict: number;
}

const isOther = (verdict: number): boolean => verdict > UNSURE;

/**
 * One page of usages. The first page holds only what may mean the name in primary files, if there is any such line.
 * `padding` is how many lines the caller will show on each side of a match, which must fit in a hit too.
 */
export async function usages(
  context: SearchContext,
  scope: Scope,
  query: string,
  { offset, limit }: PageRequest,
  padding: number,
): Promise<UsagesPage<Usage>> {
  const search = new NameSearch(context, scope, query);
  await search.findLines();
  const { found, name } = search;
  const primary = found.filter((uses) => !isSecondary(uses));
  await search.judge(primary, offset === 0);
  const leading = countLines(primary, (verdict) => !isOther(verdict));
  // Tests are parsed only for a page that may show them.
  const reachesSecondary = leading === 0 || (offset > 0 && offset + limit > leading);
  if (reachesSecondary) await search.judge(found.filter(isSecondary), false);
  const firstPageLines = leading || countLines(found, (verdict) => !isOther(verdict)) || Infinity;
  const end = Math.min(offset + limit, offset === 0 ? firstPageLines : Infinity);
  const items: Usage[] = [];
  let passed = 0;
  for (const [{ uses, places, verdict }, group] of orderGroups(context, search, MAX_PASSAGE_LINES - 2 * padding)) {
    const shown = places.slice(
      group.start + Math.max(offset - passed, 0),
      Math.min(group.end, group.start + end - passed),
    );
    if (shown.length > 0) {
      const lines = shown.flatMap((at) => matchingLines(context, name.matcher, uses.file, uses.lines, at, at + 1));
      const { first, last } = group;
      items.push({ file: context.files.info(uses.file), first, last, lines, certainty: certaintyOf(search, verdict) });
    }
    passed += group.end - group.start;
    if (passed >= end || (context.pacer.due && !(await context.pacer.proceed()) && items.length > 0)) break;
  }
  return {
    items,
    hasMore: countLines(found) > Math.min(passed, end),
    total: offset === 0 ? countTotal(context, scope, found) : undefined,
    abandonedLines: 0,
    resolution: summarize(search, reachesSecondary ? found : primary, offset === 0 && firstPageLines < Infinity),
  };
}

/** The same search, as a page of files. A file stands where its first line would. */
export async function usageFiles(
  context: SearchContext,
  scope: Scope,
  query: string,
  { offset, limit }: PageRequest,
): Promise<UsagesPage<UsageFile>> {
  const search = new NameSearch(context, scope, query);
  await search.findLines();
  const { found } = search;
  await search.judge(
    found.filter((uses) => !isSecondary(uses)),
    offset === 0,
  );
  await search.judge(found.filter(isSecondary), false);
  const verdicts = new Map<NameLines, number>();
  for (const parts of splitIntoTiers(search)) {
    const isDefining = (part: TierPart): boolean => mayDefine(context, search, part);
    const code = parts.filter(({ uses }) => isCode(uses.traits));
    for (const { uses, verdict } of [...code.filter(isDefining), ...code, ...parts]) {
      if (!verdicts.has(uses)) verdicts.set(uses, verdict);
    }
  }
  const leading = [...verdicts.values()].filter((verdict) => !isOther(verdict)).length;
  const end = Math.min(offset + limit, (offset === 0 && leading) || Infinity);
  return {
    items: [...verdicts].slice(offset, end).map(([uses, best]) => ({
      file: context.files.info(uses.file),
      count: uses.lines.length,
      certainty: certaintyOf(search, best),
    })),
    hasMore: found.length > end,
    total: offset === 0 ? countTotal(context, scope, found) : undefined,
    abandonedLines: 0,
    resolution: summarize(search, found, offset === 0 && leading > 0),
  };
}

function certaintyOf({ isParsed }: NameSearch, verdict: number): Certainty | undefined {
  if (!isParsed) return undefined;
  return verdict === UNSURE ? 'unsure' : isOther(verdict) ? 'other' : 'sure';
}

function summarize(
  search: NameSearch,
  judged: readonly NameLines[],
  leavesOthers: boolean,
): UsagesPage<Usage>['resolution'] {
  if (!search.isParsed) return undefined;
  return {
    unsureLines: countLines(judged, (verdict) => verdict === UNSURE),
    otherLines: leavesOthers ? countLines(judged, isOther) : 0,
    namesakes: search.namesakes(),
    isPartial: search.isPartial,
  };
}

/** The tiers in the order of the hits: by verdict in the primary files, then in the secondary, and last the others. */
function* splitIntoTiers({ found }: NameSearch): Generator<TierPart[]> {
  const [primary, secondary] = [found.filter((uses) => !isSecondary(uses)), found.filter(isSecondary)];
  const tier = (files: readonly NameLines[], verdict: number): TierPart[] =>
    files
      .filter(({ verdicts }) => verdicts.includes(verdict))
      .map((uses) => ({
        uses,
        verdict,
        places: [...uses.verdicts.keys()].filter((at) => uses.verdicts[at] === verdict),
      }));
  const verdicts = [...VERDICTS.keys()];
  for (const files of [primary, secondary])
    for (const verdict of verdicts.slice(0, UNSURE + 1)) yield tier(files, verdict);
  for (const files of [primary, secondary])
    for (const verdict of verdicts.slice(UNSURE + 1)) yield tier(files, verdict);
}

function mayDefine({ files }: SearchContext, { name }: NameSearch, { uses }: TierPart): boolean {
  return isCode(uses.traits) && name.pattern.test(files.sectionNames(uses.file));
}

/**
 * Every group once, in the order of the hits. In a tier, what the outlines define comes first, then code, then the
 * rest; and in each, the query's own spelling. A file's outline is read only when the order reaches it.
 */
function* orderGroups(context: SearchContext, search: NameSearch, mostLines: number): Generator<[TierPart, LineGroup]> {
  const { name } = search;
  const waiting = new Map<TierPart, LineGroup[]>();
  function* take(parts: readonly TierPart[], test: (group: LineGroup, part: TierPart) => boolean) {
    for (const part of parts) {
      const { uses, places } = part;
      const groups =
        waiting.get(part) ??
        groupLines(
          context.files.details(uses.file).outline,
          places.map((at) => uses.lines[at]),
          mostLines,
        );
      waiting.set(
        part,
        groups.filter((group) => !test(group, part)),
      );
      for (const group of groups) if (test(group, part)) yield [part, group] satisfies [TierPart, LineGroup];
    }
  }
  const definedBy = ({ section, start, end }: LineGroup, { uses, places }: TierPart): string =>
    (section && places.slice(start, end).some((at) => uses.lines[at] === section.line) && definedName(section)) || '';
  for (const tier of splitIntoTiers(search)) {
    const defining = tier.filter((part) => mayDefine(context, search, part));
    yield* take(defining, (group, part) => definedBy(group, part) === name.spelling);
    yield* take(defining, (group, part) => name.pattern.test(definedBy(group, part)));
    for (const wantsCode of [true, false]) {
      const parts = tier.filter(({ uses }) => isCode(uses.traits) === wantsCode);
      const alike = parts.filter(({ uses }) => uses.spelledAlike.includes(1));
      yield* take(alike, ({ start, end }, { uses, places }) =>
        places.slice(start, end).some((at) => uses.spelledAlike[at]),
      );
      yield* take(parts, () => true);
    }
  }
}

function countTotal(context: SearchContext, scope: Scope, found: readonly NameLines[]): Total {
  const counts = new LineCounts();
  for (const { file, lines } of found) counts.add(file, lines.length);
  return counts.total(context, scope, false);
}

/** Matching lines that are shown as one hit. */
interface LineGroup extends LineRange {
  /** The innermost named section around the lines. */
  section?: Section;
  /** Its matching lines are those from index `start` up to `end` in the list that was grouped. */
  start: number;
  end: number;
}

/**
 * Groups ascending lines by their enclosing section. A group spans its section if that has at most `mostLines`, and
 * otherwise its own lines, up to as many.
 */
function groupLines(outline: readonly Section[], lines: ArrayLike<number>, mostLines: number): LineGroup[] {
  const sections = outline.filter(({ kind }) => kind !== 'table');
  const open: Section[] = [];
  const groups: LineGroup[] = [];
  let next = 0;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at];
    while (next < sections.length && sections[next].first <= line) open.push(sections[next++]);
    while (open.length > 0 && open[open.length - 1].last < line) open.pop();
    const section = open.at(-1);
    const group = groups.at(-1);
    if (group && group.section === section && line - group.first < mostLines) {
      group.end++;
      group.last = Math.max(group.last, line);
    } else {
      const isShort = section && section.last - section.first < mostLines;
      const { first, last } = isShort ? section : { first: line, last: line };
      groups.push({ section, first, last, start: at, end: at + 1 });
    }
  }
  return groups;
}
