/** Finds where a name is defined and used, and orders the hits. It goes by text and outlines, not by types. */

import { NumberList } from '../../analysis/number-collections.ts';
import { MAX_PASSAGE_LINES } from '../../limits.ts';
import { Trait } from '../../text/file-traits.ts';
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
import { scan } from '../grep/scan.ts';
import type { Scope } from '../scope.ts';
import { type NamePattern, parseName } from './name-pattern.ts';

/** One definition or section, with its matching lines. */
export interface Usage extends FileMatches {
  first: number;
  last: number;
}

interface FileUses {
  file: number;
  traits: number;
  lines: Uint32Array;
  /** For each of `lines`, 1 if it spells the name exactly as the query does. */
  spelledAlike: Uint32Array;
}

/** Files with these traits are secondary: they use a name often, and are seldom the ones that were asked for. */
const SECONDARY = Trait.test | Trait.generated | Trait.vendored;
const NOT_CODE = Trait.docs | Trait.data;

/**
 * One page of usages. The first page holds only primary files, if any has the name. `padding` is how many lines the
 * caller will show on each side of a match, which must fit in a hit too.
 */
export async function usages(
  context: SearchContext,
  scope: Scope,
  query: string,
  { offset, limit }: PageRequest,
  padding: number,
): Promise<MatchPage<Usage>> {
  const name = parseName(query);
  const found = await findUses(context, scope, name);
  const primary = found.filter(({ traits }) => !(traits & SECONDARY));
  const end = Math.min(offset + limit, offset === 0 && primary.length > 0 ? countLines(primary) : Infinity);
  const items: Usage[] = [];
  let passed = 0;
  for (const [{ file, lines }, group] of orderGroups(context, name, found, MAX_PASSAGE_LINES - 2 * padding)) {
    const [from, to] = [group.start + Math.max(offset - passed, 0), Math.min(group.end, group.start + end - passed)];
    if (from < to) {
      const shown = matchingLines(context, name.matcher, file, lines, from, to);
      items.push({ file: context.files.info(file), first: group.first, last: group.last, lines: shown });
    }
    passed += group.end - group.start;
    if (passed >= end || (context.pacer.due && !(await context.pacer.proceed()) && items.length > 0)) break;
  }
  const total = offset === 0 ? countTotal(context, scope, found) : undefined;
  return { items, hasMore: countLines(found) > Math.min(passed, end), total, abandonedLines: 0 };
}

/** The same search, as a page of files: code, then configuration and docs, then the secondary files. */
export async function usageFiles(
  context: SearchContext,
  scope: Scope,
  query: string,
  { offset, limit }: PageRequest,
): Promise<MatchPage<FileCount>> {
  const name = parseName(query);
  const found = await findUses(context, scope, name);
  const ordered = splitIntoTiers(context, name, found).flatMap(({ defining, others }) => [
    ...defining,
    ...others.flat(),
  ]);
  return {
    items: [...new Set(ordered)]
      .slice(offset, offset + limit)
      .map(({ file, lines }) => ({ file: context.files.info(file), count: lines.length })),
    hasMore: found.length > offset + limit,
    total: offset === 0 ? countTotal(context, scope, found) : undefined,
    abandonedLines: 0,
  };
}

async function findUses(context: SearchContext, scope: Scope, name: NamePattern): Promise<FileUses[]> {
  const [lines, spelledAlike] = [new NumberList(), new NumberList()];
  const starts: { file: number; start: number }[] = [];
  await scan(context, await narrowToOwner(context, scope, name), name.matcher, (file, line, spelling) => {
    if (starts.at(-1)?.file !== file) starts.push({ file, start: lines.length });
    lines.push(line);
    spelledAlike.push(Number(spelling === name.spelling));
    return true;
  });
  const [allLines, allAlike] = [lines.view(), spelledAlike.view()];
  return starts.map(({ file, start }, at) => ({
    file,
    traits: context.files.traits(file),
    lines: allLines.subarray(start, starts[at + 1]?.start),
    spelledAlike: allAlike.subarray(start, starts[at + 1]?.start),
  }));
}

/**
 * For `Owner.name`, keeps the files that mention the owner. A module is often named only by its path, so that counts
 * too.
 */
async function narrowToOwner(context: SearchContext, scope: Scope, { owner }: NamePattern): Promise<Scope> {
  if (!owner) return scope;
  const files = new Uint8Array(scope.files.length);
  for (const project of scope.projects) {
    project.files.forEach((path, at) => {
      if (scope.files[project.firstFile + at] && owner.pattern.test(path)) files[project.firstFile + at] = 1;
    });
  }
  await scan(context, scope, owner.matcher, (file) => {
    files[file] = 1;
    return true;
  });
  return { ...scope, files };
}

/**
 * Two tiers: the primary files, then the secondary. In each, `defining` are the code files whose outlines have the
 * name, and `others` are all its files, as one list of code and one of the rest.
 */
function splitIntoTiers(
  { files }: SearchContext,
  { pattern }: NamePattern,
  found: readonly FileUses[],
): { defining: FileUses[]; others: FileUses[][] }[] {
  return [false, true].map((isSecondary) => {
    const tier = found.filter(({ traits }) => Boolean(traits & SECONDARY) === isSecondary);
    const code = tier.filter(({ traits }) => !(traits & NOT_CODE));
    return {
      defining: code.filter(({ file }) => pattern.test(files.sectionNames(file))),
      others: [code, tier.filter(({ traits }) => traits & NOT_CODE)],
    };
  });
}

/** Every group once, in the order of the hits. A file's outline is read only when the order reaches it. */
function* orderGroups(
  context: SearchContext,
  name: NamePattern,
  found: readonly FileUses[],
  mostLines: number,
): Generator<[FileUses, LineGroup]> {
  const waiting = new Map<FileUses, LineGroup[]>();
  function* take(files: readonly FileUses[], test: (group: LineGroup, uses: FileUses) => boolean) {
    for (const uses of files) {
      const groups = waiting.get(uses) ?? groupLines(context.files.details(uses.file).outline, uses.lines, mostLines);
      const left = groups.filter((group) => !test(group, uses));
      waiting.set(uses, left);
      for (const group of groups) if (test(group, uses)) yield [uses, group] satisfies [FileUses, LineGroup];
    }
  }
  const definedBy = ({ section, start, end }: LineGroup, { lines }: FileUses): string =>
    (section && lines.subarray(start, end).includes(section.line) && definedName(section)) || '';
  for (const { defining, others } of splitIntoTiers(context, name, found)) {
    yield* take(defining, (group, uses) => definedBy(group, uses) === name.spelling);
    yield* take(defining, (group, uses) => name.pattern.test(definedBy(group, uses)));
    for (const files of others) {
      const alike = files.filter(({ spelledAlike }) => spelledAlike.includes(1));
      yield* take(alike, ({ start, end }, { spelledAlike }) => spelledAlike.subarray(start, end).includes(1));
      yield* take(files, () => true);
    }
  }
}

function countLines(found: readonly FileUses[]): number {
  return found.reduce((sum, { lines }) => sum + lines.length, 0);
}

function countTotal(context: SearchContext, scope: Scope, found: readonly FileUses[]): Total {
  const counts = new LineCounts();
  for (const { file, lines } of found) counts.add(file, lines.length);
  return counts.total(context, scope, false);
}

/** Matching lines that are shown as one hit. */
interface LineGroup {
  /** The innermost named section around the lines. */
  section?: Section;
  first: number;
  last: number;
  /** Its matching lines are those from index `start` up to `end` in `FileUses.lines`. */
  start: number;
  end: number;
}

/**
 * Groups ascending lines by their enclosing section. A group spans its section if that has at most `mostLines`, and
 * otherwise its own lines, up to as many.
 */
function groupLines(outline: readonly Section[], lines: Uint32Array, mostLines: number): LineGroup[] {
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
      groups.push({
        section,
        first: isShort ? section.first : line,
        last: isShort ? section.last : line,
        start: at,
        end: at + 1,
      });
    }
  }
  return groups;
}
