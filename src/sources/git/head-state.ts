/** Asks git what a working tree has checked out, and how far that is behind its remote. */
import type { TreeRecord } from '../../store/manifest.ts';
import type { Git } from './git.ts';
import { findCheckout, mayHaveRemoteBranches } from './git-files.ts';

type HeadState = Pick<TreeRecord, 'commit' | 'branch' | 'behind'>;

/** A remote's default branch. Only a clone records which it is, so the usual names stand in. */
const DEFAULT_BRANCHES = ['origin/HEAD', 'origin/main', 'origin/master', '*/HEAD'].map((ref) => `refs/remotes/${ref}`);

/** A working tree's commit and branch, and how far that is behind the remote's default branch as last fetched. */
export async function readHeadState(git: Git): Promise<HeadState> {
  const checkout = findCheckout(git.folder);
  const head = checkout && (await git.ask('rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD', '--'));
  if (!head) return {};
  const [commit, ref] = head.split('\n');
  const branch = ref.startsWith('refs/heads/') ? ref.slice('refs/heads/'.length) : undefined;
  return { commit, branch, behind: mayHaveRemoteBranches(checkout) ? await countBehind(git, commit) : undefined };
}

async function countBehind(git: Git, commit: string): Promise<HeadState['behind']> {
  const listing = await git.ask('for-each-ref', '--format=%(refname) %(objectname) %(symref)', ...DEFAULT_BRANCHES);
  const refs = listing ? listing.split('\n').map((line) => line.split(' ')) : [];
  const [name, tip, target] = refs.find(([name]) => DEFAULT_BRANCHES.includes(name)) ?? refs[0] ?? [];
  if (tip === undefined || tip === commit) return undefined;
  const commits = Number(await git.ask('rev-list', '--count', `${commit}..${tip}`, '--'));
  return commits > 0 ? { commits, of: (target || name).slice('refs/remotes/'.length) } : undefined;
}
