import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_PASSAGE_LINES } from '../../src/limits.ts';

export interface Label {
  path: string;
  start_line?: number;
  end_line?: number;
}

export interface LabelledQuery {
  query: string;
  category?: string;
  relevant: Label[];
}

export interface LabelledSet {
  name: string;
  /** The `code-*` sets are reported as one. */
  group: string;
  corpus: string;
  queries: LabelledQuery[];
}

/** Where a hit points, within its corpus. */
export interface Located {
  path: string;
  first: number;
  last: number;
}

export function readQueries(file: string): LabelledQuery[] {
  return readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** Each `FOLDER/<set>/` that has a `corpus/` and the named file of queries. */
export function readSets(folders: readonly string[], queriesFile: string): LabelledSet[] {
  return folders.flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => existsSync(join(folder, name, queriesFile)))
      .map((name) => ({
        name,
        group: name.startsWith('code-') ? 'code-*' : name,
        corpus: join(folder, name, 'corpus'),
        queries: readQueries(join(folder, name, queriesFile)),
      })),
  );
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
