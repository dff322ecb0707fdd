/** What `status --json` prints of an index: the facts of the text, with no list cut short. */
import { predatesMasks } from '../gate/analysis-revision.ts';
import type { TreeChanges } from '../indexer/preview.ts';
import { pastTreesOf, wholeProject } from '../search/paths.ts';
import type { Place, Searcher } from '../search/searcher.ts';
import type { Tree } from '../store/snapshot.ts';
import { isGitUrl } from '../store/tree-facts.ts';
import { Trait } from '../text/file-traits.ts';

interface MaskedValue {
  path: string;
  line: number;
  rule: string;
}

export function maskedIn(searcher: Searcher, place: Place): MaskedValue[] {
  return searcher
    .list(place)
    .filter(({ traits }) => traits & Trait.masked)
    .flatMap((file) => searcher.details(file).masked.map(({ line, rule }) => ({ path: file.path, line, rule })));
}

export function projectJson(searcher: Searcher, project: Tree, changes: readonly TreeChanges[]): object {
  const { root, description, host, admitted, rules, branch, fetchedAt } = project;
  const past = pastTreesOf(searcher, project).map((tree) => ({
    kind: tree.kind,
    ...treeJson(searcher, tree, changes),
  }));
  return {
    ...treeJson(searcher, project, changes),
    root,
    description,
    host: host && { url: host.url, owner: host.owner, path: host.path },
    branch,
    fetchedAt,
    // A pattern may spell out the very secret, so it is counted and not shown.
    rules: { ...rules, files: admitted, mask: rules.mask.length },
    past,
  };
}

function treeJson(searcher: Searcher, tree: Tree, changes: readonly TreeChanges[]): object {
  const { name, root, ref, commit, builtAt, files, skipped } = tree;
  const { added = [], changed = [], removed = [], stale: unreadable } = changes.find((own) => own.name === name) ?? {};
  const stale = unreadable ?? tree.stale;
  const isBehind = added.length + changed.length + removed.length > 0;
  return {
    name,
    state: stale !== undefined ? 'stale' : isBehind ? 'out of date' : isGitUrl(root) ? 'not compared' : 'up to date',
    cause: stale,
    ref,
    commit,
    builtAt,
    predatesMasks: predatesMasks(tree),
    files: files.length,
    changes: { added, changed, removed },
    skipped: skipped.map(({ path, reason, detail }) => ({ path, reason, detail })),
    masked: maskedIn(searcher, wholeProject(tree)),
  };
}
