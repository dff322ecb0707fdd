import { MAX_REGEX_STEPS } from '../../limits.ts';
import { UsageProblem } from '../../problem.ts';
import { PatternError } from '../../search/searcher.ts';
import { clipEnd } from '../../text/clip.ts';

/** What other regex engines have and RE2 does not, by the piece that its parser stops at. */
const UNSUPPORTED: [RegExp, string][] = [
  [/^\(\?<?[=!]/, 'look-ahead and look-behind are not supported'],
  [/^\\[1-9k]|^\(\?P=/, 'back-references are not supported'],
  [/^\(\?>/, 'atomic groups are not supported'],
  [/^[*+?}]\+$|\}\+$/, 'possessive quantifiers are not supported'],
  [/^\\u/, 'write a code point as \\x{3042}'],
];

/** Throws a refused regex as a `Problem`, and any other error as it is. */
export function explainPatternError(error: unknown): never {
  if (!(error instanceof PatternError)) throw error;
  if (!error.syntax) {
    throw new UsageProblem(
      `The regex expands to over ${MAX_REGEX_STEPS} steps. Lower its {n} repeat counts, or use + or *.`,
    );
  }
  const { piece, description } = error.syntax;
  const cause = UNSUPPORTED.find(([construct]) => construct.test(piece))?.[1] ?? description;
  const place = piece === '' ? '' : ` at \`${clipEnd(piece, 80)}\``;
  throw new UsageProblem(`Invalid regex${place}: ${cause}. The syntax is RE2's; for plain text use mode=exact.`);
}
