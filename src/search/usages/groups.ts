import type { Section } from '../../text/section.ts';

/** Matching lines that are shown as one hit. */
export interface LineGroup {
  /** The innermost named section around them. */
  section?: Section;
  first: number;
  last: number;
  lines: number[];
}

/**
 * Groups ascending lines by their enclosing section. A group spans its section if that has at most `mostLines`, and
 * otherwise its own lines, up to as many.
 */
export function groupLines(outline: readonly Section[], lines: readonly number[], mostLines: number): LineGroup[] {
  const sections = outline.filter(({ kind }) => kind !== 'table');
  const open: Section[] = [];
  const groups: LineGroup[] = [];
  let next = 0;
  for (const line of lines) {
    while (next < sections.length && sections[next].first <= line) open.push(sections[next++]);
    while (open.length > 0 && open[open.length - 1].last < line) open.pop();
    const section = open.at(-1);
    const group = groups.at(-1);
    if (group && group.section === section && line - group.first < mostLines) {
      group.lines.push(line);
      group.last = Math.max(group.last, line);
    } else {
      const isShort = section && section.last - section.first < mostLines;
      groups.push({
        section,
        first: isShort ? section.first : line,
        last: isShort ? section.last : line,
        lines: [line],
      });
    }
  }
  return groups;
}
