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

/** Gives the line of each offset that it is asked about. The offsets must not go back. `line` is the text's first. */
export function lineFinder(text: string, line = 1): (offset: number) => number {
  let end = text.indexOf('\n');
  return (offset) => {
    for (; end >= 0 && end < offset; end = text.indexOf('\n', end + 1)) line++;
    return line;
  };
}

/** The old lines from `oldStart` up to `oldEnd` become the new ones. They count from 0. */
export interface Edit {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}
