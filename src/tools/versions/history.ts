import { isHistory, parentNameOf } from '../../search/paths.ts';
import type { CommitSummary, Place } from '../../search/searcher.ts';
import type { Call } from '../index-access.ts';
import type { Readable } from '../read/page.ts';
import { remark } from '../remarks.ts';
import { noHistory } from './not-found.ts';

export const HISTORY_SECTION = ':history';

export function commitLine({ id, date, subject }: CommitSummary): string {
  return `${id}  ${date}  ${subject}`;
}

/** A history's commits; or those that touched a file, folder or project, up to its version. */
export async function commitList({ searcher }: Call, { project, path }: Place): Promise<Readable> {
  const log = await searcher.commitLog(project);
  if (!log) throw noHistory(searcher.projects.find(({ name }) => name === parentNameOf(project)) ?? project);
  const commits = isHistory(project)
    ? log.commits
    : log.commits.filter((_, index) => log.touches(path, index) && log.isIn(project, index));
  const advice =
    commits.length > 0
      ? `For a message and its files, read ${log.history.name}/ID.`
      : `None of the last ${log.history.rules.history} commits touched it.`;
  return {
    path: path === '' || isHistory(project) ? project.name : `${project.name}/${path}`,
    title: 'commits',
    lines: commits.map(commitLine),
    remarks: [remark(advice)],
  };
}
