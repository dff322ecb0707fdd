/** Bundles the program into dist/. One flat folder, so that chunks find the workers and the CMaps beside themselves. */
import { chmodSync, cpSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { bundlePage } from './bundle-page.ts';
import { copyGrammars } from './grammar-files.ts';
import { noticesFor } from './notices.ts';
import { pdfjsPatches } from './pdfjs-patches.ts';

const DETECTOR = 'node_modules/chardetng-wasm/dist/chardetng_wasm_bg.wasm';

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: [
    'src/cli.ts',
    'src/indexer/shard-worker.ts',
    'src/gate/documents/document-worker.ts',
    'src/freshness/watcher-process.ts',
    'src/past/past-worker.ts',
  ],
  entryNames: '[name]',
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  target: 'node20',
  // Each alias names a file inside a package, which any release may move, so package.json pins both versions.
  alias: {
    // Its main build hides its imports from a bundler. `mainFields` would pick this build, but for every library.
    'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
    // The SDK's shims for Node load Ajv, to check answers to elicitation, which we never ask for. The public option
    // `jsonSchemaValidator` does not help, since the SDK imports Ajv even when it is given another validator. The
    // `browser` condition would pick these shims, but also the browser build of every other library.
    '@modelcontextprotocol/server/_shims': './node_modules/@modelcontextprotocol/server/dist/shimsBrowser.mjs',
  },
  plugins: [pdfjsPatches],
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  legalComments: 'none',
  metafile: true,
  logLevel: 'warning',
  splitting: true,
  format: 'esm',
  // CommonJS libraries require Node's own modules.
  banner: {
    js: "import { createRequire as createRequireHere } from 'node:module';const require = createRequireHere(import.meta.url);",
  },
});
chmodSync('dist/cli.js', 0o755);
cpSync('node_modules/pdfjs-dist/cmaps', 'dist/cmaps', { recursive: true });
cpSync(DETECTOR, 'dist/chardetng.wasm');
const grammars = copyGrammars();
const page = await bundlePage();
writeFileSync(
  'dist/THIRD-PARTY-LICENSES.txt',
  noticesFor([...Object.keys(metafile.inputs), ...page, DETECTOR, ...grammars]),
);
