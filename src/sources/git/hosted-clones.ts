/** The clones of the hosts' repositories. Each index has its own, so that it can delete those that it no longer serves. */
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { errorMessage, Problem } from '../../problem.ts';
import type { IndexLocation } from '../../store/location.ts';
import { CLONE_NAME, fetchClone, isIntact, REFS_FILE } from './clone.ts';
import { Git, gitSettingsAfter } from './git.ts';
import { contactRemote, type HostAccess } from './remote.ts';

export type CloneState =
  /** `refs` is a digest of its branches and tags, and of which branch is the default. */
  | { kind: 'current'; refs: string }
  /** The remote has no commit yet. */
  | { kind: 'empty' }
  | { kind: 'failed'; cause: string };

const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);

export class HostedClones {
  private readonly prefix: string;

  constructor(
    private readonly folder: string,
    { manifest }: IndexLocation,
  ) {
    this.prefix = digestOf(manifest);
  }

  pathOf(url: string): string {
    return join(this.folder, `${this.prefix}${digestOf(url)}.git`);
  }

  /** Deletes the clones of all but these URLs. Returns a warning for each that is left to the next build. */
  async keepOnly(urls: readonly string[]): Promise<string[]> {
    const kept = new Set(urls.map((url) => basename(this.pathOf(url))));
    const warnings: string[] = [];
    for (const name of existsSync(this.folder) ? await readdir(this.folder) : []) {
      if (!name.startsWith(this.prefix) || !CLONE_NAME.test(name) || kept.has(name.replace(/-\w+$/, ''))) continue;
      await rm(join(this.folder, name), { recursive: true, force: true, maxRetries: 5 }).catch((error) =>
        warnings.push(`a clone that is no longer used cannot be deleted: ${errorMessage(error)}`),
      );
    }
    return warnings;
  }
}

/** Asks the remote for its refs, and fetches only if they are not the clone's. */
export async function syncClone(
  clone: string,
  defaultBranch: string,
  options: { access: HostAccess; signal: AbortSignal },
): Promise<CloneState> {
  const { url } = options.access;
  const digestRefs = (lines: string): string => digestOf([defaultBranch, ...lines.split('\n').sort()].join('\n'));
  const remote = await contactRemote(['ls-remote', '--heads', '--tags', '--refs', '--', url], options).catch(
    (error) => {
      throw new Problem(`it could not be fetched: ${errorMessage(error)}`);
    },
  );
  if (remote === '') return { kind: 'empty' };
  const file = join(clone, REFS_FILE);
  const held = await readFile(file, 'utf8').catch(() => undefined);
  if (held === digestRefs(remote) && (await isIntact(clone))) return { kind: 'current', refs: held };
  await rm(file, { force: true });
  await fetchClone(url, clone, options);
  // The remote may have moved again since it was asked.
  const git = new Git(clone, gitSettingsAfter()[0]);
  const refs = digestRefs(
    await git.run('for-each-ref', '--format=%(objectname)%09%(refname)', 'refs/heads', 'refs/tags'),
  );
  await writeFile(file, refs);
  return { kind: 'current', refs };
}
