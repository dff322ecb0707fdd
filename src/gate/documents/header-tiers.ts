import { findSecretNames, NAME_WORDS } from '../secrets/secret-names.ts';

/** A heading over the columns from `start` up to `end`. */
export interface Span {
  start: number;
  end: number;
  text: string;
}

const NAME_WORD = new RegExp(NAME_WORDS.join('|'), 'gi');

/** A tier with a heading such as `Password` is written out in full, since masking finds the values by their columns. */
export function namesSecret(tier: { text: string }[]): boolean {
  return tier.some(({ text }) => {
    const starts = Array.from(text.matchAll(NAME_WORD), ({ index }) => index);
    return findSecretNames(text, starts, true).length > 0;
  });
}

/**
 * What an upper tier of a header adds to the names of the columns: its groups, as `Access > Create … Delete`. A heading
 * that those names already carry is not said twice.
 */
export function groupsOf(tier: Span[], names: Omit<Span, 'end'>[]): Span[] {
  return tier.flatMap((heading) => {
    const under = names.filter(({ start }) => start >= heading.start && start < heading.end).map(({ text }) => text);
    if (under.length === 0) return heading;
    if (under.every((name) => ` ${name} `.includes(` ${heading.text} `))) return [];
    const members = under.length > 2 ? `${under[0]} … ${under.at(-1)}` : under.join(', ');
    return { ...heading, text: `${heading.text} > ${members}` };
  });
}
