/** What a line that has a name is to the thing that was asked about. Nothing here loads a parser. */

/** The most telling first. A `relative` is a use of a method that overrides it, or that it overrides. */
export const VERDICTS = ['definition', 'implementation', 'use', 'relative', 'unsure', 'other', 'comment'] as const;

export type LineVerdict = (typeof VERDICTS)[number];

export function bestVerdict(a: LineVerdict, b: LineVerdict = a): LineVerdict {
  return VERDICTS.indexOf(a) <= VERDICTS.indexOf(b) ? a : b;
}
