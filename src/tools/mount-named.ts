/** Mounts the versions that a call's path names and the index lacks, so that the tools find them as they find stored ones. */

import { MOUNT_TIME_MS } from '../limits.ts';
import type { ComparedSide, VersionPath } from '../past/mount-versions.ts';
import type { Mounted } from '../past/shard-cache.ts';
import { Problem, UsageProblem } from '../problem.ts';
import {
  isHistory,
  pastTreesOf,
  projectBeforeAt,
  splitInstalledPath,
  splitPastTreePath,
  splitRange,
  tidyPath,
} from '../search/paths.ts';
import { MemoryTree, type Tree } from '../store/snapshot.ts';
import { MISSING_OBJECT, pastTreeName } from '../store/tree-facts.ts';
import { askPast, hasWholePast, isRefusedAs } from './ask-past.ts';
import type { Call } from './index-access.ts';
import { refuse } from './render/refusal-words.ts';
import { wordRemark } from './render/remark-words.ts';
import type { Remark } from './reply/remark.ts';
import type { Reply } from './reply/reply.ts';
import { expandBraces, labelOf, RESERVED_LABELS } from './tree-paths.ts';

const COMPARISON = /^(.*?)(\.{2,3})(.*)$/;

interface Mounts {
  mounted: Mounted[];
  /** The path that the tools are to be given. */
  path: string;
  hasOnlyStored?: boolean;
  /** It says what was mounted, and so follows a refusal too. */
  remark?: Remark;
}

/** A reply with the call that made it, which has whatever was mounted, and the path as that call knows it. */
export interface AnsweredCall {
  call: Call;
  path?: string;
  reply: Reply;
}

/** Makes a reply with whatever its path names at hand. A path that names only what is stored costs nothing. */
export async function withNamedMounted<Args extends { path?: string; query?: string; section?: string }>(
  call: Call,
  args: Args,
  makeReply: (call: Call, args: Args) => Promise<Reply>,
): Promise<AnsweredCall> {
  const given = args.path ?? '';
  const mounts = given.includes('@') && !call.searcher.locate(given) ? await mountNamed(call, given, args) : undefined;
  if (!mounts) return { call, path: args.path, reply: await makeReply(call, args) };
  const { mounted, path, remark } = mounts;
  const widened = call.mount(mounted.map((tree) => new MemoryTree(tree)));
  const unfinished = mounted.find(({ filesLeft }) => filesLeft > 0)?.record.parent;
  const reply = await makeReply(widened, { ...args, path }).catch((error: unknown) => {
    if (remark && error instanceof Problem) error.remarks = [wordRemark(remark).line];
    // A path that was not found may be among the files that were left.
    if (unfinished === undefined || !isLookupRefusal(error)) throw error;
    throw refuse({ kind: 'past', project: unfinished, refusal: { kind: 'out of time' } });
  });
  return {
    call: widened,
    path,
    reply: {
      ...reply,
      remarks: [...(reply.remarks ?? []), ...(remark ? [remark] : []), ...mountRemarks(mounts, reply)],
    },
  };
}

function isLookupRefusal(error: unknown): boolean {
  return error instanceof Problem && !(error instanceof UsageProblem);
}

function mountRemarks({ mounted, hasOnlyStored }: Mounts, reply: Reply): Remark[] {
  if (hasOnlyStored) return [{ kind: 'only stored versions' }];
  const filesLeft = mounted.reduce((sum, tree) => sum + tree.filesLeft, 0);
  const missing = mounted.flatMap(({ record }) => record.skipped).filter(({ reason }) => reason === MISSING_OBJECT);
  const remarks: Remark[] = filesLeft > 0 ? [{ kind: 'not all mounted', filesLeft }] : [];
  // A comparison counts such files itself.
  const isComparison = reply.kind === 'read' && reply.content.kind === 'comparison';
  if (missing.length > 0 && !isComparison) remarks.push({ kind: 'objects missing', count: missing.length });
  return remarks;
}

async function mountNamed(
  call: Call,
  given: string,
  args: { query?: string; section?: string },
): Promise<Mounts | undefined> {
  const { searcher } = call;
  const path = tidyPath(given).replace(/^\.\//, '');
  const installed = splitInstalledPath(searcher, path);
  if (installed) return (await import('./installed-replies.ts')).mountInstalled(call, installed, args);
  const wanted = new Map<Tree, VersionPath[]>();
  const list = expandBraces(path);
  for (const each of list?.starts.map((start) => start + list.rest) ?? [path]) {
    const project = projectBeforeAt(searcher, each);
    if (!project || !hasWholePast(project)) continue;
    const rest = each.slice(project.name.length + 1);
    if (RESERVED_LABELS.includes(rest.split(/[/:]/, 1)[0]) || splitPastTreePath(searcher, splitRange(each).path))
      continue;
    const [, left] = (each === path && COMPARISON.exec(rest)) || [];
    try {
      if (left !== undefined && !left.endsWith('/')) return await mountCompared(call, project, path);
    } catch (error) {
      // No ref has two dots in a row, but a file may: `v1/pages/[...slug].vue`.
      if (!left?.includes('/') || !isRefusedAs(error, 'unknown ref')) throw error;
    }
    wanted.set(project, [...(wanted.get(project) ?? []), { path: rest, bare: splitRange(rest).path }]);
  }
  if (wanted.size === 0) return undefined;
  const answers = [...wanted].map(([project, paths]) => {
    const stored = pastTreesOf(searcher, project).map(labelOf);
    return askPast(call, project, 'mountVersions', { paths, stored }, MOUNT_TIME_MS);
  });
  try {
    return { mounted: (await Promise.all(answers)).flat(), path: given };
  } catch (error) {
    // A glob may stand for stored versions too, and those still answer.
    if (!isRefusedAs(error, 'out of reach', 'too many refs') || !(await searcher.scope({ path }))) throw error;
    return { mounted: [], path: given, hasOnlyStored: true };
  }
}

async function mountCompared(call: Call, project: Tree, path: string): Promise<Mounts | undefined> {
  const { searcher } = call;
  const prefix = pastTreeName(project.name, '');
  const bare = splitRange(path).path;
  const [, left = '', dots, right = ''] = COMPARISON.exec(bare.slice(prefix.length)) ?? [];
  const sideOf = (text: string): ComparedSide => {
    if (/^(\/|$)/.test(text)) return { kind: 'stored', label: '', commit: project.ref && project.commit, inside: text };
    const [tree, inside = ''] = splitPastTreePath(searcher, prefix + text) ?? [];
    if (!tree || isHistory(tree)) return { kind: 'named', path: text };
    return { kind: 'stored', label: labelOf(tree), commit: tree.commit, inside };
  };
  const [from, to] = [sideOf(left), sideOf(right.startsWith(prefix) ? right.slice(prefix.length) : right)];
  const fromCommonAncestor = dots === '...';
  if (from.kind === 'stored' && to.kind === 'stored' && !fromCommonAncestor) return undefined;
  const answer = await askPast(call, project, 'mountComparison', { from, to, fromCommonAncestor }, MOUNT_TIME_MS);
  return { mounted: answer.mounted, path: prefix + answer.path.replace(/\/$/, '') + path.slice(bare.length) };
}
