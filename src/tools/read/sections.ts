import { Problem } from '../../problem.ts';
import { nearNames } from '../../search/near-names.ts';
import type { Section } from '../../text/section.ts';
import { bytesOf, clipEnd } from '../clip.ts';
import { remark, someOf } from '../remarks.ts';
import { TRAIL_SEPARATOR } from '../title.ts';

const NAME_BYTES = 60;
const HEADING_NUMBER = /^(第\s*\S{1,4}\s*[章節条項部編]|\d+([.-]\d+)*[.)]?(?=\s)|\d+(\.\d+)*\.)\s*/;

interface Nested {
  section: Section;
  /** The names of the sections around it, then its own. */
  trail: string[];
}

function nest(outline: readonly Section[]): Nested[] {
  const open: Section[] = [];
  return outline
    .filter(({ kind }) => kind !== 'table')
    .map((section) => {
      while (open.length > 0 && open[open.length - 1].last < section.first) open.pop();
      open.push(section);
      return { section, trail: open.map(({ name }) => name) };
    });
}

function loose(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^#+\s*|[`*]|\(\)$/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** `A > b`, `A.b`, `A::b` and `A#b` are the same steps. */
function stepsOf(name: string): string {
  return `.${loose(name)
    .replace(/(^| > )(impl|extension) (.* for )?/g, '$1')
    .replace(/ > |::|#|->/g, '.')}`;
}

/** From the strictest way to match a name to the loosest. */
function testsFor(wanted: string): ((nested: Nested) => boolean)[] {
  const [plain, steps] = [loose(wanted), stepsOf(wanted)];
  const clipped = wanted.endsWith('…') ? wanted.slice(0, -1) : undefined;
  return [
    ({ section }) => section.name === wanted,
    ({ trail }) => `${TRAIL_SEPARATOR}${trail.join(TRAIL_SEPARATOR)}`.endsWith(TRAIL_SEPARATOR + wanted),
    ({ section }) => section.name.endsWith(`.${wanted}`),
    ({ section }) => loose(section.name) === plain,
    ({ trail }) => stepsOf(trail.join(TRAIL_SEPARATOR)).endsWith(steps),
    ({ section }) => {
      const name = loose(section.name);
      const number = HEADING_NUMBER.exec(name)?.[0] ?? '';
      // Without its number, by its number alone, or without what follows: `inject(options)`, `Slide 3: Costs`.
      return [name.slice(number.length), number.trim(), name.split(/\s*[(:]/)[0], name.split(': ')[1]].includes(plain);
    },
    ({ section }) => clipped !== undefined && section.name.startsWith(clipped),
  ];
}

const label = ({ name, first, last }: Section): string => `${clipEnd(name, NAME_BYTES)} ${first}-${last}`;

export async function findSection(
  outline: readonly Section[],
  name: string,
): Promise<{ section: Section; remarks: string[] }> {
  const nested = nest(outline);
  if (nested.length === 0) throw new Problem('That file has no sections. Read it with start_line and end_line.');
  for (const test of testsFor(name.normalize('NFC').trim())) {
    const [best, ...others] = nested.filter(test).sort((a, b) => a.trail.length - b.trail.length);
    if (!best) continue;
    const places = others.map(({ section, trail }) =>
      label({ ...section, name: trail.slice(-2).join(TRAIL_SEPARATOR) }),
    );
    return {
      section: best.section,
      remarks: others.length > 0 ? [remark(`Also by that name: ${someOf(places, 4)}`)] : [],
    };
  }
  const near = await nearNames(
    name,
    nested.map(({ section }) => section.name),
    8,
  );
  const candidates = near.flatMap(
    (candidate) => nested.find(({ section }) => section.name === candidate)?.section ?? [],
  );
  throw new Problem(
    candidates.length > 0
      ? `No such section. Did you mean: ${candidates.map(label).join('; ')}`
      : `No such section. The file has: ${shortOutline(nested, 700)}`,
  );
}

/** A map of the lines `first` to `last`, for a reader who cannot have them all at once. */
export function outlineRemarks(outline: readonly Section[], first: number, last: number, bytes: number): string[] {
  const inside = nest(outline).filter(
    ({ section }) => section.first >= first && section.last <= last && section.last - section.first < last - first,
  );
  return inside.length > 1 ? [remark(`outline, for section: ${shortOutline(inside, bytes)}`)] : [];
}

/** Outer sections before inner ones and long before short, as many as fit, shown in the file's order. */
function shortOutline(nested: readonly Nested[], bytes: number): string {
  const size = ({ section }: Nested): number => section.last - section.first;
  const chosen = new Set<Nested>();
  let room = bytes - 40;
  for (const candidate of nested.toSorted((a, b) => size(b) / b.trail.length - size(a) / a.trail.length)) {
    room -= bytesOf(label(candidate.section)) + 2;
    if (room < 0) break;
    chosen.add(candidate);
  }
  const labels = nested.filter((candidate) => chosen.has(candidate)).map(({ section }) => label(section));
  return [...labels, ...(chosen.size < nested.length ? [`${nested.length - chosen.size} more`] : [])].join('; ');
}
