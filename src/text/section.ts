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
