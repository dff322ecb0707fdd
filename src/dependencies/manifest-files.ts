/** The manifests and lock files of one tree. Each is parsed once, from its served text, and a broken one is noted. */
import { posix } from 'node:path';
import { folderOf, foldersAbove } from '../text/paths.ts';
import type { DeclaredPackage, Module, SourceLine } from './model.ts';

/** Reads the files of one package manager. It is given those that `manifest-paths.ts` names. */
export interface Ecosystem {
  /** It reads no lock file, since it is asked of every project. */
  findPackages(files: ManifestFiles): DeclaredPackage[];
  readModules(files: ManifestFiles, findPublished: PublishedLookup): Module[];
}

/** Finds the manifest of a Maven package, at exactly that version, in any tree that the caller may see. */
export type PublishedLookup = (name: string, version: string) => { files: ManifestFiles; manifest: string } | undefined;

/** A file that is not written as its format demands. */
export class MalformedManifest extends Error {}

export interface BrokenManifest {
  /** With its tree's name. */
  path: string;
  reason: string;
}

/** After this many texts that were not found, a finder stops looking, so that no file takes quadratic time. */
const MAX_MISSES = 20;

export class ManifestText {
  constructor(
    /** With its tree's name. */
    readonly path: string,
    readonly text: string,
  ) {}

  at(line: number): SourceLine {
    return { path: this.path, line };
  }

  /** Gives the lines of offsets, which must come in ascending order. */
  private lineCounter(): (offset: number) => SourceLine {
    let line = 1;
    let lineEnd = this.text.indexOf('\n');
    return (offset) => {
      for (; lineEnd >= 0 && lineEnd < offset; lineEnd = this.text.indexOf('\n', lineEnd + 1)) line++;
      return this.at(line);
    };
  }

  /** Gives the lines on which texts end, for parsers that keep no positions. Ask in the order of the file. */
  finder(after = ''): (wanted: string) => SourceLine {
    const lineAt = this.lineCounter();
    let offset = Math.max(this.text.indexOf(after), 0) + after.length;
    let misses = 0;
    return (wanted) => {
      const found = misses < MAX_MISSES ? this.text.indexOf(wanted, offset) : -1;
      if (found < 0) misses++;
      else offset = found + wanted.length;
      return lineAt(offset - 1);
    };
  }

  /** Each match of a global pattern, with the line on which it starts. */
  matches(pattern: RegExp): { groups: (string | undefined)[]; stated: SourceLine }[] {
    const lineAt = this.lineCounter();
    return Array.from(this.text.matchAll(pattern), (match) => ({
      groups: match.slice(1),
      stated: lineAt(match.index),
    }));
  }

  /** The same lines without their comments. The pattern's first group is a string, which stays. */
  withoutComments(stringOrComment: RegExp): ManifestText {
    const blank = (match: string, string?: string): string => string ?? match.replace(/[^\n]+/g, '');
    return new ManifestText(this.path, this.text.replace(stringOrComment, blank));
  }
}

/** What is known of a tree's manifests, by their paths. It outlives a call, so it holds nothing of one. */
export interface ParsedManifests {
  parsed: Map<string, unknown>;
  /** Why a file could not be parsed. */
  reasons: Map<string, string>;
}

export class ManifestFiles {
  private readonly served: Set<string>;

  constructor(
    private readonly treeName: string,
    private readonly paths: readonly string[],
    private readonly readText: (path: string) => string,
    private readonly known: ParsedManifests,
  ) {
    this.served = new Set(paths);
  }

  /** Those of the files parsed so far that could not be understood. */
  get broken(): BrokenManifest[] {
    return [...this.known.reasons].map(([path, reason]) => ({ path: `${this.treeName}/${path}`, reason }));
  }

  has(path: string): boolean {
    return this.served.has(path);
  }

  /** The file of that name in the same folder as `path`, or else in the nearest folder above. */
  nearest(path: string, ...names: string[]): string | undefined {
    const candidates = foldersAbove(path).flatMap((folder) => names.map((name) => posix.join(folder, name)));
    return candidates.find((candidate) => this.has(candidate));
  }

  /** Undefined if the file is not served, or is broken. A path must always be given the same parser. */
  parse<Parsed>(path: string | undefined, parser: (file: ManifestText) => Parsed): Parsed | undefined {
    if (path === undefined || !this.has(path)) return undefined;
    if (!this.known.parsed.has(path)) {
      const file = new ManifestText(`${this.treeName}/${path}`, this.readText(path));
      try {
        if (/^<{7} /m.test(file.text)) throw new MalformedManifest('it has a merge conflict');
        this.known.parsed.set(path, parser(file));
      } catch (error) {
        // A file that is nested too deeply overflows the stack.
        if (!(error instanceof MalformedManifest || error instanceof RangeError)) throw error;
        this.known.parsed.set(path, undefined);
        this.known.reasons.set(path, error instanceof RangeError ? 'it is nested too deeply' : error.message);
      }
    }
    return this.known.parsed.get(path) as Parsed | undefined;
  }

  /** The files whose paths match and that can be parsed, the shallowest first. */
  parseAll<Parsed>(pattern: RegExp, parser: (file: ManifestText) => Parsed): [path: string, parsed: Parsed][] {
    return this.paths
      .filter((path) => pattern.test(path))
      .sort((a, b) => a.split('/').length - b.split('/').length)
      .flatMap((path): [string, Parsed][] => {
        const parsed = this.parse(path, parser);
        return parsed === undefined ? [] : [[path, parsed]];
      });
  }
}

export function beside(path: string, name: string): string {
  return posix.join(folderOf(path), name.replaceAll('\\', '/'));
}

/** The way from the folder of one file down to that of another. Empty if they are in the same folder. */
export function folderBelow(upper: string, lower: string): string {
  return folderOf(lower.slice(upper.lastIndexOf('/') + 1));
}
