import { MAX_SECTIONS } from '../../limits.ts';
import { Problem } from '../../problem.ts';
import type { FileInfo, Searcher } from '../../search/searcher.ts';
import { bytesOf, clipEnd } from '../../text/clip.ts';
import { someOf, withCommas } from '../../text/phrases.ts';
import { type NestedSection, nest, type Section, TRAIL_SEPARATOR } from '../../text/section.ts';
import { remark } from '../remarks.ts';

const NAME_BYTES = 60;

const label = ({ name, first, last }: Section): string => `${clipEnd(name, NAME_BYTES)} ${first}-${last}`;

const ONLY_OUTERMOST = `only the outermost ${withCommas(MAX_SECTIONS)} sections of a file are known; search for the others`;

export function cutOutlineRemarks(outline: readonly Section[]): string[] {
  return outline.length === MAX_SECTIONS ? [remark(`incomplete: ${ONLY_OUTERMOST}`)] : [];
}

export function assertHasSections(nested: readonly NestedSection[]): void {
  if (nested.length === 0) throw new Problem('That file has no sections. Read it with start_line and end_line.');
}

export async function findSection(
  searcher: Searcher,
  file: FileInfo,
  name: string,
): Promise<{ section: Section; remarks: string[] }> {
  const nested = nest(searcher.details(file).outline);
  assertHasSections(nested);
  const { matches, near } = await searcher.sections(file, name);
  const [best, ...others] = matches;
  if (!best) {
    if (searcher.details(file).outline.length === MAX_SECTIONS) throw new Problem(`Not found, but ${ONLY_OUTERMOST}.`);
    throw new Problem(
      near.length > 0
        ? `No such section. Did you mean: ${near.map(label).join('; ')}`
        : `No such section. The file has: ${shortOutline(nested, 700)}`,
    );
  }
  const places = others.map(({ section, trail }) => label({ ...section, name: trail.slice(-2).join(TRAIL_SEPARATOR) }));
  return {
    section: best.section,
    remarks: others.length > 0 ? [remark(`Also by that name: ${someOf(places, 4)}`)] : [],
  };
}

/** A map of the lines `first` to `last`, for a reader who cannot have them all at once. */
export function outlineRemarks(outline: readonly Section[], first: number, last: number, bytes: number): string[] {
  const inside = nest(outline).filter(
    ({ section }) => section.first >= first && section.last <= last && section.last - section.first < last - first,
  );
  return inside.length > 1 ? [remark(`outline, for section: ${shortOutline(inside, bytes)}`)] : [];
}

/** Outer sections before inner ones and long before short, as many as fit, shown in the file's order. */
function shortOutline(nested: readonly NestedSection[], bytes: number): string {
  const size = ({ section }: NestedSection): number => section.last - section.first;
  const chosen = new Set<NestedSection>();
  let room = bytes - 40;
  for (const candidate of nested.toSorted((a, b) => size(b) / b.trail.length - size(a) / a.trail.length)) {
    room -= bytesOf(label(candidate.section)) + 2;
    if (room < 0) break;
    chosen.add(candidate);
  }
  const labels = nested.filter((candidate) => chosen.has(candidate)).map(({ section }) => label(section));
  return [...labels, ...(chosen.size < nested.length ? [`${nested.length - chosen.size} more`] : [])].join('; ');
}
