import { bytesOf, clipEnd } from '../text/clip.ts';
import { type Section, sectionsAround, TRAIL_SEPARATOR } from '../text/section.ts';

export const TITLE_BYTES = 110;

/** The trail of sections around some lines. A long one loses its outer steps first. */
export function titleOf(outline: readonly Section[], first: number, last = first): string {
  const names = sectionsAround(outline, first, last).map(({ name }) => name);
  while (names.length > 1 && bytesOf(names.join(TRAIL_SEPARATOR)) > TITLE_BYTES) names.shift();
  return clipEnd(names.join(TRAIL_SEPARATOR), TITLE_BYTES);
}

/** The header row of the table that a line is in. */
export function headerRowOf(outline: readonly Section[], line: number): number | undefined {
  return outline.findLast((section) => section.kind === 'table' && section.line < line && line <= section.last)?.line;
}

export function withTitle(place: string, title: string): string {
  return title === '' ? place : `${place}  ${title}`;
}
