/** Small pieces of English that replies and the command line share: counts, dates and lists of names. */
import { bytesOf } from './clip.ts';

/** `2026-03-01 09:30 UTC` */
export function shortDate(iso: string): string {
  return `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Not by toLocaleString, whose first use adds 15 ms to the server's start. */
export function withCommas(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** The first few names, and how many more there are. */
export function someOf(names: readonly string[], most: number): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

/** As many names as fit, each of them whole; or the `fallback`, if not even one does. */
export function listWithin(names: readonly string[], bytes: number, fallback: string): string {
  const lists = names.slice(0, 6).map((_, at) => someOf(names, at + 1));
  return lists.findLast((list) => bytesOf(list) <= bytes) ?? fallback;
}
