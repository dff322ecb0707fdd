import { isPastTree, pastTreesOf, type VisibleTrees } from '../../search/paths.ts';
import type { Tree } from '../../store/snapshot.ts';
import { counted, someOf } from '../../text/phrases.ts';
import { printableLine } from '../../text/printable.ts';

const VERSIONS_SHOWN = 20;

/** Which state of its repository a project is: `on old-feature, 178 behind origin/main`, or `at v1.14.0`. */
export function revisionOf(project: Tree): string {
  const { ref, branch, behind } = project;
  const facts = [
    ref !== undefined && !isPastTree(project) && `at ${ref}`,
    branch !== undefined && `on ${branch}`,
    behind && `${behind.commits} behind ${behind.of}`,
  ];
  return printableLine(facts.filter(Boolean).join(', '));
}

/** A line for a project's versions and one for its history, as far as it has them. */
export function versionLines(view: VisibleTrees, project: Tree): string[] {
  const hidden = pastTreesOf(view, project);
  const versions = hidden.filter(({ kind }) => kind === 'version').map(({ name }) => name);
  return [
    ...(versions.length > 0
      ? [
          `Versions: ${someOf(versions, VERSIONS_SHOWN)}; compare as ${versions[1] ?? `${project.name}@`}..${versions[0].slice(project.name.length + 1)}`,
        ]
      : []),
    ...hidden.flatMap(({ kind, name, files }) =>
      kind === 'history' ? `History: ${name}, ${counted(files.length, 'commit')}` : [],
    ),
  ].map(printableLine);
}
