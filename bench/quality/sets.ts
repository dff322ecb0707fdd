import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { MAX_PASSAGE_LINES } from '../../src/limits.ts';
import { readJsonLines, scratchFolder } from '../support/files.ts';
import { build } from '../support/program.ts';

export interface Label {
  path: string;
  start_line?: number;
  end_line?: number;
}

export interface LabelledQuery {
  id?: string;
  query: string;
  category?: string;
  relevant: Label[];
}

export interface LabelledSet {
  name: string;
  /** Sets of one sort, which are fitted on or left out together. */
  family: string;
  index: string;
  queries: LabelledQuery[];
  /** By the name of a wording: some of the same questions in other words. */
  wordings: Map<string, Reworded[]>;
}

interface Reworded extends LabelledQuery {
  original: LabelledQuery;
}

/** Where a hit points, within its corpus. */
export interface Located {
  path: string;
  first: number;
  last: number;
}

export const readQueries = readJsonLines<LabelledQuery>;

/** A question with no `id` goes by its line number. */
function readWordings(file: string, queries: readonly LabelledQuery[]): LabelledSet['wordings'] {
  const wordings: LabelledSet['wordings'] = new Map();
  for (const { id, ...texts } of existsSync(file) ? readJsonLines<Record<string, string>>(file) : []) {
    const original = queries.find((query, at) => (query.id ?? String(at + 1)) === id);
    if (!original) throw new Error(`${file}: no question has the id ${id}.`);
    for (const [name, query] of Object.entries(texts)) {
      wordings.set(name, [...(wordings.get(name) ?? []), { ...original, query, original }]);
    }
  }
  return wordings;
}

/** The sets of a command line, `DIR... [--indexes DIR]`, each with its index built. */
export function setsOfCommandLine(): LabelledSet[] {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { indexes: { type: 'string' } } });
  const locate = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);
  const indexes = values.indexes ? locate(values.indexes) : scratchFolder();
  const sets = positionals.map(locate).flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => existsSync(join(folder, name, 'queries.jsonl')))
      .map((name) => {
        const index = join(indexes, `${name}.json`);
        if (!existsSync(index)) build(index, join(folder, name, 'corpus'));
        const queries = readQueries(join(folder, name, 'queries.jsonl'));
        const family = name.replace(/^(code|whole|repo|mixed|docs-ja)-.*/, '$1-*');
        return { name, family, index, queries, wordings: readWordings(join(folder, name, 'wordings.jsonl'), queries) };
      }),
  );
  if (sets.length === 0) throw new Error('Name a folder that holds <set>/corpus/ and <set>/queries.jsonl.');
  return sets;
}

export function meets(hit: Located, { path, start_line, end_line = start_line }: Label): boolean {
  if (hit.path !== path) return false;
  if (start_line === undefined || end_line === undefined) return true;
  return hit.first <= end_line && hit.last >= start_line && hit.last - hit.first < MAX_PASSAGE_LINES;
}

/** Binary NDCG@10. A label's rank is that of the first hit that meets it, and a rank gains once. */
export function ndcg(hits: readonly Located[], labels: readonly Label[]): number {
  const gain = (place: number): number => 1 / Math.log2(place + 2);
  const places = new Set(labels.map((label) => hits.slice(0, 10).findIndex((hit) => meets(hit, label))));
  const gained = [...places].reduce((sum, place) => sum + (place < 0 ? 0 : gain(place)), 0);
  return gained / labels.slice(0, 10).reduce((sum, _, place) => sum + gain(place), 0);
}

/** The hits of a reply, less the project's name. */
export function hitsOf(reply: string): Located[] {
  return [...reply.matchAll(/^(?!\d+: |\[)[^/\n]+\/(.+?):(\d+)-(\d+)(?: {2}|$)/gm)].map(([, path, first, last]) => ({
    path,
    first: Number(first),
    last: Number(last),
  }));
}
