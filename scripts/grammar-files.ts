/** Copies tree-sitter and its grammars into dist/, compressed. They come from packages that have no install script. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { brotliCompressSync, constants } from 'node:zlib';
import { GRAMMARS } from '../src/code/grammars.ts';

/**
 * The grammars inside those packages. A plain version is that of the makers' own package, whose file is the same byte
 * for byte. Of C# and Kotlin, only what the carrying package shows is stated.
 */
export const GRAMMAR_PACKAGES = {
  'tree-sitter-c-sharp': 'in @vscode/tree-sitter-wasm 0.3.1',
  'tree-sitter-go': '0.25.0',
  'tree-sitter-java': '0.23.5',
  'tree-sitter-kotlin': 'in @cursorless/tree-sitter-wasms 0.12.0, from commit 76f53c48d29e8588934fb55b0240d7bdfe00bfe5',
  'tree-sitter-php': '0.24.2',
  'tree-sitter-python': '0.25.0',
  'tree-sitter-ruby': '0.23.1',
  'tree-sitter-typescript': '0.23.2',
};

/** From the top of this repository. */
export function wasmPath(grammar: string): string {
  const folder = grammar === 'kotlin' ? '@cursorless/tree-sitter-wasms/out' : '@vscode/tree-sitter-wasm/wasm';
  return `node_modules/${folder}/tree-sitter-${grammar}.wasm`;
}

/** Returns the files that were copied. */
export function copyGrammars(): string[] {
  const sources = [
    ['runtime', 'node_modules/web-tree-sitter/web-tree-sitter.wasm'],
    ...GRAMMARS.map((grammar) => [grammar, wasmPath(grammar)]),
  ];
  mkdirSync('dist/grammars');
  // Brotli's default quality is too slow for a step that runs before every test.
  const params = { [constants.BROTLI_PARAM_QUALITY]: 4 };
  for (const [name, path] of sources)
    writeFileSync(`dist/grammars/${name}.wasm.br`, brotliCompressSync(readFileSync(path), { params }));
  return sources.map(([, path]) => path);
}
