/** What `browse` tells the owner of each project: the facts of `status`, as data for the page. */
import { predatesMasks } from '../gate/analysis-revision.ts';
import { explainSkip } from '../gate/listing.ts';
import { planBuild } from '../indexer/build-plan.ts';
import { previewBuild } from '../indexer/preview.ts';
import { pastTreesOf, wholeProject } from '../search/paths.ts';
import type { Tree } from '../store/snapshot.ts';
import { isGitUrl } from '../store/tree-facts.ts';
import type { Call } from '../tools/index-access.ts';
import { listProjects } from '../tools/read-tool.ts';
import { projectSummary } from '../web/server/read-view.ts';
import type { Listed, ServedFiles, ServedProject } from '../web/views.ts';
import { policyFor } from './build-policy.ts';
import { type IndexOptions, indexFlags, locationOf, readRequest } from './options.ts';
import { listRules, skippedByReason } from './project-summary.ts';
import { ownCommand } from './shell.ts';
import { maskedIn } from './status-json.ts';

const MOST_LISTED = 5000;

const listed = <Item>(all: Item[]): Listed<Item> => ({ count: all.length, items: all.slice(0, MOST_LISTED) });

export async function servedProjects(call: Call): Promise<ServedProject[]> {
  return (await listProjects(call)).map(({ project, ...facts }) => ({
    ...projectSummary({ project, ...facts }),
    root: project.root,
    rules: listRules(project),
    exposesPast: project.rules.history === 'all',
    exposesPackages: project.rules.installed ?? false,
    predatesMasks: predatesMasks(project),
    skippedCount: project.skipped.length,
    maskedCount: maskedIn(call.searcher, wholeProject(project)).length,
  }));
}

/** It compares every file with its source, and so is asked for one project at a time. */
export async function servedFiles({ searcher }: Call, project: Tree, options: IndexOptions): Promise<ServedFiles> {
  const wanted = await readRequest([], options);
  const request = { location: locationOf(options), wanted, policy: policyFor(wanted), only: [project.name] };
  const { changes, warnings, failures } = await previewBuild(await planBuild(request), request);
  const { added = [], changed = [], removed = [], stale } = changes.find(({ name }) => name === project.name) ?? {};
  const isCompared = stale === undefined && !isGitUrl(project.root);
  return {
    skipped: [...skippedByReason(project)].map(([reason, entries]) => ({
      reason,
      explanation: explainSkip({ reason }),
      ...listed(entries.map(({ path, detail }) => ({ path, detail }))),
    })),
    masked: listed(maskedIn(searcher, wholeProject(project))),
    pastTrees: pastTreesOf(searcher, project).map((tree) => ({
      name: tree.name,
      kind: tree.kind,
      fileCount: tree.files.length,
      maskedCount: maskedIn(searcher, wholeProject(tree)).length,
    })),
    changes: isCompared ? { added: listed(added), changed: listed(changed), removed: listed(removed) } : undefined,
    warnings: [...(stale === undefined ? [] : [stale]), ...warnings, ...failures],
    buildCommand: ownCommand(['build', ...indexFlags(options)]),
  };
}
