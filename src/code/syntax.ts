/** Syntax trees of served text, made by tree-sitter on the main thread. Load this module with `import()`. */
import { createHash } from 'node:crypto';
import { brotliDecompressSync } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import { Language, type Node, Parser, type Tree } from 'web-tree-sitter';
import type { Pacer } from '../pacer.ts';
import { readShipped } from '../shipped-files.ts';
import type { Grammar } from './grammars.ts';

/** A tree takes about 40 times the size of its text, in memory that WebAssembly never gives back. */
const MAX_PARSED_CHARS = 1_000_000;
/** How much text one cache holds the facts of. Facts keep their text alive, since their names are slices of it. */
const CACHED_CHARS = 4_000_000;

let runtime: Promise<void> | undefined;
const languages = new Map<Grammar, Promise<Language>>();

function readWasm(name: Grammar | 'runtime'): Buffer {
  return brotliDecompressSync(readShipped(`grammars/${name}.wasm.br`));
}

function loadGrammar(grammar: Grammar): Promise<Language> {
  // The runtime would otherwise print to stdout, which is for JSON-RPC alone.
  runtime ??= Parser.init({ wasmBinary: readWasm('runtime'), print: console.error });
  const language = languages.get(grammar) ?? runtime.then(() => Language.load(readWasm(grammar)));
  languages.set(grammar, language);
  return language;
}

/**
 * Parses a text in slices that yield, gives the tree to `read`, and frees it: no node may outlive `read`. The result is
 * undefined if the text is too long or the pacer's time ran out. A node's `startIndex` is an offset in the string.
 */
async function withSyntaxTree<T>(
  grammar: Grammar,
  text: string,
  pacer: Pacer,
  read: (root: Node) => T | Promise<T>,
): Promise<T | undefined> {
  if (text.length > MAX_PARSED_CHARS) return undefined;
  const language = await loadGrammar(grammar);
  // A paused parser holds its place, so calls that overlap cannot share one.
  const parser = new Parser().setLanguage(language);
  let tree: Tree | null = null;
  try {
    while (!tree && (await pacer.proceed())) tree = parser.parse(text, null, { progressCallback: () => pacer.due });
    return tree ? await read(tree.rootNode) : undefined;
  } finally {
    tree?.delete();
    parser.delete();
  }
}

/**
 * Plain data taken from syntax trees, of which the least recently used is dropped. Its key is the text itself, so it is
 * right for any snapshot, and a caller can get from it only what the caller has already read.
 */
export class FactCache<Facts extends object> {
  private readonly cached = new LRUCache<string, Facts>({ maxSize: CACHED_CHARS });

  /** `read` must depend on nothing but the grammar, the text and `variant`. Undefined is as for `withSyntaxTree`. */
  async take(
    grammar: Grammar,
    text: string,
    pacer: Pacer,
    read: (root: Node) => Facts | undefined | Promise<Facts | undefined>,
    variant = '',
  ): Promise<Facts | undefined> {
    const key = createHash('sha256')
      .update(JSON.stringify([grammar, variant]))
      .update(text)
      .digest('base64');
    const known = this.cached.get(key);
    if (known) return known;
    const facts = await withSyntaxTree(grammar, text, pacer, read);
    if (facts) this.cached.set(key, facts, { size: text.length + key.length });
    return facts;
  }
}
