import { Problem } from '../../problem.ts';
import {
  comparisonIn,
  isHistory,
  pastTreesOf,
  projectBeforeAt,
  splitPastTreePath,
  type VisibleTrees,
} from '../../search/paths.ts';
import type { Tree } from '../../store/snapshot.ts';
import { HISTORY, pastTreeName } from '../../store/tree-facts.ts';
import { bytesOfLines } from '../../text/clip.ts';
import { someOf } from '../../text/phrases.ts';
import { SettingMissing } from '../advice.ts';

const LIST_BYTES = 240;
/** Only a plain name goes into a command. */
const PLAIN_REF = /^[\p{L}\p{N}_][\p{L}\p{N}_.+-]{0,39}$/u;

export function noHistory(project: Tree): Problem {
  return outsideGit(project) ?? new SettingMissing(`The history of ${project.name} is not indexed.`, project);
}

function outsideGit({ name, commit, stale }: Tree): Problem | undefined {
  if (commit !== undefined || stale !== undefined) return undefined;
  return new Problem(`${name} has no history or versions, since it was not indexed from a git commit.`);
}

/** Why a path that opens with `project@` names nothing, unless it is only a file that is missing. */
export function versionProblem(view: VisibleTrees, path: string): Problem | undefined {
  const project = projectBeforeAt(view, path);
  if (!project) return undefined;
  if (comparisonIn(view, path))
    return new Problem('A comparison can only be read. Give it to read_file, or search one version.');
  const [known] = splitPastTreePath(view, path) ?? [];
  if (known) {
    return isHistory(known)
      ? new Problem(`No such commit in ${known.name}, or several. Read ${known.name} for their ids.`)
      : undefined;
  }
  if (`${path}/`.startsWith(`${pastTreeName(project.name, HISTORY)}/`)) return noHistory(project);
  const versions = pastTreesOf(view, project).filter(({ kind }) => kind === 'version');
  const names = [
    ...(project.ref ? [pastTreeName(project.name, project.ref)] : []),
    ...versions.map(({ name }) => name),
  ];
  // The list gives way to the command, which is of no use if it is cut.
  const shown = names.filter((_, at) => at === 0 || bytesOfLines(names.slice(0, at + 1)) <= LIST_BYTES).length;
  const which = names.length > 0 ? `The known ones are ${someOf(names, shown)}` : `${project.name} has none`;
  const labels = path
    .slice(project.name.length + 1)
    .split('/', 1)[0]
    .split(/\.{2,}/);
  const wanted = labels.find((label) => label !== '' && !splitPastTreePath(view, pastTreeName(project.name, label)));
  const cause = `No such version. ${which}.`;
  if (wanted === undefined || !PLAIN_REF.test(wanted)) return new Problem(cause);
  return outsideGit(project) ?? new SettingMissing(cause, project, wanted);
}
