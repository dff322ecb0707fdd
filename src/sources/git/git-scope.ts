/** Ties every git process that some work starts, however deep in it, to that work: few run at once, and none outlives it. */
import { AsyncLocalStorage } from 'node:async_hooks';
import { setMaxListeners } from 'node:events';
import { Turns } from '../../turns.ts';

interface GitScope {
  signal: AbortSignal;
  /** For commands. A `cat-file` that serves one blob after another takes no turn, since its user may run commands too. */
  turns: Turns;
}

const MAX_COMMANDS = 4;

const scopes = new AsyncLocalStorage<GitScope>();

/** Once `signal` is aborted, git's processes are killed, and whatever waits for one throws the signal's reason. */
export async function inGitScope<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  signal.throwIfAborted();
  const scope = new AbortController();
  const abort = (): void => scope.abort(signal.reason);
  setMaxListeners(0, signal, scope.signal);
  signal.addEventListener('abort', abort);
  try {
    return await scopes.run({ signal: scope.signal, turns: new Turns(MAX_COMMANDS) }, work);
  } finally {
    signal.removeEventListener('abort', abort);
    scope.abort();
  }
}

/** A build has none. */
export function currentGitScope(): GitScope | undefined {
  return scopes.getStore();
}
