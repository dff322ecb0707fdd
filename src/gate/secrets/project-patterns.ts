/** Applies a project's own `mask` patterns. */

import { RE2JS, RE2JSException } from 're2js';
import type { SecretSpan } from './rule-helpers.ts';

const compile = (pattern: string) => RE2JS.compile(pattern, RE2JS.MULTILINE);

/** Says why a `mask` pattern cannot be used, or returns nothing if it can. */
export function patternProblem(pattern: string): string | undefined {
  try {
    if (!compile(pattern).test('')) return undefined;
    return 'it matches empty text; make it need at least one character, as with + in place of *';
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    return `${error.message}; write it in RE2 syntax, which has no lookaround or backreferences`;
  }
}

const SPANS_LINES = /\\n|\n|\(\?[imU]*s/;

/** Finds the first capture group of each match, or the whole match of a pattern that has no group. */
export function projectPatternFinder(patterns: readonly string[]): (text: string) => SecretSpan[] {
  // Rules go by position, because a pattern may spell out the very secret that it hides.
  const rules = patterns.map((pattern, index) => ({
    rule: `mask[${index}]`,
    regex: compile(pattern),
    spansLines: SPANS_LINES.test(pattern),
  }));
  return (text) => {
    const spans: SecretSpan[] = [];
    for (const { rule, regex, spansLines } of rules) {
      // test() is far faster than find(), so it picks the files and then the lines.
      if (!regex.test(text)) continue;
      const group = Math.min(1, regex.groupCount());
      let offset = 0;
      for (const line of spansLines ? [text] : text.split('\n')) {
        const matcher = regex.test(line) ? regex.matcher(line) : undefined;
        while (matcher?.find()) {
          const [start, end] = [matcher.start(group), matcher.end(group)];
          if (start < end) spans.push({ start: offset + start, end: offset + end, rule });
        }
        offset += line.length + 1;
      }
    }
    return spans;
  };
}
