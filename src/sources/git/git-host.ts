/** Works out where a project's repository is on the web, from its remote's address. It makes no connection. */
import { relative, sep } from 'node:path';
import type { TreeRecord } from '../../store/manifest.ts';
import { isGitUrl } from '../../store/tree-facts.ts';
import { Git } from './git.ts';
import { findRepository } from './git-files.ts';

/** `realRoot` is the folder that is read: for a URL, its clone. */
export async function findGitHost(root: string, realRoot: string): Promise<TreeRecord['gitHost']> {
  const repository = findRepository(realRoot);
  if (!repository) return undefined;
  const remote = isGitUrl(root) ? root : await mainRemoteUrl(realRoot);
  const url = remote && webUrlOf(remote);
  return url ? { url, folder: relative(repository.top, realRoot).replaceAll(sep, '/') } : undefined;
}

/** That of `origin`, or else of the only remote. */
async function mainRemoteUrl(folder: string): Promise<string | undefined> {
  const listing = (await new Git(folder).ask('remote', '-v')) ?? '';
  const urls = new Map([...listing.matchAll(/^(\S+)\t(.+) \(fetch\)/gm)].map(([, name, url]) => [name, url]));
  return urls.size === 1 ? [...urls.values()][0] : urls.get('origin');
}

/** Only the host and the path are kept, so no user name, password or token is. Undefined for a local remote. */
export function webUrlOf(remote: string): string | undefined {
  const spelled = remote.includes('://') ? remote : remote.replace(/^((?:[^/\\]+@)?[^/\\:]{2,}):(?!:)\/?/, 'ssh://$1/');
  if (!URL.canParse(spelled)) return undefined;
  const { protocol, origin, hostname, pathname, search, hash } = new URL(spelled);
  // A `/`, `?` or `#` in a password makes part of it look like the host and the path.
  if (`${pathname}${search}${hash}`.includes('@')) return undefined;
  const path = pathname.replace(/(\.git)?\/*$/, '');
  if (/^https?:$/.test(protocol)) return origin + path;
  return /^(ssh|git|git\+ssh):$/.test(protocol) ? `https://${hostname}${path}` : undefined;
}
