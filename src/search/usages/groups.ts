import type { Section } from '../../text/section.ts';

/** Matching lines that are shown as one hit. */
export interface LineGroup {
  /** The innermost named section around them. */
  section?: Section;
  first: number;
  last: number;
  /** Its lines are those from `start` up to `end` of the file's. */
  start: number;
  end: number;
}

/**
 * Groups ascending lines by their enclosing section. A group spans its section if that has at most `mostLines`, and
 * otherwise its own lines, up to as many.
 */
export function groupLines(outline: readonly Section[], lines: Uint32Array, mostLines: number): LineGroup[] {
  const sections = outline.filter(({ kind }) => kind !== 'table');
  const open: Section[] = [];
  const groups: LineGroup[] = [];
  let next = 0;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at];
    while (next < sections.length && sections[next].first <= line) open.push(sections[next++]);
    while (open.length > 0 && open[open.length - 1].last < line) open.pop();
    const section = open.at(-1);
    const group = groups.at(-1);
    if (group && group.section === section && line - group.first < mostLines) {
      group.end++;
      group.last = Math.max(group.last, line);
    } else {
      const isShort = section && section.last - section.first < mostLines;
      groups.push({
        section,
        first: isShort ? section.first : line,
        last: isShort ? section.last : line,
        start: at,
        end: at + 1,
      });
    }
  }
  return groups;
}
