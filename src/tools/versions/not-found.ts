import { Problem } from '../../problem.ts';
import {
  comparisonIn,
  hiddenOf,
  hiddenReading,
  isHistory,
  type Projects,
  projectBeforeAt,
} from '../../search/paths.ts';
import { HISTORY, hiddenName } from '../../store/source-kind.ts';
import { someOf } from '../remarks.ts';

export function noHistory(project: string): Problem {
  return new Problem(
    `The history of ${project} is not indexed. The user can add it with: project-index build --history N`,
  );
}

/** Why a path that opens with `project@` names nothing, unless it is only a file that is missing. */
export function versionProblem(view: Projects, path: string): Problem | undefined {
  const project = projectBeforeAt(view, path);
  if (!project) return undefined;
  if (comparisonIn(view, path))
    return new Problem('A comparison can only be read. Give it to read_file, or search one version.');
  const [known] = hiddenReading(view, path) ?? [];
  if (known) {
    return isHistory(known)
      ? new Problem(`No such commit in ${known.name}, or several. Read ${known.name} for their ids.`)
      : undefined;
  }
  if (`${path}/`.startsWith(`${hiddenName(project.name, HISTORY)}/`)) return noHistory(project.name);
  const versions = hiddenOf(view, project).filter(({ kind }) => kind === 'version');
  const names = [...(project.ref ? [hiddenName(project.name, project.ref)] : []), ...versions.map(({ name }) => name)];
  const which = names.length > 0 ? `The known ones are ${someOf(names, 30)}` : `${project.name} has none`;
  return new Problem(`No such version. ${which}. The user can add another with: project-index build --versions GLOB`);
}
