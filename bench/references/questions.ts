/**
 * Turns what a compiler says of a repository into questions about methods that share their name with something else.
 * The compilers' programs print rows of these two forms, with tabs between the fields:
 *
 *     definition|use  name  symbol  path:line     The symbol is "?" if unresolved, and "other" if it is no method.
 *     related  symbol  symbol                     One implements or overrides the other.
 */
import { createHash } from 'node:crypto';

export interface Question {
  query: string;
  /** The method's uses outside tests, as `path:line`. */
  right: Set<string>;
  /** Its definition, its relatives, and what the compiler could not resolve. These count neither way. */
  neutral: Set<string>;
}

interface Row {
  kind: string;
  symbol: string;
  place: string;
}

const SECONDARY =
  /(^|\/)(tests?|testutils?|mocks?|mock_\w+|gen|examples?|sample|integration|benchmarks?)\/|\.pb\.|_gen\.|\.spec\./;
const USES = { least: 2, most: 20 };
const LEAST_NAMESAKES = 3;

const isMethod = (symbol: string): boolean => symbol !== '?' && symbol !== 'other';
const queryOf = (symbol: string): string => symbol.slice(symbol.lastIndexOf(':') + 1);

/** The same rows always give the same sample. */
export function pickQuestions(output: string, count: number): Question[] {
  const byName = new Map<string, Row[]>();
  const related = new Map<string, string[]>();
  const add = <T>(map: Map<string, T[]>, key: string, item: T) =>
    map
      .set(key, map.get(key) ?? [])
      .get(key)
      ?.push(item);
  for (const [kind, name, symbol, place] of output.split('\n').map((line) => line.split('\t'))) {
    if (kind !== 'related') add(byName, name, { kind, symbol, place });
    else if (isMethod(name) && isMethod(symbol)) {
      add(related, name, symbol);
      add(related, symbol, name);
    }
  }
  const order = ({ query }: Question): string => createHash('sha256').update(query).digest('hex');
  return [...byName.values()]
    .flatMap((rows) => questionsAbout(rows, related))
    .sort((a, b) => order(a).localeCompare(order(b)))
    .slice(0, count);
}

function questionsAbout(rows: readonly Row[], related: Map<string, string[]>): Question[] {
  const defined = new Map(
    rows.flatMap(({ kind, symbol, place }) =>
      kind === 'definition' && isMethod(symbol) ? [[symbol, place] as const] : [],
    ),
  );
  const uses = rows.filter(({ kind, place }) => kind === 'use' && !SECONDARY.test(place));
  const places = (some: readonly Row[]): Set<string> => new Set(some.map(({ place }) => place));
  return [...defined].flatMap(([symbol, place]) => {
    const query = queryOf(symbol);
    const isUnique = [...defined.keys()].filter((other) => queryOf(other) === query).length === 1;
    const right = places(uses.filter((row) => row.symbol === symbol));
    if (
      !isUnique ||
      query.startsWith('.') ||
      SECONDARY.test(place) ||
      right.size < USES.least ||
      right.size > USES.most
    )
      return [];
    const relatives = related.get(symbol) ?? [];
    const family = new Set([symbol, '?', ...relatives, ...relatives.flatMap((each) => related.get(each) ?? [])]);
    const neutral = places(rows.filter((row) => family.has(row.symbol) && !right.has(row.place)));
    const namesakes = places(uses.filter((row) => !right.has(row.place) && !neutral.has(row.place)));
    return namesakes.size >= LEAST_NAMESAKES ? [{ query, right, neutral }] : [];
  });
}
