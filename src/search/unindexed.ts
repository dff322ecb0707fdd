/** The engine's matching and comparing, for served text that is in no index. It is loaded only for the past. */

import { Pacer } from '../pacer.ts';
import type { Edit } from '../text/lines.ts';
import { splitLines } from '../text/lines.ts';
import type { Section } from '../text/section.ts';
import type { Pattern } from './grep/grep.ts';
import { exactMatcher, type LineMatcher } from './grep/line-matcher.ts';
import { MATCHED, START } from './grep/prefilter.ts';
import { type LiteralSteps, RegexMatcher } from './grep/regex-matcher.ts';
import { diffSides } from './versions/file-diff.ts';
import type { LineDiff } from './versions/line-diff.ts';

export { globMatcher } from './glob.ts';
export type { LineMatcher, Pattern };

interface CompiledPattern {
  matcher: LineMatcher;
  literals: string[];
  /** Whether a match is possible in a text, given which of the literals it has. */
  isMet(has: (literal: string) => boolean): boolean;
  mayIgnoreCase: boolean;
}

/** Throws a `PatternError` for a regex that cannot be run. */
export function compilePattern({ syntax, text }: Pattern): CompiledPattern {
  if (syntax === 'exact') {
    return { matcher: exactMatcher(text), literals: [text], isMet: (has) => has(text), mayIgnoreCase: false };
  }
  const matcher = new RegexMatcher(text);
  const steps = matcher.literalSteps;
  const literals = [...new Set([...steps.values()].flatMap((step) => step.literals))];
  return { matcher, literals, isMet: (has) => leadsToMatch(steps, has), mayIgnoreCase: true };
}

function leadsToMatch(steps: LiteralSteps, has: (literal: string) => boolean): boolean {
  // A Set visits what is added to it meanwhile.
  const reached = new Set([START]);
  for (const node of reached) {
    const step = steps.get(node);
    if (step?.literals.every(has)) for (const next of step.next) reached.add(next);
  }
  return reached.has(MATCHED);
}

interface DiffSide {
  text: string;
  /** For a document, whose diff goes by its sections. */
  extracted?: boolean;
  outline?: readonly Section[];
}

/** A side is undefined where there is no file. */
export function diffServed(
  path: string,
  before: DiffSide | undefined,
  after: DiffSide | undefined,
  pacer: Pacer,
): Promise<LineDiff> {
  const [old, now] = [before, after].map(
    (side) =>
      side && {
        lineCount: splitLines(side.text).length,
        read: () => Buffer.from(side.text),
        outline: side.extracted ? side.outline : undefined,
      },
  );
  return diffSides(path, old, now, pacer);
}

export async function findEdits(before?: DiffSide, after?: DiffSide, path = ''): Promise<Edit[]> {
  const { edits } = await diffServed(path, before, after, new Pacer());
  return Array.from({ length: edits.length }, (_, at) => edits.at(at));
}
