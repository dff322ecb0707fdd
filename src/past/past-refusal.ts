/** Why the worker gives no answer, as plain data. To add one, add its words in `tools/render/past-refusal-words.ts`. */

export type PastRefusal =
  | { kind: 'out of reach' }
  /** `newest` are the names of a few refs. */
  | { kind: 'unknown ref'; newest: string[]; isShallow: boolean }
  | { kind: 'ambiguous id' }
  | { kind: 'unknown commit' }
  | { kind: 'changes need a pattern' }
  | { kind: 'no parent'; isShallow: boolean }
  | { kind: 'no common ancestor'; isShallow: boolean }
  | { kind: 'missing objects'; isPartial: boolean }
  | { kind: 'out of time' }
  | { kind: 'too much output' }
  | { kind: 'too many refs'; count: number; most: number }
  | ({ kind: 'too large to mount' } & Oversize);

export interface Oversize {
  files: number;
  bytes: number;
  /** The largest in what was asked for, as paths to read. */
  folders: string[];
}

/** Carries a refusal out of a handler, and out of `askWorker`. */
export class PastProblem extends Error {
  constructor(readonly refusal: PastRefusal) {
    super(refusal.kind);
  }
}

/** Whether the error is the one that a request's deadline causes. A handler may catch that, and give what it has. */
export function isOutOfTime(error: unknown): boolean {
  return error instanceof PastProblem && error.refusal.kind === 'out of time';
}
