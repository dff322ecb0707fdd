/** Bundles the program into dist/. One flat folder, so that chunks find the workers and the CMaps beside themselves. */
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

rmSync('dist', { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: [
    'src/cli.ts',
    'src/indexer/shard-worker.ts',
    'src/documents/document-worker.ts',
    'src/freshness/keeper-process.ts',
  ],
  entryNames: '[name]',
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  target: 'node20',
  alias: {
    // Its main build hides its imports from a bundler.
    'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
    // The SDK's shims for Node load Ajv, to check answers to elicitation, which we never ask for.
    '@modelcontextprotocol/server/_shims': './node_modules/@modelcontextprotocol/server/dist/shimsBrowser.mjs',
  },
  external: ['@parcel/watcher'],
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

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []),
);
// unpdf carries a build of PDF.js.
const notices = [...packages, 'node_modules/pdfjs-dist'].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...texts.map((file) => readFileSync(join(folder, file), 'utf8'))].join(
    '\n\n',
  );
});
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', notices.join(`\n${'-'.repeat(80)}\n`));
