/** How replies name a place (a range of lines, a title, a section, a short outline), and how much of a list fits. */
import { bytesOf, clipEnd } from '../../text/clip.ts';
import { type NestedSection, type Section, TRAIL_SEPARATOR } from '../../text/section.ts';
import type { FileSpan } from '../reply/remark.ts';
import type { Trail } from '../reply/reply.ts';

export const TITLE_BYTES = 110;
const SECTION_NAME_BYTES = 60;
/** For the words around a short outline. */
const SPARE_BYTES = 40;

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
  const ranked = nested.toSorted((a, b) => size(b) / b.trail.length - size(a) / a.trail.length);
  const fitting = leadingWithin(
    ranked.map(({ section }) => sectionLabel(section)),
    bytes - SPARE_BYTES,
    '; ',
  );
  const chosen = new Set(ranked.slice(0, fitting.length));
  const labels = nested.filter((candidate) => chosen.has(candidate)).map(({ section }) => sectionLabel(section));
  return [...labels, ...(chosen.size < nested.length ? [`${nested.length - chosen.size} more`] : [])].join('; ');
}

/** The first entries, as many as fit in `bytes` with the separator after each. */
export function leadingWithin(entries: readonly string[], bytes: number, separator: string): string[] {
  let room = bytes;
  const firstOver = entries.findIndex((entry) => {
    room -= bytesOf(entry) + separator.length;
    return room < 0;
  });
  return entries.slice(0, firstOver < 0 ? undefined : firstOver);
}
