/** The `clean` command: deletes the cached indexes and the clones of URLs. */
import { type Dirent, existsSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { log, report } from '../log.ts';
import { errorCode } from '../problem.ts';
import { CLONE_NAME } from '../sources/git/clone.ts';
import { IndexWriter } from '../store/index-writer.ts';
import { DEFAULT_INDEX_NAME, type IndexLocation, locateIndex, looksLikeManifest } from '../store/location.ts';
import { SHARD_NAME } from '../store/shard-format.ts';
import { counted } from '../text/phrases.ts';
import { cacheFolder, clonesFolder, DEFAULT_CONFIG_NAME } from './options.ts';

const CACHE_KEY = /^[0-9a-f]{32}$/;

/** Deletes only what a build writes: an index file by file, and the clones of URLs. Links are not followed. */
export async function clean(): Promise<void> {
  let deleted = 0;
  let bytes = 0;
  for (const entry of readEntries(cacheFolder()).filter((entry) => entry.isDirectory() && CACHE_KEY.test(entry.name))) {
    const folder = join(cacheFolder(), entry.name);
    const location = locateIndex(join(folder, DEFAULT_INDEX_NAME));
    try {
      if (!isCachedIndex(folder, location)) continue;
      bytes += await deleteIndex(location);
      deleted++;
      if (!removeIfEmpty(location.shards) || !removeIfEmpty(folder)) log(`warning: left the other files in ${folder}`);
    } catch (error) {
      if (!errorCode(error)) throw error;
      // Another clean has come first.
      if (errorCode(error) === 'ENOENT') continue;
      log(
        `error: cannot delete ${folder} (${errorCode(error)}). Close the client that uses it, and check its permissions.`,
      );
      process.exitCode = 1;
    }
  }
  const clones = deleteClones();
  const what = deleted === 1 ? '1 cached index' : `${deleted} cached indexes`;
  report([
    `Deleted ${what} (${(bytes / 1e6).toFixed(1)} MB)${clones > 0 ? ` and ${counted(clones, 'clone')}` : ''} in ${cacheFolder()}.`,
  ]);
}

/** Returns how many. The indexes that were built from them go on working, and the next build fetches them anew. */
function deleteClones(): number {
  const clones = readEntries(clonesFolder()).filter((entry) => entry.isDirectory() && CLONE_NAME.test(entry.name));
  const deleted = clones.filter(({ name }) => {
    try {
      rmSync(join(clonesFolder(), name), { recursive: true, force: true, maxRetries: 5 });
      return true;
    } catch (error) {
      log(`error: cannot delete ${join(clonesFolder(), name)} (${errorCode(error)}). Check its permissions.`);
      process.exitCode = 1;
      return false;
    }
  });
  if (deleted.length > 0) removeIfEmpty(clonesFolder());
  return deleted.length;
}

function readEntries(folder: string): Dirent[] {
  return existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
}

/** A first build that was interrupted leaves shards and no manifest. */
function isCachedIndex(folder: string, { manifest, shards }: IndexLocation): boolean {
  const entries = new Map(readEntries(folder).map((entry) => [join(folder, entry.name), entry]));
  // The cache folder and the data folder may have been set to the same place.
  if (entries.has(join(folder, DEFAULT_CONFIG_NAME)) || !entries.get(shards)?.isDirectory()) return false;
  const file = entries.get(manifest);
  return file
    ? file.isFile() && looksLikeManifest(readFileSync(manifest, 'utf8'))
    : existsSync(join(shards, '.gitignore'));
}

/** Returns the size of its shards. */
async function deleteIndex(location: IndexLocation): Promise<number> {
  const writer = new IndexWriter(location);
  try {
    await writer.lock(() => log(`Waiting for a build of ${location.manifest} to finish.`));
    rmSync(location.manifest, { force: true });
    let bytes = 0;
    for (const entry of readEntries(location.shards).filter((entry) => entry.isFile() && SHARD_NAME.test(entry.name))) {
      const shard = join(location.shards, entry.name);
      bytes += statSync(shard).size;
      rmSync(shard);
    }
    await writer.sweep(undefined, undefined);
    // A watching server of the first release that was killed left its lock, an empty folder.
    removeIfEmpty(join(location.shards, 'watch-lock'));
    rmSync(join(location.shards, '.gitignore'));
    return bytes;
  } finally {
    await writer.release();
  }
}

/** Whether it is gone. A build may put a file in it, or another clean remove it, at any moment. */
function removeIfEmpty(folder: string): boolean {
  try {
    rmdirSync(folder);
  } catch (error) {
    if (errorCode(error) === 'ENOTEMPTY') return false;
    if (errorCode(error) !== 'ENOENT') throw error;
  }
  return true;
}
