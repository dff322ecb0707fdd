/** The errors that are shown to the user, and helpers for reading any other error. */

/** A failure whose message is written for the user: it names the cause and the next step. */
export class Problem extends Error {
  /** Lines that follow the message in a tool's reply. */
  remarks: readonly string[] = [];
}

/** A failure at a path of this machine. A client is told the rest of it, but never the path. */
export class PathProblem extends Problem {
  readonly withoutPath: string;

  constructor(
    subject: string,
    readonly path: string,
    reason: string,
  ) {
    super(`${subject} (${path}): ${reason}`);
    this.withoutPath = `${subject}: ${reason}`;
  }
}

/** A command line that cannot be right, whatever is on disk. */
export class UsageProblem extends Problem {}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For the log, when an error was not foreseen. */
export function errorStack(error: unknown): string {
  return (error instanceof Error && error.stack) || errorMessage(error);
}

/** Gives `instead` a `Problem` that `work` throws. Any other error is a bug, and is thrown on. */
export function catchProblem<T>(work: () => T, instead: (problem: Problem) => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof Problem) return instead(error);
    throw error;
  }
}
