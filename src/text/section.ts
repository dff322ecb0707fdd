/** The sections of a file's outline, and how they nest. */

export const SECTION_KINDS = ['heading', 'symbol', 'key', 'table'] as const;

/**
 * A named part of a file. An outline lists its sections in the order of `first`, parents before their children, and
 * two sections either nest or do not overlap. Lines are 1-based and inclusive.
 */
export interface Section {
  /** A `table` has no name: it marks rows that make sense only beside their header row, which is its `line`. */
  kind: (typeof SECTION_KINDS)[number];
  /** One line of plain text: a heading without its markup, a bare identifier, or a key. */
  name: string;
  /** Where the section starts, with the comment or decorators above a symbol. */
  first: number;
  /** The line that holds the name. */
  line: number;
  /** Where the section ends, with everything under it. */
  last: number;
}

/** The named sections that hold all of the lines `first` to `last`, outermost first. */
export function sectionsAround(outline: readonly Section[], first: number, last = first): Section[] {
  return outline.filter((section) => section.kind !== 'table' && section.first <= first && last <= section.last);
}

/** `run` for the symbol `Server.run`. A name with a space, such as `impl Server`, defines nothing. */
export function definedName({ kind, name }: Section): string | undefined {
  return kind === 'symbol' && !name.includes(' ') ? name.slice(name.lastIndexOf('.') + 1) : undefined;
}

/** Between the names of a section and of those around it. */
export const TRAIL_SEPARATOR = ' > ';

export interface NestedSection {
  section: Section;
  /** The names of the sections around it, then its own. */
  trail: string[];
  /** For an HTML page, the section in lines of the page's text. */
  inText?: Section;
}

/** The named sections, each with its trail. */
export function nest(outline: readonly Section[]): NestedSection[] {
  const open: Section[] = [];
  return outline
    .filter(({ kind }) => kind !== 'table')
    .map((section) => {
      while (open.length > 0 && open[open.length - 1].last < section.first) open.pop();
      open.push(section);
      return { section, trail: open.map(({ name }) => name) };
    });
}

/** Keeps at most `most` sections, in their order. The deepest are dropped first, and among those the last. */
export function outermost(outline: Section[], most: number): Section[] {
  if (outline.length <= most) return outline;
  const ends: number[] = [];
  const depths = outline.map(({ first, last }) => {
    while (ends.length > 0 && ends[ends.length - 1] < first) ends.pop();
    return ends.push(last);
  });
  const kept = new Set([...depths.keys()].sort((a, b) => depths[a] - depths[b]).slice(0, most));
  return outline.filter((_, at) => kept.has(at));
}
