/** Finds the sections of a file, or of many, that go by a name, however the client wrote that name. */
import type { FileDetails } from '../store/shard-format.ts';
import { namedSections } from '../text/page.ts';
import { type NestedSection, type Section, TRAIL_SEPARATOR } from '../text/section.ts';
import type { FileInfo, SearchContext } from './context.ts';
import { nearNames } from './near-names.ts';
import { spellingPattern } from './query/spelling-pattern.ts';

export interface SectionMatches {
  /** The sections of that name, the outermost first. */
  matches: NestedSection[];
  /** If there are none, those with a similar name. */
  near: Section[];
}

export interface FoundSection extends NestedSection {
  file: FileInfo;
}

/** So many of the first tests take the name just as it is spelled. Across files, they count as equally strict. */
const EXACT_TESTS = 3;
const HEADING_NUMBER = /^(第\s*\S{1,4}\s*[章節条項部編]|\d+([.-]\d+)*[.)]?(?=\s)|\d+(\.\d+)*\.)\s*/;

function loosen(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^#+\s*|[`*]|\(\)$/g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Gives `A > b`, `A.b`, `A::b` and `A#b` the same form, `.a.b`. */
function dottedName(name: string): string {
  return `.${loosen(name)
    .replace(/(^| > )(impl|extension) (.* for )?/g, '$1')
    .replace(/ > |::|#|->/g, '.')}`;
}

/** A heading as the anchor of a link spells it. */
function anchorOf(name: string): string {
  return loosen(name)
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}

/** From the strictest way to match a name to the loosest. */
function testsFor(given: string): ((nested: NestedSection) => boolean)[] {
  const wanted = given.normalize('NFC').trim();
  const [plain, steps] = [loosen(wanted), dottedName(wanted)];
  const clipped = wanted.endsWith('…') ? wanted.slice(0, -1) : undefined;
  const anySpelling = new RegExp(`^${spellingPattern(plain).source}$`);
  return [
    ({ section }) => section.name === wanted,
    ({ trail }) => `${TRAIL_SEPARATOR}${trail.join(TRAIL_SEPARATOR)}`.endsWith(TRAIL_SEPARATOR + wanted),
    ({ section }) => section.name.endsWith(`.${wanted}`),
    ({ section }) => loosen(section.name) === plain,
    ({ trail }) => dottedName(trail.join(TRAIL_SEPARATOR)).endsWith(steps),
    ({ section }) => {
      const name = loosen(section.name);
      const number = HEADING_NUMBER.exec(name)?.[0] ?? '';
      // Without its number, by its number alone, or without what follows: `inject(options)`, `Slide 3: Costs`.
      return [name.slice(number.length), number.trim(), name.split(/\s*[(:]/)[0], name.split(': ')[1]].includes(plain);
    },
    ({ section }) => clipped !== undefined && section.name.startsWith(clipped),
    ({ section }) => section.kind === 'heading' && anchorOf(section.name) === plain,
    ({ section }) => anySpelling.test(loosen(section.name).replace(HEADING_NUMBER, '')),
  ];
}

export async function findSections(details: FileDetails, name: string): Promise<SectionMatches> {
  const nested = namedSections(details);
  for (const test of testsFor(name)) {
    const matches = nested.filter(test).sort((a, b) => a.trail.length - b.trail.length);
    if (matches.length > 0) return { matches, near: [] };
  }
  const sections = nested.map(({ section }) => section);
  const names = sections.map((section) => section.name);
  return { matches: [], near: (await nearNames(name, names, 8)).map((near) => sections[names.indexOf(near)]) };
}

/** Those that pass the strictest test that any does, without a constructor or the like inside one that is found. */
export async function findSectionsIn(
  { files, pacer }: SearchContext,
  ids: Iterable<number>,
  name: string,
): Promise<FoundSection[]> {
  const tests = testsFor(name);
  // However the name is written, a section that it matches has its last word.
  const word =
    loosen(name.replace(/…$/, ''))
      .match(/[\p{L}\p{N}]+/gu)
      ?.at(-1) ?? '';
  const hasWord = new RegExp(spellingPattern(word).source);
  let found: FoundSection[] = [];
  let best = Number.POSITIVE_INFINITY;
  for (const id of ids) {
    if (pacer.due && !(await pacer.proceed())) break;
    if (!hasWord.test(files.sectionNames(id).normalize('NFKC').toLowerCase())) continue;
    for (const nested of namedSections(files.details(id))) {
      const passed = tests.findIndex((test) => test(nested));
      if (passed < 0) continue;
      // A key of a settings file gives way to a definition or a heading that is spelled as well.
      const rank = 2 * Math.max(passed, EXACT_TESTS - 1) + Number(nested.section.kind === 'key');
      if (rank < best) [best, found] = [rank, []];
      const before = found.at(-1);
      const isInside =
        before?.file.id === id && (nested.inText ?? nested.section).last <= (before.inText ?? before.section).last;
      if (rank === best && !isInside) found.push({ ...nested, file: files.info(id) });
    }
  }
  return found;
}
