/** Makes the link to a file on its git host. Hosts spell such a link differently, and only their names tell them apart. */
import type { Tree } from '../../store/snapshot.ts';
import type { HostLink } from '../views.ts';

/** `path` is within the project, and `commit` is the one that is served. */
export function hostLink({ gitHost }: Tree, commit: string | undefined, path: string): HostLink | undefined {
  // An index may have been copied from elsewhere, so its URL is not taken on trust.
  if (!gitHost || !commit || !/^https?:\/\/[^/]/.test(gitHost.url)) return undefined;
  const { url, folder } = gitHost;
  const file = [...folder.split('/'), ...path.split('/')].filter(Boolean).map(encodeURIComponent).join('/');
  const host = url.split('/')[2];
  if (url.includes('/_git/')) {
    const lines = '&line=FIRST&lineEnd=LAST&lineStartColumn=1&lineEndColumn=999';
    return { url: `${url}?path=/${file}&version=GC${commit}`, lines };
  }
  if (host.includes('gitlab')) return { url: `${url}/-/blob/${commit}/${file}`, lines: '#LFIRST-LAST' };
  if (/gitea|forgejo|codeberg/.test(host))
    return { url: `${url}/src/commit/${commit}/${file}`, lines: '#LFIRST-LLAST' };
  if (host === 'bitbucket.org') return { url: `${url}/src/${commit}/${file}`, lines: '#lines-FIRST:LAST' };
  return { url: `${url}/blob/${commit}/${file}`, lines: '#LFIRST-LLAST' };
}
