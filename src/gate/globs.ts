/** The globs of include, exclude and allow. One that could be read two ways is read the way that serves less. */
import picomatch from 'picomatch';
import { NAMES_IGNORE_CASE } from '../sources/letter-case.ts';
import { hasControls } from '../text/printable.ts';

/** A glob has two readings for each pair of brackets or parentheses, and all of them are compiled. */
const MAX_PAIRS = 8;

/** A glob as people type it, in the one form that we match: NFC, with `/`, and nothing around it. */
export function tidyGlob(glob: string): string {
  const tidy = glob
    .normalize('NFC')
    .trim()
    .replaceAll('\\', '/')
    .replace(/^(\.?\/)+|\/+$/g, '');
  return tidy === '.' || (tidy === '' && glob.trim() !== '') ? '**' : tidy;
}

export function globProblem(glob: string): string | undefined {
  const tidy = tidyGlob(glob);
  if (hasControls(glob)) return 'has a control character. In JSON, write each backslash twice, or use /';
  if (tidy === '') return 'is empty';
  if (tidy.startsWith('!')) return 'is negated. List what to keep under include, and what to leave out under exclude';
  if (/^[a-z]:\/|(^|\/)\.\.(\/|$)/i.test(tidy)) return "leaves the project. Write it relative to the project's root";
  return undefined;
}

/** Brackets, or parentheses with no `|` inside: glob syntax, but also common in names such as `[id]` and `案件 (旧)`. */
interface Pair {
  open: number;
  close: number;
}

function ambiguousPairs(glob: string): Pair[] {
  const pairs: Pair[] = [];
  const opened: Record<string, number[]> = { '(': [], '[': [] };
  for (const { 0: mark, index } of glob.matchAll(/[()[\]]/g)) {
    const open = mark in opened ? undefined : opened[mark === ')' ? '(' : '['].pop();
    opened[mark]?.push(index);
    if (open === undefined || (mark === ')' && glob.slice(open, index).includes('|'))) continue;
    pairs.push({ open, close: index });
  }
  return pairs;
}

/** The glob with these pairs standing for themselves. */
function escaping(glob: string, pairs: readonly Pair[]): string {
  const places = new Set(pairs.flatMap(({ open, close }) => [open, close]));
  return glob.replace(/[()[\]]/g, (mark, at: number) => (places.has(at) ? `\\${mark}` : mark));
}

function allSubsets(pairs: readonly Pair[]): Pair[][] {
  if (pairs.length > MAX_PAIRS) return [[], [...pairs]];
  return pairs.reduce<Pair[][]>((sets, pair) => sets.flatMap((set) => [set, [...set, pair]]), [[]]);
}

/** To a shell, `*(a|b)` is any number of `a` or `b`, even none. People also mean by it a star and then one of them. */
function asStarAndGroup(glob: string): string {
  return glob.replaceAll('*(', '*@(');
}

type Matcher = (path: string) => boolean;

function compileGlobs(globs: readonly string[], nocase = false): Matcher {
  const withContents = [...new Set(globs)].flatMap((glob) => [glob, `${glob}/**`]);
  return picomatch(withContents, { dot: true, nocase, windows: false });
}

/** One of the user's globs. It covers what it matches, and all that is inside a folder that it matches. */
export class Glob {
  /** Whether it has covered any path yet. */
  used = false;
  /** The glob as a plain path, for a name such as `a+b {1}`. A leading NUL ties it to the project's root. */
  private readonly verbatim: string;
  /** The folders before its first wildcard. */
  private readonly fixedStart: string;

  private constructor(
    readonly source: string,
    private readonly matches: Matcher,
    atAnyDepth: boolean,
  ) {
    const glob = tidyGlob(source);
    this.verbatim = `${atAnyDepth ? '' : '\0'}/${glob.replace(/\/\*\*$/, '')}/`;
    this.fixedStart = glob.replace(/[^/]*[*?[\]{}()!+@|].*/, '');
  }

  /** For a rule that keeps files out. It covers what any reading matches and, without a `/`, applies at any depth. */
  static wide(source: string): Glob {
    const atAnyDepth = !/[\\/]./.test(source.trim());
    const glob = `${atAnyDepth ? '**/' : ''}${tidyGlob(source)}`;
    const readings = allSubsets(ambiguousPairs(glob)).map((pairs) => escaping(glob, pairs));
    return new Glob(
      source,
      compileGlobs([...readings, ...readings.map(asStarAndGroup)], NAMES_IGNORE_CASE),
      atAnyDepth,
    );
  }

  /**
   * For a rule that lets files in. Parentheses with no `|` are part of the name, and so are brackets if one of
   * `paths`, the project's files and folders, has that very name. Without `paths`, brackets are read both ways.
   */
  static narrow(source: string, paths?: readonly string[]): Glob {
    const glob = tidyGlob(source);
    const pairs = ambiguousPairs(glob);
    const parentheses = pairs.filter(({ open }) => glob[open] === '(');
    const brackets = pairs.filter(({ open }) => glob[open] === '[');
    const readingsWith = (pair?: Pair, end?: number): string[] =>
      allSubsets(brackets)
        .filter((set) => !pair || set.includes(pair))
        .map((set) => escaping(glob.slice(0, end), [...parentheses, ...set]));
    const isInAName = (pair: Pair): boolean => {
      const stepEnd = glob.indexOf('/', pair.close);
      const matches = compileGlobs([...readingsWith(pair), ...(stepEnd < 0 ? [] : readingsWith(pair, stepEnd))]);
      return paths?.some((path) => path.includes('[') && matches(path)) ?? false;
    };
    const readings = paths ? [escaping(glob, [...parentheses, ...brackets.filter(isInAName)])] : readingsWith();
    const [asShell, asGroup] = [compileGlobs(readings), compileGlobs(readings.map(asStarAndGroup))];
    return new Glob(source, glob.includes('*(') ? (path) => asShell(path) && asGroup(path) : asShell, false);
  }

  covers(path: string): boolean {
    const covered = this.matches(path) || `\0/${path}/`.includes(this.verbatim);
    this.used ||= covered;
    return covered;
  }

  /** False if nothing in this folder can match. It holds only for a glob that `narrow` made. */
  mayReachInto(folder: string): boolean {
    return folder.startsWith(this.fixedStart) || this.fixedStart.startsWith(`${folder}/`);
  }
}
