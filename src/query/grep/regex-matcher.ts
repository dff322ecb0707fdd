import { createContext, Script } from 'node:vm';
import { RE2JS, RE2JSException, RE2JSSyntaxException } from 're2js';
import { UsageProblem } from '../../problem.ts';
import { clipEnd } from '../clip.ts';
import type { LineMatcher } from './line-matcher.ts';
import type { Needs } from './needs.ts';
import { needsOf } from './regex-needs.ts';

const MAX_INSTRUCTIONS = 5000;
/** Time is linear in characters times instructions. Up to this product, a line cannot hold other calls up for long. */
const SAFE_COST = 2_000_000;
const COSTLY_LINE_MS = 250;

const UNSUPPORTED: [RegExp, string][] = [
  [/^\(\?<?[=!]/, 'look-ahead and look-behind are not supported'],
  [/^\\[1-9k]|^\(\?P=/, 'back-references are not supported'],
  [/^\(\?>/, 'atomic groups are not supported'],
  [/^[*+?}]\+$|\}\+$/, 'possessive quantifiers are not supported'],
  [/^\\u/, 'write a code point as \\x{3042}'],
];

export class RegexMatcher implements LineMatcher {
  readonly needs: Needs;
  abandonedLines = 0;
  private pattern: RE2JS;
  private readonly longestSafeLine: number;

  constructor(private readonly source: string) {
    this.pattern = compile(source);
    this.needs = needsOf(this.pattern);
    this.longestSafeLine = SAFE_COST / this.pattern.programSize();
  }

  matchesIn(block: Buffer): number[] {
    const text = block.toString();
    const lines: number[] = [];
    for (let start = 0, place = 0; start < text.length; place++) {
      const end = text.indexOf('\n', start);
      const line = text.slice(start, end);
      const matches =
        line.length <= this.longestSafeLine ? this.pattern.test(line) : this.withinTime(() => this.pattern.test(line));
      if (matches) lines.push(place);
      else if (matches === undefined) this.abandonedLines++;
      start = end + 1;
    }
    return lines;
  }

  focusIn(line: string): number {
    const find = (): number => {
      const matcher = this.pattern.matcher(line);
      return matcher.find() ? matcher.start() : 0;
    };
    return line.length <= this.longestSafeLine ? find() : (this.withinTime(find, COSTLY_LINE_MS / 5) ?? 0);
  }

  /** A script's timeout is the one way to interrupt synchronous code on this thread. */
  private withinTime<T>(work: () => T, timeout = COSTLY_LINE_MS): T | undefined {
    try {
      return new Script('work()').runInContext(createContext({ work }), { timeout });
    } catch (error) {
      if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      // It may have been stopped halfway through changing its caches.
      this.pattern = compile(this.source);
      return undefined;
    }
  }
}

function compile(source: string): RE2JS {
  let pattern: RE2JS;
  try {
    pattern = RE2JS.compile(source);
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    const piece = error instanceof RE2JSSyntaxException ? (error.getPattern() ?? '') : '';
    const cause =
      UNSUPPORTED.find(([construct]) => construct.test(piece))?.[1] ??
      (error instanceof RE2JSSyntaxException ? error.getDescription() : error.message);
    const place = piece === '' ? '' : ` at \`${clipEnd(piece, 80)}\``;
    throw new UsageProblem(`Invalid regex${place}: ${cause}. The syntax is RE2's; for plain text use mode=exact.`);
  }
  if (pattern.programSize() > MAX_INSTRUCTIONS) {
    throw new UsageProblem(
      `The regex expands to over ${MAX_INSTRUCTIONS} steps. Lower its {n} repeat counts, or use + or *.`,
    );
  }
  return pattern;
}
