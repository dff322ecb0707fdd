/**
 * Writes the current format's sample index into test/data, with the text of each file as it is served. Run it before
 * the first release of a format, and never after: the sample then stands for the indexes that users have.
 */
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { FORMAT_VERSION } from '../src/store/location.ts';
import type { Manifest } from '../src/store/manifest.ts';

const sample = resolve(`test/data/index-v${FORMAT_VERSION}`);
const index = join(sample, 'index.json');
const folder = realpathSync(mkdtempSync(join(tmpdir(), 'project-index-')));

function run(...args: string[]): string {
  return execFileSync(process.execPath, [resolve('dist/cli.js'), ...args, '--index', index], { encoding: 'utf8' });
}

function writeRoots(): void {
  mkdirSync(join(folder, 'shop'));
  cpSync('fixtures/shop/src/cart.py', join(folder, 'shop/cart.py'));
  const files = { 'app.ini': 'region = east\nticket = T-1234\n', 'empty.txt': '', '.env': 'REGION=east\n' };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, 'shop', name), text);
  for (const name of ['payments.md', '請求システム仕様書.xlsx']) {
    cpSync(join('fixtures/billing/docs', name), join(folder, '請求/docs', name));
  }
}

function build(): Manifest {
  const projects = {
    shop: { root: 'shop', exclude: ['hr'], mask: ['T-\\d+'] },
    請求: { root: '請求', description: '請求と入金', include: ['docs'] },
  };
  const config = join(folder, 'project-index.config.json');
  writeFileSync(config, JSON.stringify({ projects, maxReplyBytes: 9000 }));
  rmSync(sample, { recursive: true, force: true });
  run('build', '--config', config);
  // The sample names no folder of the machine that built it, and git must see its shards.
  const json = readFileSync(index, 'utf8').replaceAll(folder, '/sample');
  writeFileSync(index, json);
  rmSync(join(sample, 'index.shards/.gitignore'));
  return JSON.parse(json);
}

try {
  writeRoots();
  const { projects, hiddenProjects } = build();
  const paths = [...projects, ...hiddenProjects].flatMap(({ name, files }) => files.map((path) => `${name}/${path}`));
  const texts = Object.fromEntries(paths.map((path) => [path, JSON.parse(run('read', '--json', path)).text]));
  writeFileSync(join(sample, 'texts.json'), `${JSON.stringify(texts, null, 2)}\n`);
} finally {
  rmSync(folder, { recursive: true });
}
