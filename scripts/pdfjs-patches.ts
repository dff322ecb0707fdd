import { readFileSync } from 'node:fs';
import type { Plugin } from 'esbuild';

/** Edits to the minified PDF.js in unpdf, whose version is pinned. Each must match once, or the bundle fails. */
const PATCHES: [pattern: RegExp, replacement: string][] = [
  // A composite font with no FontDescriptor is taken for a simple one, which garbles Japanese. Later versions of
  // PDF.js mend this, but need a newer Node or are reported as affected by CVE-2026-16633.
  [/(composite:(\w+),[^{}]*\}\)\{const (\w+)="Type3"===\w+;if\(!\w+\)\{if\(!\3)\)/g, '$1&&!$2)'],
  // Text extraction passes over each picture of a page in silence. Listing a page's operations to count them would
  // interpret it twice, so this reports them among the text items.
  [
    /(if\("Form"!==\w+\.name\)return )(?=\w+\.set\([^;]*;.{0,300}?enqueueInvoked=!0,(\w+)\.enqueue\()/g,
    '$1$2.enqueue({items:[{type:"picture"}],styles:{}},1),',
  ],
];

export const pdfjsPatches: Plugin = {
  name: 'pdfjs-patches',
  setup(build) {
    build.onLoad({ filter: /unpdf[\\/]dist[\\/]pdfjs\.mjs$/ }, ({ path }) => {
      let contents = readFileSync(path, 'utf8');
      for (const [pattern, replacement] of PATCHES) {
        if (contents.match(pattern)?.length !== 1) throw new Error(`PDF.js has changed: ${pattern} must match once.`);
        contents = contents.replace(pattern, replacement);
      }
      return { contents };
    });
  },
};
