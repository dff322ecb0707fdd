/** Asks the server, and keeps track of an answer that a view is waiting for. */
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Answers, Note, PageSettings, Refusal } from '../views.ts';
import { visit } from './address.ts';

export const settings: PageSettings = JSON.parse(decodeURIComponent(document.body.dataset.settings ?? ''));

/** Only `browse` shows what is withheld, and the log. */
export const isOwner = settings.command === 'browse';
export const hasLog = settings.command === 'browse' && settings.hasLog;

const TOKEN_KEY = 'project-index.token';
const ANSWERS_KEPT = 40;
/** What a proxy says for a server that does not answer. */
const GATEWAY_STATUSES = [502, 503, 504];

/** Why there is no answer. With no notes, the server has gone. */
export class Failure extends Error {
  constructor(readonly notes?: Note[]) {
    super(notes?.[0].en);
  }
}

export const session = {
  /** Set once the server has asked for a token. `refused` if it was sent one. */
  lacks: undefined as 'token' | 'refused' | undefined,
  onChange: (): void => {},
  get token(): string | null {
    return sessionStorage.getItem(TOKEN_KEY) ?? localStorage.getItem(TOKEN_KEY);
  },
  /** Unlike a cookie, a stored token goes to no other port of this host, and with no other site's request. */
  keep(token: string | null, lasts: 'tab' | 'browser' = 'tab'): void {
    for (const storage of [sessionStorage, localStorage]) storage.removeItem(TOKEN_KEY);
    if (token) (lasts === 'tab' ? sessionStorage : localStorage).setItem(TOKEN_KEY, token);
    answered.clear();
    session.lacks = token ? undefined : 'token';
    session.onChange();
  },
};

const answered = new Map<string, unknown>();

export async function ask<Name extends keyof Answers>(
  name: Name,
  given: object,
  signal?: AbortSignal,
): Promise<Answers[Name]> {
  const { token } = session;
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };
  const response = await fetch(`api/${name}`, { method: 'POST', headers, body: JSON.stringify(given), signal });
  if (response.ok) return response.json();
  if (GATEWAY_STATUSES.includes(response.status)) throw new Failure();
  if (response.status === 401) {
    session.lacks = token ? 'refused' : 'token';
    session.onChange();
  }
  const body: Partial<Refusal> & { error?: { message: string } } = await response.json().catch(() => ({}));
  const message = body.error?.message ?? `HTTP ${response.status}`;
  throw new Failure(body.notes ?? [{ tone: 'error', en: message, ja: message }]);
}

export function asFailure(error: unknown): Failure {
  return error instanceof Failure ? error : new Failure();
}

export interface Answer<Value> {
  value?: Value;
  /** The last value, of an earlier question, while this one is being answered. */
  earlier?: Value;
  failure?: Failure;
  isLoading: boolean;
  retry(): void;
}

/** With no `given`, nothing is asked. A change of `round` asks again. */
export function useAnswer<Name extends keyof Answers>(
  name: Name,
  given: object | undefined,
  round?: unknown,
): Answer<Answers[Name]> {
  const key = given && `${name} ${JSON.stringify(given)}`;
  const [attempt, setAttempt] = useState(0);
  const [state, setState] = useState<{ key?: string; value?: Answers[Name]; failure?: Failure }>({});
  const kept = key && visit.isReturn ? (answered.get(key) as Answers[Name] | undefined) : undefined;
  useLayoutEffect(() => {
    if (!key) return;
    if (kept) return setState({ key, value: kept });
    const abandon = new AbortController();
    ask(name, given, abandon.signal).then(
      (value) => {
        answered.delete(key);
        answered.set(key, value);
        if (answered.size > ANSWERS_KEPT) answered.delete([...answered.keys()][0]);
        setState({ key, value });
      },
      (error) => abandon.signal.aborted || setState({ key, failure: asFailure(error) }),
    );
    return () => abandon.abort();
  }, [key, attempt, round]);
  const { value, failure }: typeof state = key && state.key === key ? state : { value: kept };
  const retry = (): void => {
    setState({});
    setAttempt(attempt + 1);
  };
  return { value, failure, earlier: state.value, isLoading: Boolean(key) && !value && !failure, retry };
}
