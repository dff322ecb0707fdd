/** Turns a flat list of headings, each with a level, into nested sections. */

import type { Section } from '../../text/section.ts';
import { MAX_EXAMINED, tidyName } from '../section-names.ts';

export interface LeveledHeading {
  /** A heading encloses those that follow it with a greater level. */
  level: number;
  name: string;
  line: number;
  /** The label or overline above the name, if any. */
  first?: number;
  /** Set for a documented symbol, whose end is known; a heading runs to the next one. */
  symbolLast?: number;
}

/** The lines of a text, each cut to the length that patterns may examine, without trailing space. */
export function clippedLines(text: string): string[] {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines.map((line) => line.slice(0, MAX_EXAMINED).trimEnd());
}

/** Gives each heading, in line order, the lines up to the next of its level or above, less trailing blank lines. */
export function nestHeadings(headings: LeveledHeading[], lines: string[]): Section[] {
  const sections: Section[] = [];
  const open: { level: number; section: Section }[] = [];
  const close = (level: number, before: number): void => {
    let last = before - 1;
    for (let top = open.at(-1); top && top.level >= level; top = open.at(-1)) {
      while (last > top.section.line && lines[last - 1] === '') last--;
      top.section.last = last;
      open.pop();
    }
  };

  for (const { level, name: raw, line, first: above = line, symbolLast } of headings) {
    const name = tidyName(raw);
    const previousLine = sections.at(-1)?.line ?? 0;
    if (name === '' || line <= previousLine) continue;
    const first = Math.max(above, previousLine + 1);
    if (symbolLast !== undefined) {
      sections.push({ kind: 'symbol', name, first, line, last: symbolLast });
      continue;
    }
    close(level, first);
    const section: Section = { kind: 'heading', name, first, line, last: line };
    sections.push(section);
    open.push({ level, section });
  }
  close(Number.NEGATIVE_INFINITY, lines.length + 1);
  return sections;
}

/** The character that a line repeats, if it holds nothing else. */
export function repeatedCharacter(line: string): string | undefined {
  return line !== '' && line === line[0].repeat(line.length) ? line[0] : undefined;
}
