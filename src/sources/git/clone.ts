/** Keeps a bare clone of each URL. A clone is only a cache: one that is in any doubt is made anew. */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdtemp, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { urlProblem } from '../../config/user-input.ts';
import { errorMessage, Problem } from '../../problem.ts';
import { acquireLock } from '../../store/lock.ts';
import { Git, gitSettingsAfter } from './git.ts';
import { contactRemote, NoAccess, type RemoteOptions } from './remote.ts';

const REMOTE_HEAD = 'refs/default/HEAD';
/** The `*` lets a remote whose HEAD is unborn be fetched too. */
const REFSPECS = ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*', `+HEAD*:${REMOTE_HEAD}*`];

/** A file in the clone, with the stamps of its other files as the last whole fetch left them. */
const STAMPS = 'project-index-stamps';
/** Another, with a digest of the refs that it was fetched at. */
export const REFS_FILE = 'project-index-refs';
/** What a fetch that lost its connection leaves does no harm. */
const UNSTAMPED = new RegExp(`^(${STAMPS}|${REFS_FILE}|FETCH_HEAD|tmp_.*)$`);

/** The name of a clone's folder. One with a suffix after `.git` was being made or deleted. */
export const CLONE_NAME = /^[0-9a-f]{32}\.git(-\w+)?$/;

export function clonePath(url: string, clonesFolder: string): string {
  return join(clonesFolder, `${createHash('sha256').update(url).digest('hex').slice(0, 32)}.git`);
}

/** Brings a bare clone up to date, or makes it. Gives up on a remote that says nothing for `silenceMs`. */
export async function fetchClone(url: string, clone: string, remote: RemoteOptions = {}): Promise<void> {
  const problem = urlProblem(url);
  if (problem) throw new Problem(`the URL ${problem}.`);
  let release: (() => Promise<void>) | undefined;
  try {
    // Builds of different indexes share the clone.
    release = await acquireLock(`${clone}.lock`, { signal: remote.signal });
    const isUpdated = (await isIntact(clone)) && (await update(url, clone, remote));
    if (!isUpdated) await replace(url, clone, remote);
    await writeFile(join(clone, STAMPS), await readStamps(clone));
  } catch (error) {
    throw new Problem(`it could not be fetched: ${errorMessage(error)}`);
  } finally {
    // What cannot be deleted yet is left to the next build, and a lock that was lost needs no release.
    await deleteLeftovers(clone).catch(() => {});
    await release?.().catch(() => {});
  }
}

/** Whether the clone is as the last whole fetch left it. A fetch often does not notice damage, or half an update. */
export function isIntact(clone: string): Promise<boolean> {
  return Promise.all([readFile(join(clone, STAMPS), 'utf8'), readStamps(clone)]).then(
    ([recorded, present]) => recorded === present,
    () => false,
  );
}

/** Fetches into the clone. Gives false if that fails and a new clone may do better, as after a change of hash function. */
async function update(url: string, clone: string, remote: RemoteOptions): Promise<boolean> {
  const depth = existsSync(join(clone, 'shallow')) ? '--unshallow' : '--update-shallow';
  const options = ['--progress', '--prune', '--force', '--no-tags', '--no-recurse-submodules', depth];
  try {
    const watched = await watchingArrivals(clone, remote);
    await contactRemote(['--git-dir', clone, 'fetch', ...options, '--', url, ...REFSPECS], watched);
    const git = new Git(clone, gitSettingsAfter()[0]);
    await git.run('symbolic-ref', 'HEAD', await findDefaultBranch(url, git, watched));
    return true;
  } catch (error) {
    if (error instanceof NoAccess) throw error;
    return false;
  }
}

/** A fetch learns only the commit of the remote's HEAD. A second connection is made if several branches are there. */
async function findDefaultBranch(url: string, git: Git, remote: RemoteOptions): Promise<string> {
  const listing = await git.ask('for-each-ref', '--format=%(refname)', '--points-at', REMOTE_HEAD, 'refs/heads');
  const branches = listing ? listing.split('\n') : [];
  if (branches.length < 2) return branches[0] ?? REMOTE_HEAD;
  const head = await contactRemote(['--git-dir', git.folder, 'ls-remote', '--symref', '--', url, 'HEAD'], remote);
  return branches.find((branch) => head.includes(`ref: ${branch}\tHEAD\n`)) ?? REMOTE_HEAD;
}

/** The old clone stays until the new one is whole. */
async function replace(url: string, clone: string, remote: RemoteOptions): Promise<void> {
  await deleteLeftovers(clone).catch(() => {});
  // The name is new each time, since the git of a build that was killed may still be writing.
  const draft = await mkdtemp(`${clone}-`);
  // With no template, the clone has no hooks.
  const options = ['--bare', '--progress', '--template='];
  await contactRemote(['clone', ...options, '--', url, draft], await watchingArrivals(draft, remote));
  if (existsSync(clone)) await rename(clone, `${draft}_old`);
  await rename(draft, clone);
}

async function deleteLeftovers(clone: string): Promise<void> {
  for (const name of await readdir(dirname(clone))) {
    if (!name.startsWith(`${basename(clone)}-`)) continue;
    await rm(join(dirname(clone), name), { recursive: true, force: true, maxRetries: 5 });
  }
}

/** The options, with a test of whether objects are still arriving while git is silent. */
async function watchingArrivals(clone: string, remote: RemoteOptions): Promise<RemoteOptions> {
  const look = (): Promise<string> => readStamps(join(clone, 'objects'), /^$/).catch(() => '');
  let last = await look();
  const isReceiving = async (): Promise<boolean> => {
    const before = last;
    last = await look();
    return last !== before;
  };
  return { ...remote, isReceiving };
}

/** A line for each file below a folder. */
async function readStamps(folder: string, ignored = UNSTAMPED): Promise<string> {
  const paths = (await readdir(folder, { recursive: true })).filter((path) => !ignored.test(basename(path)));
  const readStamp = async (path: string): Promise<string> => {
    const stats = await stat(join(folder, path));
    return stats.isFile() ? `${path} ${stats.size} ${stats.mtimeMs}\n` : '';
  };
  return (await Promise.all(paths.sort().map(readStamp))).join('');
}
