/** Tells whether an index was made with today's rules and masks. */

/**
 * Raise it when a change to admission, decoding, readers, masks, outlines, passages or traits should reach files
 * that are already indexed. The next build then reads every file again.
 */
export const ANALYSIS_REVISION = 4;

export const PREDATES_MASKS = 'the index predates the current masks, so it may hold secrets that they would hide';

export function predatesMasks({ analysis }: { analysis: number }): boolean {
  return analysis < ANALYSIS_REVISION;
}
