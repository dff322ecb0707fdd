/** Tells which parts a call asks for: several paths or sections to read, or several searches. */
import { MAX_PARTS } from '../limits.ts';
import { projectBeforeAt, splitRange, tidyPath } from '../search/paths.ts';
import type { Searcher } from '../search/searcher.ts';
import { linesOfArgument, type ReadArguments, type SearchArguments } from './arguments.ts';
import { refuseUsage } from './render/refusal-words.ts';
import type { PartName } from './reply/remark.ts';

export interface Part<Args> {
  name: PartName;
  args: Args;
}

const BARE_RANGE = /^[:L]?\d{1,9}(-L?\d{1,9})?$/;

/** Usages looks for each line's name in all the paths. In the other modes, as many queries as paths go in pairs. */
export function searchParts(_: Searcher, given: SearchArguments): Part<SearchArguments>[] {
  const args = { ...given, ...(given.exclude && { exclude: anyOf(given.exclude) }) };
  const paths = linesOfArgument(args.path ?? '');
  const lines = args.query.split(/[\r\n]+/).filter(Boolean);
  if (args.mode !== 'usages' && paths.length > 1 && paths.length === lines.length) {
    const pairs = withinLimit(lines, 'paths').map((query, at) => ({ query, path: paths[at] }));
    return pairs.map((name) => ({ name, args: { ...args, ...name } }));
  }
  if (args.path) args.path = anyOf(args.path);
  const names = args.mode === 'usages' ? linesOfArgument(args.query) : [];
  const queries = names.length > 0 ? withinLimit(names, 'names') : [args.query];
  return queries.map((query) => ({ name: { query }, args: { ...args, query } }));
}

/** One glob for several lines. A bare file name matches at any depth, which beside a path with a `/` must be spelled out. */
function anyOf(argument: string): string {
  const paths = linesOfArgument(argument);
  const globs = paths.map((path) => path.replace(/\/+$/, '').replace(/^(?=[^/@]*[.*][^/@]*$)/, '**/'));
  return paths.length > 1 ? `{${globs.join(',')}}` : argument;
}

/** The other arguments hold for every path, but a range or a section that comes with a path wins over theirs. */
export function readParts(searcher: Searcher, args: ReadArguments): Part<ReadArguments>[] {
  const lines = withinLimit(linesOfArgument(args.path ?? ''), 'paths');
  const paths = lines.length > 0 ? lines.flatMap((line) => splitAtCommas(searcher, line)) : [args.path];
  const sections = linesOfArgument(args.section ?? '');
  if (sections.length > 1) {
    const pairs = paths.flatMap((path) => sections.map((section) => ({ path, section })));
    return withinLimit(pairs, 'sections').map((name) => ({ name, args: { ...args, ...name } }));
  }
  return withinLimit(paths, 'paths').map((path = '') => {
    const hasOwnRange = paths.length > 1 && splitRange(tidyPath(path)).lines !== undefined;
    return { name: { path }, args: hasOwnRange ? { path, section: args.section } : { ...args, path } };
  });
}

function withinLimit<Item>(items: Item[], what: 'paths' | 'sections' | 'names'): Item[] {
  if (items.length > MAX_PARTS) throw refuseUsage({ kind: 'too many parts', count: items.length, what });
  return items;
}

/** `a.go:10-20,40-60` and `a.go, b.go` are two paths each. A comma may also be part of a name, or of a glob. */
function splitAtCommas(searcher: Searcher, line: string): string[] {
  const isStored = (path: string): boolean =>
    searcher.locate(path) !== undefined || (!line.includes('@') && searcher.locateByEnd(path).length > 0);
  if (!line.includes(',') || line.includes('{') || isStored(line)) return [line];
  const paths: string[] = [];
  const files = new Set<string>();
  for (const piece of tidyPath(line).split(',')) {
    const text = piece.trim();
    const before = splitRange(paths.at(-1) ?? '');
    if (before.lines && BARE_RANGE.test(text)) paths.push(`${before.path}:${text.replace(/^[:L]/, '')}`);
    else if (text !== '') {
      paths.push(text);
      files.add(text.replace(/(?<=\.\w+)#.*/, ''));
    }
  }
  const isPath = (path: string): boolean => projectBeforeAt(searcher, path) !== undefined || isStored(path);
  return paths.length > 1 && (files.size === 1 || [...files].every(isPath)) ? paths : [line];
}
