/** Bundles the browser's side of the web page into dist/web/. What a view does not need is in chunks of its own. */
import { build } from 'esbuild';

/** Gives the files that went into it. */
export async function bundlePage(): Promise<string[]> {
  const { metafile } = await build({
    entryPoints: ['main.tsx', 'colour-worker.ts', 'styles/styles.css', 'icon.svg'].map(
      (file) => `src/web/browser/${file}`,
    ),
    entryNames: '[name]',
    outdir: 'dist/web',
    loader: { '.svg': 'copy' },
    bundle: true,
    splitting: true,
    format: 'esm',
    target: ['chrome123', 'firefox121', 'safari17.5'],
    minify: true,
    charset: 'utf8',
    legalComments: 'none',
    metafile: true,
    logLevel: 'warning',
  });
  return Object.keys(metafile.inputs);
}
