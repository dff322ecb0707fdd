/** Input made to cost as much as it can, for the tests and the benchmark alike. */
import { seeded } from '../support/generations.ts';

export const MIB = 1024 * 1024;
/** A server that hoards what it is sent dies under this. */
export const MEMORY_CAP = '--max-old-space-size=128';

const random = seeded(1);

/** Letters with no order, so that no automaton for them settles into a few states. */
export function noise(length: number, alphabet = 'ab'): string {
  return Array.from({ length }, () => alphabet[Math.floor(random() * alphabet.length)]).join('');
}

export function request(id: number, name: string, args: object): string {
  return JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name, arguments: args } });
}

export function deepRequest(id: number, depth: number): string {
  return request(id, 'search_files', { query: 0 }).replace(':0}', `:${'['.repeat(depth)}${']'.repeat(depth)}}`);
}

const KANJI = '請求書発行支払期限顧客番号税率金額合計明細';

/** The project `p`: lines as long as a file may be, many lines just short of costly, and long names. */
export function hostileFiles(): Record<string, string> {
  const names = Array.from({ length: 150 }, () => [`p/names/${noise(100)}`, `p/kanji/${noise(40, KANJI)}`]).flat();
  return {
    'p/small.md': '# Small\n\nneedle\n',
    'p/long/a.txt': `${noise(2 * MIB - 3)}!1\n`,
    'p/long/same.txt': `${'a'.repeat(2 * MIB - 3)}!1\n`,
    'p/lines.txt': Array.from({ length: 5000 }, () => `${noise(380)}!1\n`).join(''),
    ...Object.fromEntries(names.map((name, at) => [name, `needle ${at}\n`])),
  };
}

/** Each has 2 to the 200th states, or thousands of threads at once, and never matches. */
export const COSTLY_REGEXES = [
  '[ab]*a[ab]{200}\\d',
  'a[ab]{200}(?:[ab]?){1000}[ab]{0,1000}\\d',
  '([ab]*){800}\\b\\d\\b[ab]',
];
export const EXPLODING_REGEXES = [
  `(?:${'a?b?'.repeat(240)}){1000}`,
  '\\pL{1000}'.repeat(110),
  '((a{1000}){1000}){1000}',
];
export const COSTLY_GLOBS = [
  `${'*a'.repeat(450)}c`,
  `${'{a,b}'.repeat(199)}*`,
  `${'{a,'.repeat(240)}*c${'}'.repeat(240)}`,
  `${'**/'.repeat(330)}c`,
  `*a${'?'.repeat(60)}${'*?'.repeat(400)}c`,
  `*${'['.repeat(999)}`,
];
export const COSTLY_NAME = `p/${noise(998, KANJI)}`;
