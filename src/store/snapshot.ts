import { type Tokenizer, tokenizerNamed } from '../analysis/tokenizer.ts';
import type { Manifest, PastTreeRecord, TreeRecord } from './manifest.ts';
import { IndexDamage } from './paged-file.ts';
import { Shard } from './shard.ts';
import { checksumOfPaths, floorIndex } from './shard-format.ts';

export interface Tree extends TreeRecord {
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

/** One published state of the index. Files are numbered in the manifest's order, which is also the shards'. */
export class Snapshot {
  readonly projects: Tree[];
  /** Versions and histories, which a call covers only if it names them. */
  readonly pastTrees: PastTree[];
  readonly fileCount: number;
  /** The number of each shard's first file, and then `fileCount`. */
  readonly shardStarts = [0];
  readonly allShards: Shard[];
  private readonly allProjects: Tree[];
  private readonly projectStarts: number[];
  private readonly matched = new Set<number>();

  /** Shards never change, so those of the `previous` snapshot are shared, with all that they have read. */
  constructor(
    readonly manifest: Manifest,
    folder: string,
    previous?: Snapshot,
  ) {
    let fileCount = 0;
    const japanese = new Set(manifest.japaneseDocs);
    const numbered = <T extends TreeRecord>(record: T): T & Tree => {
      fileCount += record.files.length;
      return { ...record, firstFile: fileCount - record.files.length, japaneseDocs: japanese.has(record.name) };
    };
    this.projects = manifest.projects.map(numbered);
    this.pastTrees = manifest.hiddenProjects.map(numbered);
    this.allProjects = [...this.projects, ...this.pastTrees];
    this.fileCount = fileCount;
    this.projectStarts = this.allProjects.map((project) => project.firstFile);
    const known = new Map(previous?.allShards.map((shard) => [shard.entry.name, shard]));
    this.allShards = manifest.shards.map((entry, index) => {
      this.shardStarts.push(this.shardStarts[index] + entry.files);
      const shard = known.get(entry.name);
      return shard?.entry.checksum === entry.checksum && shard.entry.bytes === entry.bytes
        ? shard
        : new Shard(folder, entry);
    });
  }

  /** The one that made this index's terms. Queries must be tokenized with it. */
  get tokenizer(): Tokenizer {
    return tokenizerNamed(this.manifest.tokenizer);
  }

  /** A shard, once it is known to hold the files that the manifest says. */
  shard(index: number): Shard {
    const shard = this.allShards[index];
    if (!this.matched.has(index)) {
      const [start, end] = [this.shardStarts[index], this.shardStarts[index + 1]];
      const projects = this.allProjects.slice(
        floorIndex(this.projectStarts, start),
        floorIndex(this.projectStarts, end - 1) + 1,
      );
      const paths = projects.flatMap(({ name, files, firstFile }) => {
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
    return this.allProjects[floorIndex(this.projectStarts, file)];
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
