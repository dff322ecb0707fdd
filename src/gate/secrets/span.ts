// The stretch of text that a rule finds, and the helpers with which rules move about a text.
export const MASK = '[MASKED]';

/** A stretch of text to hide, and the rule that found it. */
export interface Span {
  start: number;
  end: number;
  rule: string;
}

export function lineStart(text: string, at: number): number {
  return at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
}

export function lineEnd(text: string, at: number): number {
  const end = text.indexOf('\n', at);
  return end < 0 ? text.length : end;
}

/** Joins patterns into one, so that each can have a line and a comment of its own. The first one's flags apply. */
export function anyOf(first: RegExp, ...others: RegExp[]): RegExp {
  return new RegExp([first, ...others].map(({ source }) => source).join('|'), first.flags);
}

/** Matches a sticky or global pattern from `at`. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The start of the line up to `at`, capped so that many finds on one long line stay cheap. */
export function textBefore(text: string, at: number): string {
  const before = text.slice(Math.max(0, at - 160), at);
  return before.slice(before.lastIndexOf('\n') + 1);
}
