/** The thread that reads sources at call time. It answers several requests at once, each within its deadline. */
import { parentPort } from 'node:worker_threads';
import { errorMessage } from '../problem.ts';
import { inGitScope } from '../sources/git/git-scope.ts';
import { Turns } from '../turns.ts';
import { PastProblem, type PastRefusal } from './past-refusal.ts';
import { type AnswerOf, HANDLERS, type RequestKind, type RequestOf } from './requests.ts';

interface Question<Kind extends RequestKind> {
  kind: 'request';
  id: number;
  name: Kind;
  request: RequestOf<Kind>;
  /** As `Date.now` counts. */
  deadline: number;
}

export type ToWorker<Kind extends RequestKind = RequestKind> = Question<Kind> | { kind: 'cancel'; id: number };

export type Outcome<Kind extends RequestKind = RequestKind> =
  | { kind: 'answer'; answer: AnswerOf<Kind> }
  | { kind: 'refusal'; refusal: PastRefusal }
  | { kind: 'failure'; cause: string };

/** With the bound on each request's commands, this bounds git's processes. */
const MAX_REQUESTS = 8;

const turns = new Turns(MAX_REQUESTS);
const running = new Map<number, AbortController>();

async function answer<Kind extends RequestKind>({
  id,
  name,
  request,
  deadline,
}: Question<Kind>): Promise<Outcome<Kind>> {
  const stop = new AbortController();
  const { signal } = stop;
  running.set(id, stop);
  const timer = setTimeout(() => stop.abort(new PastProblem({ kind: 'out of time' })), deadline - Date.now());
  try {
    const handle = (): Promise<AnswerOf<Kind>> => HANDLERS[name](request, signal);
    return { kind: 'answer', answer: await turns.run(signal, () => inGitScope(signal, handle)) };
  } catch (error) {
    if (error instanceof PastProblem) return { kind: 'refusal', refusal: error.refusal };
    return { kind: 'failure', cause: (error instanceof Error && error.stack) || errorMessage(error) };
  } finally {
    clearTimeout(timer);
    running.delete(id);
  }
}

parentPort?.on('message', async (message: ToWorker) => {
  if (message.kind === 'cancel') running.get(message.id)?.abort();
  else parentPort?.postMessage({ id: message.id, outcome: await answer(message) });
});
