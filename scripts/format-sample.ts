/**
 * Writes this version's sample index into test/data, with the text of each file as it is served. Run it before a release
 * that stores something new, and never after: the sample then stands for the indexes that users have.
 */
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { version } from '../package.json';
import type { Manifest } from '../src/store/manifest.ts';

const sample = resolve(`test/data/index-${version}`);
const index = join(sample, 'index.json');
const folder = realpathSync(mkdtempSync(join(tmpdir(), 'project-index-')));
/** None of the user's git settings, and one date, so that the commits' ids are always the same. */
const env = { PATH: process.env.PATH, GIT_AUTHOR_DATE: '2026-01-05T09:00Z', GIT_COMMITTER_DATE: '2026-01-05T09:00Z' };

function run(...args: string[]): string {
  const command = [resolve('dist/cli.js'), ...args, '--index', index];
  return execFileSync(process.execPath, command, { env, encoding: 'utf8' });
}

function git(...args: string[]): void {
  const user = ['-c', 'user.name=sample', '-c', 'user.email=sample@example.com'];
  execFileSync('git', [...user, ...args], { cwd: join(folder, 'wiki'), env });
}

function write(files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

function commit(message: string): void {
  git('add', '-A');
  git('commit', '-qm', message);
}

function writeFolders(): void {
  write({ 'shop/app.ini': 'region = east\nticket = T-1234\n', 'shop/empty.txt': '', 'shop/.env': 'REGION=east\n' });
  cpSync('fixtures/shop/src/cart.py', join(folder, 'shop/cart.py'));
  for (const name of ['payments.md', '請求システム仕様書.xlsx']) {
    cpSync(join('fixtures/billing/docs', name), join(folder, '請求/docs', name));
  }
}

/** It has a tag, a page with a reading of its own, and a file that moves to a private name. */
function writeRepository(): void {
  const page = (times: string) =>
    `<h1>Operations</h1>\n<h2>Retries</h2>\n<p>A failed ex<b>port</b> runs ${times}.</p>\n<p>&#37197;&#36865;のインタフェース</p>\n`;
  write({ 'wiki/ops.html': page('twice'), 'wiki/pay.md': 'Salaries are reviewed in April.\n' });
  git('init', '-qb', 'main');
  git('remote', 'add', 'origin', 'https://git.example.com/shop/wiki.git');
  commit('Describe the retries');
  git('tag', 'v1.0');
  write({ 'wiki/ops.html': page('five times') });
  mkdirSync(join(folder, 'wiki/hr'));
  git('mv', 'pay.md', 'hr');
  cpSync('test/data/documents/workbook.xls', join(folder, 'wiki/items.xls'));
  commit('Outlast the nightly backup');
}

function build(): Manifest {
  const projects = {
    shop: { root: 'shop', exclude: ['hr'], mask: ['T-\\d+'] },
    wiki: { root: 'wiki', exclude: ['hr'], versions: ['v*'], history: 'all', installed: true },
    請求: { root: '請求', description: '請求と入金', include: ['docs'] },
  };
  write({ 'project-index.config.json': JSON.stringify({ projects, maxReplyBytes: 9000 }) });
  rmSync(sample, { recursive: true, force: true });
  run('build', '--config', join(folder, 'project-index.config.json'));
  // The sample names no folder of the machine that built it, and git must see its shards.
  const json = readFileSync(index, 'utf8').replaceAll(folder, '/sample');
  writeFileSync(index, json);
  rmSync(join(sample, 'index.shards/.gitignore'));
  return JSON.parse(json);
}

try {
  writeFolders();
  writeRepository();
  const { projects, hiddenProjects } = build();
  const paths = [...projects, ...hiddenProjects].flatMap(({ name, files }) => files.map((path) => `${name}/${path}`));
  const texts = Object.fromEntries(paths.map((path) => [path, JSON.parse(run('read', '--json', path)).text]));
  writeFileSync(join(sample, 'texts.json'), `${JSON.stringify(texts, null, 2)}\n`);
} finally {
  rmSync(folder, { recursive: true });
}
