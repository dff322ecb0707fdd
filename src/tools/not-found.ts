/**
 * The refusals for a path that is not in the whitelist. They depend only on the files that the rules admit, so they
 * cannot tell an excluded file from a missing one, and they do not repeat the path, which may spell out a root.
 */
import { Problem, UsageProblem } from '../problem.ts';
import { tidyPath } from '../search/paths.ts';
import type { Searcher } from '../search/searcher.ts';
import { clipEnd } from '../text/clip.ts';
import { counted, listWithin, someOf } from '../text/phrases.ts';
import { remark } from './remarks.ts';
import { versionProblem } from './versions/not-found.ts';

const LIST_BYTES = 160;
const UNREAD_BYTES = 300;
const NEXT_STEPS: Record<string, string | undefined> = {
  'too large': 'The user can raise maxFileBytes, or for a document maxDocumentBytes, in a config.',
  binary: 'Only text and documents are read.',
  encoding: 'The user can name its encoding in a config.',
  'LFS pointer': 'Git holds only a pointer to its content.',
};
export const ANY_DEPTH = 'To match at any depth, put "**/" before it.';

export async function noFileMatches(searcher: Searcher, given: string): Promise<Problem> {
  const path = tidyPath(given);
  const unread = await unreadProblem(searcher, path);
  if (unread) return unread;
  assertWellFormed(path);
  const unknownVersion = versionProblem(searcher, path);
  if (unknownVersion) return unknownVersion;
  const otherForm = await projectGlobAdvice(searcher, path);
  if (otherForm) return new Problem(`No indexed file matches that path. ${otherForm}`);
  const isDeeper = !path.startsWith('/') && (await matchesAtDepth(searcher, path));
  const hint = isDeeper ? ` ${ANY_DEPTH}` : '';
  if (/[*?]/.test(path)) {
    return new Problem(
      `No indexed file matches that path. A glob starts with a project's name or "*/", or has no "/" at all.${hint}`,
    );
  }
  const suggestions = await searcher.nearPaths(path);
  if (suggestions.length > 0)
    return new Problem(`No such path in the index.${hint} Did you mean: ${suggestions.join(', ')}`);
  const names = searcher.projects.map(({ name }) => name);
  const project = names.find((name) => path.startsWith(`${name}/`));
  const advice = project
    ? `Read "${project}/" to list that project.`
    : `A path starts with a project's name (${someOf(names, 8)}); read "NAME/" to list one.`;
  return new Problem(`No such path in the index. ${advice}${hint}`);
}

/** Why a path gives nothing, if it names files that were skipped for their format or size. */
async function unreadProblem(searcher: Searcher, path: string): Promise<Problem | undefined> {
  const files = await searcher.unreadFiles(path);
  if (files.length === 0) return undefined;
  if (files.length > 1) {
    const entries = files.map(({ path, reason }) => `${path} (${reason})`);
    const list = listWithin(entries, UNREAD_BYTES, counted(files.length, 'file'));
    return new Problem(`No file there is indexed. Skipped for their format or size: ${list}. Read one for its reason.`);
  }
  const [{ path: file, reason, detail }] = files;
  // A document's reader gives whole sentences, with the next step.
  const explanation = NEXT_STEPS[reason]
    ? `${detail ? `: ${detail}` : ''}). ${NEXT_STEPS[reason]}`
    : `). ${detail ?? ''}`;
  return new Problem(`${clipEnd(file, UNREAD_BYTES)} is not indexed (${reason}${explanation}`.trimEnd());
}

export async function matchesAtDepth(searcher: Searcher, path: string): Promise<boolean> {
  const scope = await searcher.scope({ path: `**/${path}` });
  return scope !== undefined && scope.projects.length > 0;
}

/** For a glob that matched nothing. Until then, a lone bracket may be part of a file's name. */
export function assertWellFormed(glob: string): void {
  for (const [open, close] of ['{}', '[]']) {
    if (glob.split(open).length === glob.split(close).length) continue;
    throw new UsageProblem(`The glob's ${open} and ${close} do not pair up. Write it as in *.{md,txt} or v[12]/**.`);
  }
}

export async function projectGlobRemarks(searcher: Searcher, path: string): Promise<string[]> {
  const advice = await projectGlobAdvice(searcher, path);
  return advice ? [remark(advice)] : [];
}

async function projectGlobAdvice(searcher: Searcher, path: string): Promise<string | undefined> {
  const names = (await searcher.projectsLike(path)).map(({ name }) => name);
  if (names.length === 0) return undefined;
  const projects = listWithin(names, LIST_BYTES, 'so named');
  return `A glob with no "/" matches file names. For the projects ${projects}, use path="${tidyPath(path)}/".`;
}
