/**
 * Patches the minified PDF.js in unpdf while it is bundled, for four things that its public interface does not offer.
 * The patterns fit one build only, so package.json pins unpdf, and pdfjs-dist (for its CMaps) to the PDF.js inside it.
 */
import { readFileSync } from 'node:fs';
import type { Plugin } from 'esbuild';
import { DEFAULT_LIMITS } from '../src/gate/documents/extraction.ts';

/** Each must match exactly once, or the bundle fails. */
const PATCHES: [pattern: RegExp, replacement: string][] = [
  // A composite font with no FontDescriptor is taken for a simple one, which garbles Japanese. Later versions of
  // PDF.js mend this, but need a newer Node or are reported as affected by CVE-2026-16633.
  [/(composite:(\w+),[^{}]*\}\)\{const (\w+)="Type3"===\w+;if\(!\w+\)\{if\(!\3)\)/g, '$1&&!$2)'],
  // PDF.js lists a picture among a page's operations only if it decodes it, which we prevent with `maxImageSize: 0`.
  // This lists it anyway, with its layer. Inline pictures are left out, since they are mostly bits of borders.
  [
    /(buildPaintImageXObject\(\{resources:(\w+),image:(\w+),isInline:(\w+)=!1,operatorList:(\w+),.{0,600}?was removed\.";if\(!\w+\)throw new Error\(\w+\);)/g,
    '$1$4||$5.addOp(85,[$3.dict.has("OC")?await this.parseMarkedContentProps($3.dict.get("OC"),arguments[0].resources):null]);',
  ],
  // An annotation's data does not name its layer, and the operations name it only for one that has an appearance.
  [
    /(async getAnnotationsData\((\w+),.{0,250}?for\(const (\w+) of \w+\)\{)(?=.{0,150}?\?\?=(this\.#\w+)\(\2\))/g,
    '$1if($3.oc)$3.data.optionalContent=await $4($2).parseMarkedContentProps($3.oc,null);',
  ],
  // This version has no Brotli filter, and no way to add one. `require` comes from the bundle's banner.
  [
    /(makeFilter\((\w+),(\w+),\w+,(\w+)\)\{.{0,100}?try\{)(?=switch\(\3\))/g,
    `$1if("BrotliDecode"===$3){const{buffer,byteOffset,length}=require("node:zlib").brotliDecompressSync($2.getBytes(),{maxOutputLength:${DEFAULT_LIMITS.unpackedBytes}}),plain=new Stream(buffer.slice(byteOffset,byteOffset+length));return $4?new PredictorStream(plain,length,$4):plain}`,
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
