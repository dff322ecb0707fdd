import type { Section } from '../../text/section.ts';
import { clippedLines, nestHeadings } from './headings.ts';

/** For formats in which a heading is one line that starts with a command. */
function commandOutline(
  text: string,
  command: RegExp,
  level: (mark: string) => number,
  plain: (title: string) => string,
): Section[] {
  const lines = clippedLines(text);
  const headings = lines.flatMap((line, index) => {
    const match = command.exec(line);
    return match ? [{ level: level(match[1]), name: plain(match[2]), line: index + 1 }] : [];
  });
  return nestHeadings(headings, lines);
}

export function roffOutline(text: string): Section[] {
  return commandOutline(
    text,
    /^\.S([HhSs])\s+(.*)/,
    (mark) => (mark.toUpperCase() === 'H' ? 1 : 2),
    (title) => title.replace(/\\f(?:\(..|\[\w*\]|.)|\\s[-+]?\d|\\&|"/g, '').replace(/\\([- ])/g, '$1'),
  );
}

export function podOutline(text: string): Section[] {
  return commandOutline(text, /^=head([1-6])\s+(.*)/, Number, (title) =>
    title.replace(/X<[^<>]*>|[BCFILS]<(?:< (.*?) >|([^<>]*))>/g, '$1$2'),
  );
}
