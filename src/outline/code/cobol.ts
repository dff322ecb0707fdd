/** Outlines COBOL, whose units run to the next unit as headings do. */

import type { Section } from '../../text/section.ts';
import { clippedLines, type LeveledHeading, nestHeadings } from '../prose/heading-levels.ts';

const NAME = String.raw`[\p{L}\p{N}][\p{L}\p{N}_ー－-]*`;
const unit = (source: string): RegExp => new RegExp(`^${source.replace('NAME', NAME)}`, 'iu');

/** In order of level: a unit encloses the units that are listed after it. */
const UNITS = [
  unit(String.raw`(?:PROGRAM|FUNCTION)-ID\.?\s+["']?(NAME)`),
  unit(String.raw`((?:ENVIRONMENT|DATA|PROCEDURE)\s+DIVISION)\b`),
  unit(String.raw`(NAME)\s+SECTION\s*\d*\.`),
  unit(String.raw`[FS]D\s+(NAME)`),
  unit(String.raw`(?:0?1|77)\s+(?!FILLER\b)(NAME)`),
];
const PARAGRAPH = unit(String.raw`(?!(?:EXIT|GOBACK|CONTINUE|END-\w+)\.)(NAME)\s*\.(?:\s|$)`);
/** In fixed form, six columns of sequence number come first, then the mark of a comment or a continuation. */
const FIXED_FORM = /^.{6}[ */D-]/;
const CODE_COLUMNS = { start: 7, end: 72 };
/** A paragraph's name starts within this many columns of the margin, and a statement further in. */
const AREA_A = 4;

/** Programs, divisions, sections, paragraphs, files and top-level records, in fixed or free form. */
export function cobolOutline(text: string): Section[] {
  const lines = clippedLines(text);
  const isFixed = lines.filter((line) => line.length > 6 && !FIXED_FORM.test(line)).length <= lines.length / 20;
  const headings: LeveledHeading[] = [];
  let isInProcedure = false;
  let commentStart: number | undefined;
  for (const [at, line] of lines.entries()) {
    const area = isFixed ? line.slice(CODE_COLUMNS.start, CODE_COLUMNS.end) : line;
    const code = area.trimStart();
    if ((isFixed && /[*/]/.test(line.charAt(6))) || code.startsWith('*>')) {
      commentStart ??= at + 1;
      continue;
    }
    const mayBeParagraph = isInProcedure && (!isFixed || area.length - code.length < AREA_A);
    const patterns = mayBeParagraph ? [...UNITS.slice(0, 3), PARAGRAPH] : UNITS.slice(0, isInProcedure ? 3 : undefined);
    const level = patterns.findIndex((pattern) => pattern.test(code));
    const name = patterns[level]?.exec(code)?.[1];
    if (name) headings.push({ level, name, line: at + 1, first: commentStart });
    if (name && level <= 1) isInProcedure = /^PROCEDURE\s/i.test(name);
    commentStart = undefined;
  }
  return nestHeadings(headings, lines).map((section) => ({ ...section, kind: 'symbol' }));
}
