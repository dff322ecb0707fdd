/** How replies name a place: a range of lines, a title, a section, a short outline. */
import { bytesOf, clipEnd } from '../../text/clip.ts';
import { type NestedSection, type Section, TRAIL_SEPARATOR } from '../../text/section.ts';
import type { FileSpan } from '../reply/remark.ts';
import type { Trail } from '../reply/reply.ts';

export const TITLE_BYTES = 110;
const SECTION_NAME_BYTES = 60;

export function spanText({ path, first, last }: FileSpan): string {
  return `${path}:${first}-${last}`;
}

export function withTitle(place: string, title: string): string {
  return title === '' ? place : `${place}  ${title}`;
}

/** A long trail loses its outer steps first. */
export function trailTitle(trail: Trail): string {
  const names = [...trail];
  while (names.length > 1 && bytesOf(names.join(TRAIL_SEPARATOR)) > TITLE_BYTES) names.shift();
  return clipEnd(names.join(TRAIL_SEPARATOR), TITLE_BYTES);
}

export function sectionLabel({ name, first, last }: Section): string {
  return `${clipEnd(name, SECTION_NAME_BYTES)} ${first}-${last}`;
}

/** Outer sections before inner ones and long before short, as many as fit, shown in the file's order. */
export function shortOutline(nested: readonly NestedSection[], bytes: number): string {
  const size = ({ section }: NestedSection): number => section.last - section.first;
  const chosen = new Set<NestedSection>();
  let room = bytes - 40;
  for (const candidate of nested.toSorted((a, b) => size(b) / b.trail.length - size(a) / a.trail.length)) {
    room -= bytesOf(sectionLabel(candidate.section)) + 2;
    if (room < 0) break;
    chosen.add(candidate);
  }
  const labels = nested.filter((candidate) => chosen.has(candidate)).map(({ section }) => sectionLabel(section));
  return [...labels, ...(chosen.size < nested.length ? [`${nested.length - chosen.size} more`] : [])].join('; ');
}
