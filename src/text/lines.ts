/** A text's lines, which become strings only a slice at a time. A million strings would take tens of megabytes. */
export interface Lines {
  readonly length: number;
  /** Works as an array's `slice` does, except that neither index may be negative. */
  slice(start: number, end: number): string[];
}

/** A served text's lines, without their line ends. */
export function splitLines(text = ''): string[] {
  return text.split('\n').slice(0, -1);
}

/** Counted from 1, and inclusive. */
export interface LineRange {
  first: number;
  last: number;
}
