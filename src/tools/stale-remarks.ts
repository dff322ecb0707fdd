import type { Tree } from '../store/snapshot.ts';
import { bytesOfLines, clipEnd } from '../text/clip.ts';
import { counted, listWithin, shortDate } from '../text/phrases.ts';
import { printableLine } from '../text/printable.ts';
import type { Difference, ProjectState, SourceState } from './project-states.ts';
import { remark } from './remarks.ts';

const LIST_BYTES = 160;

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
const NEXT_STEPS = {
  outdated: undefined,
  updating: 'The index is being updated; ask again in a moment.',
  failed: "Updating the index has failed; the server's log has the cause.",
};

/** A few words for a project's line in a list. None if it is current. */
export function stateWords({ state, difference }: ProjectState): string | undefined {
  return differenceWords(difference) ?? STATES[state];
}

/** One remark for each state but `current`. Names give way to counts if they would take more than `bytes`. */
export function staleRemarks(states: readonly ProjectState[], advice?: () => string, bytes = Infinity): string[] {
  const word = (listBytes: number): string[] => {
    const behind = Object.entries(NEXT_STEPS).flatMap(([state, nextStep]) => {
      const group = states.filter((each) => each.state === state);
      return group.length > 0 ? [`${whatChanged(group, listBytes)}. ${nextStep ?? advice?.()}`] : [];
    });
    const unreachable = states.filter(({ state }) => state === 'unreachable');
    const unread = unreachable.filter(({ project }) => project?.stale !== undefined);
    const lost = unreachable.filter(({ project }) => project?.stale === undefined);
    return [
      ...behind,
      ...(unread.length > 0 ? [`the last build could not read ${datedList(unread, listBytes)}`] : []),
      ...(lost.length > 0 ? [`the source is unreachable for ${datedList(lost, listBytes)}`] : []),
    ].map((words) => remark(`stale: ${words}`));
  };
  const named = word(LIST_BYTES);
  return bytesOfLines(named) <= bytes ? named : word(0);
}

/** For a search that found nothing, so that an index that was only partly compared is not taken for proof. */
export function uncheckedRemarks(states: readonly ProjectState[]): string[] {
  const unchecked = states.filter(({ difference }) => difference?.kind === 'unchecked');
  const isAllCurrent = states.every(({ state }) => state !== 'outdated');
  return unchecked.length > 0 && isAllCurrent
    ? [remark(`Not checked for uncommitted edits: ${datedList(unchecked, LIST_BYTES)}.`)]
    : [];
}

/** For checkouts that lack commits of their remote, where an index that agrees with the disk is still out of date. */
export function behindRemarks(projects: readonly Tree[], bytes: number): string[] {
  const lags = projects.flatMap(({ name, behind }) =>
    behind ? [`${name} is ${counted(behind.commits, 'commit')} behind ${refName(behind.of)}`] : [],
  );
  const list = listWithin(lags, Math.min(bytes, LIST_BYTES), `${counted(lags.length, 'project')} here`);
  return lags.length > 0 ? [remark(`behind: ${list}`)] : [];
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

function datedList(states: readonly ProjectState[], bytes: number): string {
  return listWithin(states.map(dated), bytes, counted(states.length, 'project'));
}
