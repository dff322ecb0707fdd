/**
 * The requests that the worker answers. To add one, add its handler here: `askWorker` takes its types from this table.
 * A request and its answer are plain data. A handler refuses by throwing a `PastProblem`.
 */
import { searchChanges } from './change-search.ts';
import { ChangeView } from './change-view.ts';
import { readCommit } from './commit-patch.ts';
import { readFileHistory } from './file-history.ts';
import { listRefs } from './list-refs.ts';
import { listPackages, mountPackage } from './mount-package.ts';
import { mountComparison, mountVersions } from './mount-versions.ts';
import { type PastProject, ProjectPast } from './project-past.ts';
import { listVersionCommits } from './version-commits.ts';

/** `signal` is aborted at the deadline, and when the call is cancelled. That also ends the handler's git processes. */
type Handler<Request, Answer> = (request: Request, signal: AbortSignal) => Promise<Answer>;

/** For a handler that reads a project's repository. */
function inRepository<Request, Answer>(
  handle: (past: ProjectPast, request: Request) => Promise<Answer>,
): Handler<Request & { project: PastProject }, Answer> {
  return (request, signal) => ProjectPast.use(request.project, signal, (past) => handle(past, request));
}

/** For a handler that reads what commits changed. */
function inChanges<Request, Answer>(handle: (view: ChangeView, request: Request) => Promise<Answer>) {
  return inRepository((past, request: Request) => ChangeView.use(past, (view) => handle(view, request)));
}

const handlers = {
  listRefs: inRepository(listRefs),
  readCommit: inChanges(readCommit),
  readFileHistory: inChanges(readFileHistory),
  searchChanges: inChanges(searchChanges),
  mountVersions: inRepository(mountVersions),
  mountComparison: inRepository(mountComparison),
  listVersionCommits: inRepository(listVersionCommits),
  listPackages,
  mountPackage,
};

export type RequestKind = keyof typeof handlers;
export type RequestOf<Kind extends RequestKind> = Parameters<(typeof handlers)[Kind]>[0];
export type AnswerOf<Kind extends RequestKind> = Awaited<ReturnType<(typeof handlers)[Kind]>>;

export const HANDLERS: { [Kind in RequestKind]: Handler<RequestOf<Kind>, AnswerOf<Kind>> } = handlers;
