/** Finds by text the lines that have a name, the files that have its owner, and the files that are named after it. */
import { NumberList } from '../../analysis/number-collections.ts';
import { type LineVerdict, VERDICTS } from '../../code/verdict.ts';
import { fileName } from '../../text/paths.ts';
import type { SearchContext } from '../context.ts';
import { scan } from '../grep/scan.ts';
import type { Scope } from '../scope.ts';
import type { NamePattern } from './name-pattern.ts';
import { filterScope, listFiles } from './scans.ts';

/** The lines of one file that have the name. */
export interface NameLines {
  file: number;
  traits: number;
  lines: Uint32Array;
  /** For each of `lines`, 1 if it spells the name exactly as the query does. */
  spelledAlike: Uint32Array;
  /** For each of `lines`, its place in `VERDICTS`. A line is unsure until it is judged. */
  verdicts: Uint8Array;
}

export const UNSURE = VERDICTS.indexOf('unsure');

export async function findLines(context: SearchContext, scope: Scope, name: NamePattern): Promise<NameLines[]> {
  const [lines, spelledAlike] = [new NumberList(), new NumberList()];
  const starts: { file: number; start: number }[] = [];
  await scan(context, scope, name.matcher, (file, line, spelling) => {
    if (starts.at(-1)?.file !== file) starts.push({ file, start: lines.length });
    lines.push(line);
    spelledAlike.push(Number(spelling === name.spelling));
    return true;
  });
  const [allLines, allAlike, allVerdicts] = [
    lines.view(),
    spelledAlike.view(),
    new Uint8Array(lines.length).fill(UNSURE),
  ];
  return starts.map(({ file, start }, at) => ({
    file,
    traits: context.files.traits(file),
    lines: allLines.subarray(start, starts[at + 1]?.start),
    spelledAlike: allAlike.subarray(start, starts[at + 1]?.start),
    verdicts: allVerdicts.subarray(start, starts[at + 1]?.start),
  }));
}

/** Adds lines that were not found by text. One that is there already keeps the better of its verdicts. */
export function addJudgedLines(uses: NameLines, judged: ReadonlyMap<number, LineVerdict>): void {
  if (judged.size === 0) return;
  const places = new Map([...uses.lines].map((line, at) => [line, at]));
  const lines = Uint32Array.from(new Set([...uses.lines, ...judged.keys()])).sort();
  const { verdicts, spelledAlike } = uses;
  const verdictOf = (line: number): number =>
    Math.min(verdicts[places.get(line) ?? -1] ?? Infinity, VERDICTS.indexOf(judged.get(line) ?? 'comment'));
  uses.lines = lines;
  uses.verdicts = Uint8Array.from(lines, verdictOf);
  uses.spelledAlike = lines.map((line) => spelledAlike[places.get(line) ?? -1] ?? 1);
}

/** The files that mention an owner. A module is often named only by its path, so that counts too. */
export async function narrowToOwner(context: SearchContext, scope: Scope, { owner }: NamePattern): Promise<Scope> {
  if (!owner) return scope;
  const narrowed = filterScope(scope, (path) => owner.pattern.test(path));
  await scan(context, scope, owner.matcher, (file) => {
    narrowed.files[file] = 1;
    return true;
  });
  return narrowed;
}

/** A component or a query that has a file to itself is named by that file, and seldom inside it. */
const SELF_DEFINING = /\.(?:vue|svelte|astro|razor|sql)$/i;

/** Adds the first line of each file that is itself the definition, and keeps the files in order. */
export function addDefiningFiles(
  { files }: SearchContext,
  scope: Scope,
  name: NamePattern,
  found: NameLines[],
): NameLines[] {
  const isNamed = (path: string): boolean => {
    if (!SELF_DEFINING.test(path)) return false;
    const stem = fileName(path).replace(SELF_DEFINING, '');
    return name.pattern.exec(stem)?.[0] === stem;
  };
  const byFile = new Map(found.map((uses) => [uses.file, uses]));
  for (const file of listFiles(filterScope(scope, isNamed))) {
    // `orders.sql` that creates the table `orders` has its definition in the outline.
    if (files.lineCount(file) === 0 || name.pattern.test(files.sectionNames(file))) continue;
    const known = byFile.get(file);
    const others = (column?: Uint32Array | Uint8Array): number[] =>
      [...(column ?? [])].slice(known?.lines[0] === 1 ? 1 : 0);
    byFile.set(file, {
      file,
      traits: files.traits(file),
      lines: Uint32Array.from([1, ...others(known?.lines)]),
      spelledAlike: Uint32Array.from([1, ...others(known?.spelledAlike)]),
      verdicts: Uint8Array.from([VERDICTS.indexOf('definition'), ...others(known?.verdicts)]),
    });
  }
  return [...byFile.values()].sort((a, b) => a.file - b.file);
}

export function countLines(found: readonly NameLines[], test: (verdict: number) => boolean = () => true): number {
  return found.reduce(
    (sum, { verdicts }) => verdicts.reduce((count, verdict) => count + Number(test(verdict)), sum),
    0,
  );
}
