/** A failure whose message is written for the user: it names the cause and the next step. */
export class Problem extends Error {}

/** A command line that cannot be right, whatever is on disk. */
export class UsageProblem extends Problem {}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
