/** The main thread's side of the worker: it starts one at the first request, and another if that one has ended. */
import { Worker } from 'node:worker_threads';
import { errorCode } from '../problem.ts';
import { untilAborted } from '../turns.ts';
import { PastProblem } from './past-refusal.ts';
import type { Outcome, ToWorker } from './past-worker.ts';
import type { AnswerOf, RequestKind, RequestOf } from './requests.ts';

/** How long after its deadline a handler may take to hand over what it has. */
const GRACE_MS = 2000;
const HEAP_LIMITS = { maxOldGenerationSizeMb: 256, maxYoungGenerationSizeMb: 16 };

let worker: Worker | undefined;
let lastId = 0;
const waiting = new Map<number, (outcome: Outcome) => void>();

/** Throws a `PastProblem` if the request is refused, and the signal's reason if it is cancelled. */
export async function askWorker<Kind extends RequestKind>(
  name: Kind,
  request: RequestOf<Kind>,
  limitMs: number,
  signal = new AbortController().signal,
): Promise<AnswerOf<Kind>> {
  worker ??= startWorker();
  const asked = worker;
  const id = ++lastId;
  const post = (message: ToWorker<Kind>): void => asked.postMessage(message);
  const giveUp = (): void => waiting.get(id)?.({ kind: 'refusal', refusal: { kind: 'out of time' } });
  const timer = setTimeout(giveUp, limitMs + GRACE_MS);
  const answered = new Promise<Outcome>((resolve) => waiting.set(id, resolve));
  asked.ref();
  try {
    post({ kind: 'request', id, name, request, deadline: Date.now() + limitMs });
    const outcome = (await untilAborted(signal, answered)) as Outcome<Kind>;
    if (outcome.kind === 'answer') return outcome.answer;
    throw outcome.kind === 'refusal' ? new PastProblem(outcome.refusal) : new Error(outcome.cause);
  } finally {
    clearTimeout(timer);
    if (signal.aborted) post({ kind: 'cancel', id });
    else settle(id);
  }
}

/** The worker keeps the process alive only while it has a request, a cancelled one too, whose processes it must end. */
function settle(id: number): void {
  waiting.delete(id);
  if (waiting.size === 0) worker?.unref();
}

function startWorker(): Worker {
  let started: Worker;
  try {
    started = new Worker(new URL('./past-worker.js', import.meta.url), { resourceLimits: HEAP_LIMITS });
  } catch (error) {
    // Node's permission model forbids workers.
    throw errorCode(error) === 'ERR_ACCESS_DENIED' ? new PastProblem({ kind: 'out of reach' }) : error;
  }
  started.on('message', ({ id, outcome }: { id: number; outcome: Outcome }) => {
    waiting.get(id)?.(outcome);
    settle(id);
  });
  return started.on('error', (error) => {
    worker = undefined;
    const outcome: Outcome =
      errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY'
        ? { kind: 'refusal', refusal: { kind: 'too much output' } }
        : { kind: 'failure', cause: error.stack ?? error.message };
    for (const answer of waiting.values()) answer(outcome);
    waiting.clear();
  });
}
