/** Changes an index on disk: locks it, publishes a new manifest, and removes the shards that are left unused. */

import { randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { open, readdir, readFile, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join, toNamespacedPath } from 'node:path';
import { Readable } from 'node:stream';
import { writeFile as writeAtomically } from 'atomically';
import { CURRENT_TOKENIZER } from '../analysis/tokenizer.ts';
import { errorCode, PathProblem, Problem } from '../problem.ts';
import { FORMAT_NAME, FORMAT_VERSION, type IndexLocation } from './location.ts';
import { acquireLock } from './lock.ts';
import type { Manifest } from './manifest.ts';
import { manifestText, oldestWriterFor, readManifestText } from './manifest-file.ts';
import { SHARD_MAGIC, SHARD_NAME } from './shard-format.ts';
import { Snapshot } from './snapshot.ts';

const WINDOWS_RETRY_MS = 7500;
// Names that no other program's files will have, since we delete them.
const LOCK_NAME = 'project-index.lock';
const DRAFT_NAME = /^project-index-\d+\.draft$/;

/** The right to change an index. One process has it at a time. */
export class IndexWriter {
  private lockLost = false;
  private unlock?: () => Promise<void>;

  /** Names the lock's holder. The lock library notices a takeover only on its next timer, which may come after we publish. */
  private readonly ownerFile: string;
  private owner?: string;
  /** The outermost folder that `lock` had to make. */
  private madeFolder?: string;

  constructor(private readonly location: IndexLocation) {
    this.ownerFile = join(location.shards, `${LOCK_NAME}-owner`);
  }

  /** Waits for any other build, calling `onWait` once if there is one. */
  async lock(onWait?: () => void, signal?: AbortSignal): Promise<void> {
    const { shards } = this.location;
    this.unlock = await acquireLock(join(shards, LOCK_NAME), {
      signal,
      onWait,
      onLost: () => {
        this.lockLost = true;
      },
      onFolderMade: (folder) => {
        this.madeFolder = folder;
      },
    });
    // The shards are a copy of private source.
    const gitignore = join(shards, '.gitignore');
    if (!statSync(gitignore, { throwIfNoEntry: false })?.size) await writeFile(gitignore, '*\n', { mode: 0o600 });
    const owner = randomUUID();
    await writeFile(this.ownerFile, owner, { mode: 0o600 });
    this.owner = owner;
  }

  async confirmLock(): Promise<void> {
    if (await this.holdsLock()) return;
    throw new Problem('Another build took the index over while this one was stalled. Run the build again.');
  }

  async publish(manifest: Manifest): Promise<void> {
    // Refuses a file that another program has put there during the build.
    readManifestText(this.location);
    await this.confirmLock();
    // As a stream: given a string, the library takes a short write on a filling disk for a whole one.
    const json = Readable.from([manifestText(manifest)]);
    await writeAtomically(this.location.manifest, json, {
      mode: 0o600,
      // Only on Windows does a refusal pass by itself, when a reader or a virus scanner lets go of the file.
      timeout: process.platform === 'win32' ? WINDOWS_RETRY_MS : 0,
      // In the shards' folder, where git does not see what a killed build leaves.
      tmpCreate: () => join(this.location.shards, `project-index-${process.pid}.draft`),
    });
  }

  /**
   * Removes the shards that `manifest` does not use. Those of the `former` one are ours; any other must start like a shard.
   * One that Windows will not let go of yet is left for the next build.
   */
  async sweep(manifest: Manifest | undefined, former: Manifest | undefined): Promise<void> {
    if (!(await this.holdsLock())) return;
    const used = new Set(manifest?.shards.map(({ name }) => name));
    const ours = new Set(former?.shards.map(({ name }) => name));
    for (const name of await readdir(this.location.shards)) {
      const path = join(this.location.shards, name);
      try {
        const isUnusedShard =
          SHARD_NAME.test(name) && !used.has(name) && (ours.has(name) || (await startsLikeShard(path)));
        if (isUnusedShard || DRAFT_NAME.test(name)) await rm(path);
      } catch {}
    }
  }

  /** A first build that published nothing takes away the folders that it made. */
  async release(): Promise<void> {
    if (!(await this.holdsLock())) return;
    const { manifest, shards } = this.location;
    const made = this.madeFolder && !existsSync(manifest) ? toNamespacedPath(this.madeFolder) : undefined;
    if (this.unlock) {
      if (made) await rm(join(shards, '.gitignore'), { force: true });
      await rm(this.ownerFile, { force: true });
      await this.unlock();
    }
    for (let folder = toNamespacedPath(shards); made && folder.length >= made.length; folder = dirname(folder)) {
      // It stays if anyone has put anything in it.
      await rmdir(folder).catch(() => {});
    }
  }

  private async holdsLock(): Promise<boolean> {
    if (this.lockLost) return false;
    return this.owner === undefined || this.owner === (await readFile(this.ownerFile, 'utf8').catch(() => ''));
  }
}

/** Also true of a shard that a killed build or a full disk left empty. */
async function startsLikeShard(path: string): Promise<boolean> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(SHARD_MAGIC.length));
    return buffer.subarray(0, bytesRead).equals(SHARD_MAGIC.subarray(0, bytesRead));
  } finally {
    await file.close();
  }
}

type IndexContents = Pick<Manifest, 'maxReplyBytes' | 'projects' | 'hiddenProjects' | 'shards'>;

/** The manifest, in the current format, of shards that have been written to `folder`. */
export function newManifest(contents: IndexContents, folder: string): Manifest {
  const manifest: Manifest = {
    format: FORMAT_NAME,
    version: FORMAT_VERSION,
    oldestWriter: oldestWriterFor(contents.projects),
    tokenizer: CURRENT_TOKENIZER,
    japaneseDocs: [],
    ...contents,
  };
  const snapshot = Snapshot.open(manifest, folder);
  try {
    const japanese = snapshot.projects.filter((project) => snapshot.hasJapaneseDocs(project));
    return { ...manifest, japaneseDocs: japanese.map(({ name }) => name) };
  } finally {
    snapshot.close();
  }
}

const WRITE_FAILURES: Record<string, string> = {
  ENOSPC: 'the disk is full. Free some space',
  EDQUOT: 'your disk quota is used up. Free some space',
  EFBIG: 'a file grew past the size that is allowed there. Raise that limit',
  EROFS: 'that disk is read-only. Make it writable',
  EACCES: 'you may not write there. Change its permissions',
  EPERM: 'you may not write there, or another program holds the file. Change its permissions or close that program',
  ENOTDIR: 'a file stands where a folder is needed. Move it',
  EEXIST: 'a file stands where a folder is needed. Move it',
};

/** The cause and the next step, if the error is the file system's refusal to write. */
export function writeProblem(error: unknown, { manifest }: IndexLocation): Problem | undefined {
  const advice = WRITE_FAILURES[errorCode(error) ?? ''];
  if (!advice) return undefined;
  return new PathProblem(
    'Cannot write the index',
    manifest,
    `${advice}, or choose another place with --index. Nothing was lost.`,
  );
}
