/** Suggests names and paths that resemble one that was not found. */

import { foldWord } from '../analysis/character-classes.ts';
import { Tokenizer, TokenKind } from '../analysis/tokenizer.ts';
import { fileName } from '../text/paths.ts';
import type { View } from './context.ts';
import { splitProjectPath, splitRange, tidyPath } from './paths.ts';

/** MiniSearch takes seconds over the paths of a large project, and a few milliseconds over this many. */
const SHORTLIST = 300;
/** A name that scores under this share of the best is noise beside it. */
const MIN_SHARE_OF_BEST = 0.4;

/** The cost grows with the words of the wanted name times those of the others, so only each name's end counts. */
const COMPARED_CHARS = 120;

const tokenizer = new Tokenizer();

function splitWords(name: string): string[] {
  const { text, starts, ends, kinds, count } = tokenizer.scan(name.slice(-COMPARED_CHARS));
  const words: string[] = [];
  for (let at = 0; at < count; at++) {
    if (kinds[at] !== TokenKind.kana) words.push(foldWord(text.slice(starts[at], ends[at])));
  }
  return words;
}

/** The names that share the most pairs of letters with the wanted one, for their length. */
function shortlist(wanted: string, names: readonly string[]): readonly string[] {
  if (names.length <= SHORTLIST) return names;
  const pairAt = (text: string, at: number): number =>
    ((text.charCodeAt(at) | 0x20) * 251 + (text.charCodeAt(at + 1) | 0x20)) & 0xffff;
  // For each wanted pair, the last name that it was counted for.
  const countedFor = new Int32Array(0x10000).fill(-2);
  for (let at = 0; at + 1 < wanted.length; at++) countedFor[pairAt(wanted, at)] = -1;
  const likeness = Float32Array.from(names, (name, index) => {
    let shared = 0;
    for (let at = 0; at + 1 < name.length; at++) {
      const pair = pairAt(name, at);
      if (countedFor[pair] === -2 || countedFor[pair] === index) continue;
      countedFor[pair] = index;
      shared++;
    }
    return shared - name.length / 64;
  });
  const least = likeness.toSorted()[names.length - SHORTLIST];
  const better = names.filter((_, index) => likeness[index] > least);
  return [...better, ...names.filter((_, index) => likeness[index] === least)].slice(0, SHORTLIST);
}

/** The names most like a mistyped or partial one, best first. In a path, the last step counts most. */
export async function nearNames(wanted: string, names: readonly string[], most: number): Promise<string[]> {
  const { default: MiniSearch } = await import('minisearch');
  const index = new MiniSearch<{ id: string; leaf: string }>({ fields: ['id', 'leaf'], tokenize: splitWords });
  index.addAll([...new Set(shortlist(wanted, names))].map((id) => ({ id, leaf: fileName(id) })));
  const found = index.search(wanted, {
    fuzzy: (word) => word.length > 2 && 0.3,
    maxFuzzy: 3,
    prefix: (word) => word.length > 2,
    boost: { leaf: 2 },
  });
  return found
    .slice(0, most)
    .flatMap(({ id, score }) => (score >= found[0].score * MIN_SHARE_OF_BEST ? [String(id)] : []));
}

/** The names that are, as a whole, one or two edits away from the wanted one. */
export async function respellings(wanted: string, names: readonly string[], most: number): Promise<string[]> {
  const { default: MiniSearch } = await import('minisearch');
  const index = new MiniSearch<{ id: string }>({ fields: ['id'], tokenize: (name) => [foldWord(name)] });
  index.addAll([...new Set(shortlist(wanted, names))].map((id) => ({ id })));
  const found = index.search(wanted, { fuzzy: wanted.length > 5 ? 2 : 1 });
  return found.slice(0, most).map(({ id }) => String(id));
}

/** The served paths most like one that is not served. */
export async function nearPaths(view: View, given: string): Promise<string[]> {
  const { path } = splitRange(tidyPath(given));
  const [project, inside] = splitProjectPath(view, path)[0] ?? [undefined, path];
  // An extension or a project's name is shared by too many files to make one of them a near miss.
  const wanted = inside.replace(/(?<=[^/])\.\w{1,5}$/, '');
  const near = await nearNames(wanted, project?.files ?? view.paths(), 5);
  return near.map((name) => (project ? `${project.name}/${name}` : name));
}
