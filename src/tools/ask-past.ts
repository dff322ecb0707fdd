/** Puts a call's request about a project's repository to the worker, which is loaded only then. */
import { PAST_TIME_MS } from '../limits.ts';
import type { PastRefusal } from '../past/past-refusal.ts';
import type { PastProject } from '../past/project-past.ts';
import type { AnswerOf, RequestKind, RequestOf } from '../past/requests.ts';
import { pastTreesOf } from '../search/paths.ts';
import type { Tree } from '../store/snapshot.ts';
import type { Call } from './index-access.ts';
import { refusalOf, refuse } from './render/refusal-words.ts';

/** Whether the server may read this project's repository. */
export function hasWholePast({ rules, commit }: Tree): boolean {
  return rules.history === 'all' && commit !== undefined;
}

/**
 * `project` must be one of the call's `searcher.projects`, which are those that its caller may see. `limitMs` counts from
 * the start of the call, so several requests share it.
 */
export async function askPast<Kind extends RequestKind>(
  call: Call,
  project: Tree,
  kind: Kind,
  request: Omit<RequestOf<Kind>, 'project'>,
  limitMs = PAST_TIME_MS,
): Promise<AnswerOf<Kind>> {
  const [{ askWorker }, { PastProblem }] = await Promise.all([
    import('../past/ask-worker.ts'),
    import('../past/past-refusal.ts'),
  ]);
  const whole = { ...request, project: toPastProject(call, project) } as RequestOf<Kind>;
  try {
    return await askWorker(kind, whole, call.startedAt + limitMs - performance.now(), call.signal);
  } catch (error) {
    throw error instanceof PastProblem
      ? refuse({ kind: 'past', project: project.name, refusal: error.refusal })
      : error;
  }
}

/** Whether `askPast` threw this error, for one of these reasons. */
export function isRefusedAs(error: unknown, ...kinds: PastRefusal['kind'][]): boolean {
  const refusal = refusalOf(error);
  return refusal?.kind === 'past' && kinds.includes(refusal.refusal.kind);
}

function toPastProject({ searcher }: Call, project: Tree): PastProject {
  const { name, root, realRoot, rules, commit, ref, branch, gitSettings, files, skipped } = project;
  const hasBrackets = [...rules.include, ...rules.exclude, ...rules.allow].some((glob) => glob.includes('['));
  const paths = hasBrackets ? [...files, ...skipped.map(({ path }) => path)] : [];
  const stored = pastTreesOf(searcher, project).filter(({ isMounted }) => !isMounted);
  const versions = stored.filter(({ kind }) => kind === 'version').flatMap((version) => version.commit ?? []);
  const history = stored.find(({ kind }) => kind === 'history');
  const { formerNames: list, checkpoint } = history?.log ?? {};
  const formerNames = list && { digest: history?.withheld, list, checkpoint };
  return { name, root, realRoot, rules, commit, ref, branch, gitSettings, paths, versions, formerNames };
}
