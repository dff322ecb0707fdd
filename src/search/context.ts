/** What the parts of the engine share in one call: the trees that the caller may see, and a reader of their files. */
import type { Pacer } from '../pacer.ts';
import { type FileDetails, namesIn, type Stamp } from '../store/shard-format.ts';
import type { PastTree, Snapshot, Tree } from '../store/snapshot.ts';
import { splitLines } from '../text/lines.ts';

export interface SearchContext {
  view: View;
  files: FileReader;
  pacer: Pacer;
}

/** Which stretch of the results is wanted. */
export interface PageRequest {
  offset: number;
  limit: number;
}

/** A served file, as code outside the engine knows it. */
export interface FileInfo {
  /** Its number in the snapshot. */
  id: number;
  project: Tree;
  /** Its path within the project. */
  relativePath: string;
  /** Its path with the project's name in front, as replies print it. */
  path: string;
  /** Bits of `Trait`. */
  traits: number;
  stamp: Stamp;
}

/** The cache of files' details is emptied once it holds this many sections. */
const MOST_SECTIONS_KEPT = 100_000;

const weightOf = ({ outline, page }: FileDetails): number => outline.length + (page?.origins.length ?? 0);

/** Reads a snapshot's files for one call, and caches their parsed details. */
export class FileReader {
  private readonly parsed = new Map<number, FileDetails>();
  private sectionsKept = 0;

  constructor(private readonly snapshot: Snapshot) {}

  info(id: number): FileInfo {
    const { project, relativePath, path, shard, slot } = this.snapshot.file(id);
    return { id, project, relativePath, path, traits: shard.traits(slot), stamp: shard.stamp(slot) };
  }

  traits(id: number): number {
    const { shard, slot } = this.snapshot.file(id);
    return shard.traits(slot);
  }

  /** The names of its sections as one string, which costs far less than its details. */
  sectionNames(id: number): string {
    const { shard, slot } = this.snapshot.file(id);
    const offsets = shard.column('fileDetails');
    return namesIn(shard.peek('details', offsets[slot], offsets[slot + 1]));
  }

  details(id: number): FileDetails {
    let details = this.parsed.get(id);
    if (!details) {
      const { shard, slot } = this.snapshot.file(id);
      details = shard.details(slot);
      this.sectionsKept += weightOf(details);
      if (this.sectionsKept > MOST_SECTIONS_KEPT) {
        this.parsed.clear();
        this.sectionsKept = weightOf(details);
      }
      this.parsed.set(id, details);
    }
    return details;
  }

  lineCount(id: number): number {
    const { shard, slot } = this.snapshot.file(id);
    return shard.lineCount(slot);
  }

  /** Its whole text in UTF-8. */
  bytes(id: number): Buffer {
    const { shard, slot } = this.snapshot.file(id);
    const offsets = shard.column('fileOffsets');
    return Buffer.from(shard.peek('text', offsets[slot], offsets[slot + 1]));
  }

  /** As `lines`, of the text that the file is ranked by. A passage's line numbers count these. */
  rankedLines(id: number, first = 1, last = Number.POSITIVE_INFINITY): string[] {
    const { shard, slot } = this.snapshot.file(id);
    const reading = shard.reading(slot);
    return reading === '' ? this.lines(id, first, last) : splitLines(reading).slice(first - 1, last);
  }

  /** The lines `first` to `last`, counted from 1, as far as the file has them. */
  lines(id: number, first = 1, last = Number.POSITIVE_INFINITY): string[] {
    const { shard, slot } = this.snapshot.file(id);
    const [from, to] = [Math.max(first, 1), Math.min(last, shard.lineCount(slot))];
    return from <= to ? shard.lines(slot, from, to) : [];
  }
}

/** The projects of a snapshot that a caller may see. Every look-up goes through one, so the others show nowhere. */
export class View {
  projects: readonly Tree[];
  /** Their versions and histories, which a call covers only if its path names them. */
  readonly pastTrees: readonly PastTree[];

  constructor(
    readonly snapshot: Snapshot,
    names?: readonly string[],
  ) {
    const wanted = names && new Set(names.map((name) => name.normalize('NFC')));
    this.projects = snapshot.projects.filter(({ name }) => wanted?.has(name) ?? true);
    this.pastTrees = snapshot.pastTrees.filter(({ parent }) => wanted?.has(parent) ?? true);
  }

  /** A view in which these versions are the only projects. */
  static of(snapshot: Snapshot, versions: readonly PastTree[]): View {
    const view = new View(snapshot, []);
    view.projects = versions;
    return view;
  }

  project(name: string): Tree | undefined {
    return this.projects.find((project) => project.name === name);
  }

  /** The path of every file in these projects, as replies print it. */
  paths(): string[] {
    return this.projects.flatMap(({ name, files }) => files.map((path) => `${name}/${path}`));
  }
}
