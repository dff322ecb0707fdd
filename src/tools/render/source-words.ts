/** Words how a project's source differs from the index, for `[stale: …]`, `[behind: …]` and the list of projects. */
import type { Tree } from '../../store/snapshot.ts';
import { clipEnd } from '../../text/clip.ts';
import { counted, listWithin, shortDate } from '../../text/phrases.ts';
import { printableLine } from '../../text/printable.ts';
import type { Difference, ProjectState, SourceState } from '../project-states.ts';
import type { SourceRemark } from '../reply/remark.ts';

const DIFFERENCES = {
  files: 'files have changed on disk since',
  root: 'its root leads to another folder',
  edits: 'files have changed on disk since',
  additions: 'files may have been added since',
  unreachable: 'its source is unreachable',
  unchecked: undefined,
};
const STATES: Partial<Record<SourceState, string>> = {
  updating: 'it is being updated',
  failed: 'updating it has failed',
  unreachable: DIFFERENCES.unreachable,
};

/** A few words for a project's line in a list. None if it is current. */
export function stateWords({ state, difference }: ProjectState): string | undefined {
  return differenceWords(difference) ?? STATES[state];
}

/** In this function and the next, a list that does not fit in `bytes` becomes a count. */
export function staleWords(remark: SourceRemark & { kind: 'stale' }, bytes: number): string {
  const { projects } = remark;
  switch (remark.cause) {
    case 'outdated':
      return `${whatChanged(projects, bytes)}. ${remark.advice.toRefresh()}`;
    case 'updating':
      return `${whatChanged(projects, bytes)}. The index is being updated; ask again in a moment.`;
    case 'failed':
      return `${whatChanged(projects, bytes)}. Updating the index has failed; the server's log has the cause.`;
    case 'unread by last build':
      return `the last build could not read ${datedList(projects, bytes)}`;
    case 'unreachable':
      return `the source is unreachable for ${datedList(projects, bytes)}`;
  }
}

export function behindWords(projects: readonly Tree[], bytes: number): string {
  const lags = projects.flatMap(({ name, behind }) =>
    behind ? [`${name} is ${counted(behind.commits, 'commit')} behind ${refName(behind.of)}`] : [],
  );
  return listWithin(lags, bytes, `${counted(lags.length, 'project')} here`);
}

function whatChanged(states: readonly ProjectState[], bytes: number): string {
  const files = states.flatMap(({ difference }) => (difference?.kind === 'files' ? difference.files : []));
  const changes = files.map(({ path, isDeleted }) => `${path} ${isDeleted ? 'was deleted' : 'has changed'}`);
  const others = states.filter(({ difference }) => difference?.kind !== 'files');
  const explained = others.map((each) => `${dated(each)}: ${differenceWords(each.difference)}`);
  const lacking = `the index may lack the latest changes to ${listWithin(
    others.map(({ name }) => name),
    bytes,
    counted(others.length, 'project'),
  )}`;
  const isExplained = others.every(({ difference }) => differenceWords(difference));
  return [
    files.length > 0 && `${listWithin(changes, bytes, `${counted(files.length, 'file')} here changed`)} since indexing`,
    others.length > 0 && (isExplained ? listWithin(explained, bytes, lacking) : lacking),
  ]
    .filter(Boolean)
    .join('; ');
}

function differenceWords(difference: Difference | undefined): string | undefined {
  if (difference?.kind === 'ref') return `its ref ${refName(difference.name)} ${difference.change}`;
  if (difference?.kind !== 'commit') return difference && DIFFERENCES[difference.kind];
  const branch = difference.branch ? ` (${refName(difference.branch)})` : '';
  return `its checkout has moved on to ${difference.commit.slice(0, 7)}${branch}`;
}

function refName(name: string): string {
  return clipEnd(printableLine(name), 40);
}

function dated({ name, project }: ProjectState): string {
  return project ? `${name} (indexed ${shortDate(project.builtAt)})` : name;
}

export function datedList(states: readonly ProjectState[], bytes: number): string {
  return listWithin(states.map(dated), bytes, counted(states.length, 'project'));
}
