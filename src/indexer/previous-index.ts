/** The published index as a build sees it: the records and the stored files that it can take over. */

import { Pacer } from '../pacer.ts';
import type { IndexLocation } from '../store/location.ts';
import type { Manifest, PastTreeRecord, Skipped, TreeRecord } from '../store/manifest.ts';
import { isCurrentFormat, readManifestToUpdate, statManifest, UnusableManifest } from '../store/manifest-file.ts';
import { IndexDamage } from '../store/paged-file.ts';
import type { ProjectSpec } from '../store/rules.ts';
import { Snapshot } from '../store/snapshot.ts';
import type { FromShard } from './planned-file.ts';
import { type ProjectRequest, sameFolder } from './project-request.ts';

interface PreviousFile {
  from: FromShard;
  bytes: number;
}

export class PreviousIndex {
  readonly manifest?: Manifest;
  /** A manifest is there, but damaged or too new. */
  readonly isUnusable: boolean = false;
  readonly warnings: string[] = [];
  /** By `tree/path`. Files in a damaged shard are not here, so they are read again. */
  private readonly files = new Map<string, PreviousFile>();
  private readonly manifestStamp?: string;
  private byName?: Map<string, TreeRecord>;

  constructor(
    private readonly location: IndexLocation,
    wanted: ProjectRequest,
  ) {
    this.manifestStamp = statManifest(location);
    try {
      this.manifest = readManifestToUpdate(location);
    } catch (error) {
      // Its recorded rules are lost, which is safe only if this build gives them all anew.
      if (!(error instanceof UnusableManifest && (wanted.kind === 'config' || wanted.replace))) throw error;
      this.isUnusable = true;
      this.warnings.push('the old index could not be used, and is built afresh');
    }
  }

  get projects(): TreeRecord[] {
    return this.outdatedIfOldFormat(this.manifest?.projects);
  }

  get pastTrees(): PastTreeRecord[] {
    return this.outdatedIfOldFormat(this.manifest?.hiddenProjects);
  }

  /** With analysis revision 0, every file is indexed again, and so no shard of an older format stays. */
  private outdatedIfOldFormat<Tree extends TreeRecord>(trees: Tree[] = []): Tree[] {
    return this.manifest && isCurrentFormat(this.manifest) ? trees : trees.map((tree) => ({ ...tree, analysis: 0 }));
  }

  /** A project of the same name with another root is another project. */
  recordOf({ name, root }: ProjectSpec): TreeRecord | undefined {
    this.byName ??= new Map(this.projects.map((project) => [project.name, project]));
    const record = this.byName.get(name);
    return record && sameFolder(record.root, root) ? record : undefined;
  }

  /** The versions and the history that this project had. */
  pastTreesOf(project: ProjectSpec): PastTreeRecord[] {
    return this.recordOf(project) ? this.pastTrees.filter(({ parent }) => parent === project.name) : [];
  }

  /** Whether no build has replaced the manifest since it was read. */
  isPublished(): boolean {
    return statManifest(this.location) === this.manifestStamp;
  }

  file(tree: string, path: string): PreviousFile | undefined {
    return this.files.get(`${tree}/${path}`);
  }

  /**
   * Whether a document fits the time and memory limits depends on how busy the machine is, so this has such documents
   * read again. With `builtBefore`, an ISO date, only in trees that were last built before then.
   */
  forgetCostlyRefusals(builtBefore?: string): void {
    for (const entry of this.costlyRefusals(builtBefore)) entry.stamp = undefined;
  }

  hasCostlyRefusals(builtBefore?: string): boolean {
    return this.costlyRefusals(builtBefore).length > 0;
  }

  private costlyRefusals(builtBefore?: string): Skipped[] {
    return [...this.projects, ...this.pastTrees]
      .filter(({ builtAt }) => builtBefore === undefined || builtAt < builtBefore)
      .flatMap(({ skipped }) => skipped.filter(({ reason, stamp }) => reason === 'too-costly' && stamp));
  }

  /** Reads where each file is stored, for `file`. Returns a warning for each shard that is damaged. */
  async loadFiles(verify: boolean, signal?: AbortSignal): Promise<string[]> {
    const warnings: string[] = [];
    this.files.clear();
    if (!this.manifest) return warnings;
    const snapshot = Snapshot.open(this.manifest, this.location.shards);
    const pacer = new Pacer(signal);
    for (const [index, entry] of this.manifest.shards.entries()) {
      try {
        const shard = snapshot.shard(index);
        if (verify) for (const _ of shard.file.verify()) await pacer.proceed();
        for (let slot = 0; slot < entry.files; slot++) {
          const from: FromShard = { kind: 'shard', shard: entry, slot, stamp: shard.stamp(slot) };
          this.files.set(snapshot.pathOf(snapshot.shardStarts[index] + slot), { from, bytes: shard.textBytes(slot) });
        }
      } catch (error) {
        if (!(error instanceof IndexDamage)) throw error;
        warnings.push(`the shard ${entry.name} is damaged or missing, so its files count as changed`);
      } finally {
        snapshot.allShards[index].file.close();
      }
    }
    return warnings;
  }
}
