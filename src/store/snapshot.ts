/** One state of an index as a call sees it: its trees, stored or in memory, with their files numbered in one series. */

import { CURRENT_TOKENIZER, type Tokenizer, tokenizerNamed } from '../analysis/tokenizer.ts';
import { floorIndex, sum } from '../collections.ts';
import { Problem } from '../problem.ts';
import { Trait } from '../text/file-traits.ts';
import { isPastTree, type Manifest, type PastTreeRecord, type TreeRecord } from './manifest.ts';
import { IndexDamage } from './paged-file.ts';
import { Shard } from './shard.ts';
import { checksumOfPaths, type ShardContent } from './shard-format.ts';

export interface Tree extends TreeRecord {
  kind: NonNullable<TreeRecord['kind']>;
  /** The number of its first file. */
  firstFile: number;
  japaneseDocs: boolean;
}

export type PastTree = Tree & PastTreeRecord;

export interface IndexedFile {
  project: Tree;
  /** Within the project. */
  relativePath: string;
  /** As replies print it. */
  path: string;
  shard: Shard;
  /** Its number within the shard. */
  slot: number;
}

/** A tree that was built in memory, as plain data that can be sent between threads. The shards hold its files in order. */
export interface TreeData {
  record: TreeRecord;
  shards: ShardContent[];
}

/** A tree in memory, ready to be mounted in any number of snapshots. Its shards remember what searches work out. */
export class MemoryTree {
  readonly record: TreeRecord;
  readonly shards: Shard[];
  /** Of its shards, by which a cache can bound its size. */
  readonly bytes: number;

  constructor({ record, shards }: TreeData) {
    this.record = record;
    this.shards = shards.map(Shard.inMemory);
    this.bytes = sum(shards.map(({ bytes }) => bytes.length));
  }
}

/** Files are numbered tree after tree, which is also the order in which the shards hold them. */
export class Snapshot {
  readonly projects: Tree[];
  /** Versions and histories, which a call covers only if it names them. */
  readonly pastTrees: PastTree[];
  readonly fileCount: number;
  /** The number of each shard's first file, and then `fileCount`. */
  readonly shardStarts = [0];
  private readonly treeStarts: number[];

  private constructor(
    /** It lists only the stored trees. */
    readonly manifest: Manifest,
    private readonly trees: readonly Tree[],
    readonly allShards: readonly Shard[],
    /** The stored shards that are known to hold the paths that their trees list. */
    private readonly matched = new Set<number>(),
  ) {
    this.projects = trees.filter(({ kind }) => kind === 'project');
    this.pastTrees = trees.filter(isPastTree);
    this.treeStarts = trees.map(({ firstFile }) => firstFile);
    for (const [index, { entry }] of allShards.entries()) this.shardStarts.push(this.shardStarts[index] + entry.files);
    this.fileCount = this.shardStarts[allShards.length];
  }

  /** Shards never change, so those of the `previous` snapshot are shared, with all that they have read. */
  static open(manifest: Manifest, folder: string, previous?: Snapshot): Snapshot {
    const japanese = new Set(manifest.japaneseDocs);
    const trees = numberTrees([...manifest.projects, ...manifest.hiddenProjects], 0, ({ name }) => japanese.has(name));
    const known = new Map(previous?.allShards.map((shard) => [shard.entry.name, shard]));
    const shards = manifest.shards.map((entry) => {
      const shard = known.get(entry.name);
      const isSame = shard?.entry.checksum === entry.checksum && shard.entry.bytes === entry.bytes;
      return isSame ? shard : Shard.onDisk(folder, entry);
    });
    return new Snapshot(manifest, trees, shards);
  }

  /**
   * A snapshot that has these trees after its own, under names that it does not use. It is cheap enough to make for one
   * call. It shares this one's shards, so it lasts as long as this one does, and is not closed itself.
   */
  mount(mounted: readonly MemoryTree[]): Snapshot {
    const records = mounted.map(({ record }) => record);
    const added = numberTrees(records, this.fileCount, () => false);
    const shards = [...this.allShards, ...mounted.flatMap(({ shards }) => shards)];
    const snapshot = new Snapshot(this.manifest, [...this.trees, ...added], shards, this.matched);
    for (const tree of added) tree.japaneseDocs = tree.kind === 'project' && snapshot.hasJapaneseDocs(tree);
    return snapshot;
  }

  /** Counts whether at least half of a tree's docs are Japanese. `japaneseDocs` has the answer that was recorded. */
  hasJapaneseDocs({ firstFile, files }: Tree): boolean {
    let docs = 0;
    let japanese = 0;
    for (let file = firstFile; file < firstFile + files.length; file++) {
      const { shard, slot } = this.file(file);
      if (shard.traits(slot) & Trait.docs) docs++;
      if (shard.traits(slot) & Trait.japanese) japanese++;
    }
    return japanese > 0 && 2 * japanese >= docs;
  }

  /** The one that made the terms of these shards. A query must be tokenized with it. */
  tokenizerOf(shards: readonly number[]): Tokenizer {
    const { tokenizer: stored, shards: storedShards } = this.manifest;
    const [name = stored, other] = new Set(shards.map((at) => (at < storedShards.length ? stored : CURRENT_TOKENIZER)));
    if (other)
      throw new Problem('The index was built by an older project-index. Run "project-index build" on it again.');
    return tokenizerNamed(name);
  }

  /** A shard, once it is known to hold the files that the manifest says. */
  shard(index: number): Shard {
    const shard = this.allShards[index];
    if (index < this.manifest.shards.length && !this.matched.has(index)) {
      const [start, end] = [this.shardStarts[index], this.shardStarts[index + 1]];
      const trees = this.trees.slice(floorIndex(this.treeStarts, start), floorIndex(this.treeStarts, end - 1) + 1);
      const paths = trees.flatMap(({ name, files, firstFile }) => {
        const own = files.slice(Math.max(start - firstFile, 0), Math.max(end - firstFile, 0));
        return own.length > 0 ? [`${name}/${own.join(`\n${name}/`)}`] : [];
      });
      if (shard.column('pathsChecksum')[0] !== checksumOfPaths(paths)) {
        throw new IndexDamage('its list of paths does not agree with its shards');
      }
      this.matched.add(index);
    }
    return shard;
  }

  projectOf(file: number): Tree {
    return this.trees[floorIndex(this.treeStarts, file)];
  }

  pathOf(file: number): string {
    const project = this.projectOf(file);
    return `${project.name}/${project.files[file - project.firstFile]}`;
  }

  file(file: number): IndexedFile {
    const project = this.projectOf(file);
    const index = floorIndex(this.shardStarts, file);
    return {
      project,
      relativePath: project.files[file - project.firstFile],
      path: this.pathOf(file),
      shard: this.shard(index),
      slot: file - this.shardStarts[index],
    };
  }

  /** Lets go of the files that none of the `others` uses. */
  close(...others: (Snapshot | undefined)[]): void {
    const kept = new Set(others.flatMap((other) => other?.allShards ?? []));
    for (const shard of this.allShards) if (!kept.has(shard)) shard.file.close();
  }
}

function numberTrees(records: TreeRecord[], firstFile: number, isJapanese: (record: TreeRecord) => boolean): Tree[] {
  let next = firstFile;
  return records.map((record) => {
    const tree = { ...record, kind: record.kind ?? 'project', firstFile: next, japaneseDocs: isJapanese(record) };
    next += record.files.length;
    return tree;
  });
}
