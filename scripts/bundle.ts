/** Bundles the program into dist/. One flat folder, so that chunks find the workers and the CMaps beside themselves. */
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';

const COMMON = {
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
} satisfies BuildOptions;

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
  ...COMMON,
  splitting: true,
  format: 'esm',
  // CommonJS libraries require Node's own modules.
  banner: {
    js: "import { createRequire as createRequireHere } from 'node:module';const require = createRequireHere(import.meta.url);",
  },
});
// One script for src/launcher.ts, since only a script's compiled code can be saved. Its modules still start on demand.
const program = await build({
  ...COMMON,
  entryPoints: ['src/cli/program.ts'],
  outfile: 'dist/program.js',
  format: 'iife',
  globalName: 'program',
  // Only the documents' worker calls the readers, and they would double the script.
  external: [
    ...COMMON.external,
    '*/read-workbook.ts',
    '*/read-word.ts',
    '*/read-slides.ts',
    '*/read-pdf.ts',
    '*/read-notebook.ts',
  ],
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': 'programUrl' },
  banner: { js: '(function (require, programUrl) {"use strict";' },
  footer: { js: 'return program;})' },
});
chmodSync('dist/cli.js', 0o755);
cpSync('node_modules/pdfjs-dist/cmaps', 'dist/cmaps', { recursive: true });

const packages = new Set(
  Object.keys({ ...metafile.inputs, ...program.metafile.inputs }).flatMap(
    (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? [],
  ),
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

const scratch = mkdtempSync(join(tmpdir(), 'project-index-bundle-'));
try {
  const index = ['--index', join(scratch, 'index.json')];
  const hello = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'bundle', version: '1' } };
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const input = [
    ['server/discover', { _meta }],
    ['initialize', hello],
    ['tools/list', {}],
    ['tools/call', { name: 'search_files', arguments: { query: 'how are 返金 refunds approved' } }],
    ['tools/call', { name: 'read_file', arguments: { path: 'shop/README.md' } }],
  ].map(([method, params], id) => JSON.stringify({ jsonrpc: '2.0', id, method, params }));
  execFileSync(process.execPath, ['dist/cli.js', 'build', 'fixtures/shop', '--no-ignore', ...index]);
  execFileSync(process.execPath, [...process.execArgv, 'scripts/cache-code.ts', 'serve', ...index], {
    input: input.join('\n'),
  });
} finally {
  rmSync(scratch, { recursive: true });
}
