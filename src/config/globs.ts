import picomatch from 'picomatch';
import { hasControls } from '../text/printable.ts';

/** Where names ignore case, a rule that keeps files out must too. */
export const NAMES_IGNORE_CASE = process.platform === 'win32' || process.platform === 'darwin';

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

/** One of the user's globs. It covers what it matches, and all that is inside a folder that it matches. */
export class Glob {
  /** Whether it has covered any path yet. */
  used = false;
  private readonly matches: (path: string) => boolean;
  private readonly literal: string;
  private readonly fixedStart: string;

  /** A `wide` glob errs on the side of matching: without a `/`, it matches at any depth. */
  constructor(
    readonly source: string,
    wide: boolean,
  ) {
    const glob = tidyGlob(source);
    const anywhere = wide && !/[\\/]./.test(source.trim());
    const placed = anywhere ? `**/${glob}` : glob;
    this.matches = picomatch([placed, `${placed}/**`], {
      dot: true,
      nocase: wide && NAMES_IGNORE_CASE,
      windows: false,
    });
    // Real folders have names such as `案件 (旧)` and `[id]`.
    this.literal = `${anywhere ? '' : '\0'}/${glob.replace(/\/\*\*$/, '')}/`;
    this.fixedStart = glob.replace(/[^/]*[*?[\]{}()!+@|].*/, '');
  }

  covers(path: string): boolean {
    const covered = this.matches(path) || `\0/${path}/`.includes(this.literal);
    this.used ||= covered;
    return covered;
  }

  /** For a glob that is not wide: false if nothing in this folder can match. */
  mayReachInto(folder: string): boolean {
    return folder.startsWith(this.fixedStart) || this.fixedStart.startsWith(`${folder}/`);
  }
}
