// Lays out the sets of bench/questions/ as OUT/<set>/{corpus/,queries.jsonl,wordings.jsonl}.
import { execFileSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import fastGlob from 'fast-glob';

interface QuestionSet {
  name: string;
  registry: 'npm' | 'debian' | 'git';
  /** For git, a URL and a commit. */
  packages: string[];
  /** Each folder of the corpus, and where the packages keep it. */
  folders: Record<string, string>;
}

/** Whole repositories on GitHub, each at one commit. */
const REPOSITORIES = [
  ['clikt', 'ajalt/clikt', 'fa2e48c54995a88d492f05568a64889d99994877'],
  ['jq', 'jqlang/jq', '579e6f76cffd7643ba4002a2c3618a5ea710589a'],
  ['jsoup', 'jhy/jsoup', '46b620860af930eedc193a705eaf7cea5aec89a6'],
  ['oban', 'oban-bg/oban', '2939e3134d0812195fbfcfe9a8e8d4bbd30bb23b'],
  ['oil', 'stevearc/oil.nvim', 'b91ee5a77a6a9605d9c1aaf4fda74b66082c8297'],
  ['polly', 'App-vNext/Polly', '173d6d1d2e28a4697f1ac1d22da68f77ff19a0c9'],
  ['pureconfig', 'pureconfig/pureconfig', 'e096cf16a3a7ae1d1d8d39bb3313d30a57705cdd'],
  ['shellcheck', 'koalaman/shellcheck', '764802b7c023e9fdc191c12f57c418f186ad76ae'],
  ['sqlfluff', 'sqlfluff/sqlfluff', 'e8e8c5d24dee8371acb94177fd8a7a86a783151c'],
  ['swift-argument-parser', 'apple/swift-argument-parser', '2f77f2fccb6e84fecff338c37b199e33e7dfd119'],
];

const SETS: QuestionSet[] = [
  { name: 'mixed-undici', registry: 'npm', packages: ['undici@6.21.0'], folders: { '.': 'package' } },
  {
    name: 'mixed-pytest',
    registry: 'debian',
    packages: ['python3-pytest=7.2.1-2', 'python-pytest-doc=7.2.1-2'],
    folders: { src: 'usr/lib/python3/dist-packages', doc: 'usr/share/doc/python-pytest-doc/html/_sources' },
  },
  {
    name: 'mixed-git-lfs',
    registry: 'debian',
    packages: ['golang-github-git-lfs-git-lfs-dev=3.3.0-1+deb12u2', 'git-lfs=3.3.0-1+deb12u2'],
    folders: { '.': 'usr/share/gocode/src/github.com/git-lfs/git-lfs', docs: 'usr/share/doc/git-lfs' },
  },
  {
    name: 'docs-ja-ddskk',
    registry: 'debian',
    packages: ['ddskk=17.1+0.20221030-2'],
    folders: { '.': 'usr/share/ddskk', doc: 'usr/share/doc/ddskk' },
  },
  { name: 'mixed-pino', registry: 'npm', packages: ['pino@9.5.0'], folders: { '.': 'package' } },
  {
    name: 'mixed-npm',
    registry: 'npm',
    packages: ['npm@10.9.2'],
    // Leaves out the HTML and man pages, which repeat the Markdown word for word.
    folders: {
      bin: 'package/bin',
      lib: 'package/lib',
      docs: 'package/docs/content',
      'workspaces/arborist': 'package/node_modules/@npmcli/arborist',
      'workspaces/config': 'package/node_modules/@npmcli/config',
    },
  },
  {
    name: 'mixed-celery',
    registry: 'debian',
    packages: ['python3-celery=5.2.6-5', 'python-celery-doc=5.2.6-5'],
    folders: { celery: 'usr/lib/python3/dist-packages/celery', docs: 'usr/share/doc/python-celery-doc/html/_sources' },
  },
  {
    name: 'mixed-penlight',
    registry: 'debian',
    packages: ['lua-penlight=1.13.1-3', 'lua-penlight-dev=1.13.1-3'],
    folders: {
      '.': 'usr/share/doc/lua-penlight',
      lua: 'usr/share/lua/5.1',
      docs_topics: 'usr/share/doc/lua-penlight-dev/docs_topics',
      examples: 'usr/share/doc/lua-penlight-dev/examples',
    },
  },
  {
    name: 'docs-ja-maint-guide',
    registry: 'debian',
    packages: ['maint-guide-ja=1.2.53'],
    folders: { '.': 'usr/share/doc/maint-guide-ja/html' },
  },
  {
    name: 'faq-ja-debian',
    registry: 'debian',
    packages: ['debian-faq-ja=11.1'],
    folders: { '.': 'usr/share/doc/debian/FAQ/ja' },
  },
  {
    name: 'manual-en-postgres',
    registry: 'debian',
    // Its labels are whole pages, whose names stay the same within a major version.
    packages: ['postgresql-doc-15'],
    folders: { '.': 'usr/share/doc/postgresql-doc-15/html' },
  },
  {
    name: 'manual-ja-rails',
    registry: 'git',
    packages: ['https://github.com/yasslab/railsguides.jp', '9836cf7cc871d2750af8a298c0b63880b32cc710'],
    folders: { '.': 'guides/source/ja' },
  },
  {
    name: 'symbols-go',
    registry: 'debian',
    packages: ['golang-1.19-src=1.19.8-2'],
    folders: { '.': 'usr/share/go-1.19/src' },
  },
  ...REPOSITORIES.map(
    ([name, repository, commit]): QuestionSet => ({
      name: `repo-${name}`,
      registry: 'git',
      packages: [`https://github.com/${repository}`, commit],
      folders: { '.': '.' },
    }),
  ),
];

const QUESTIONS = fileURLToPath(new URL('questions', import.meta.url));

function unpack({ registry, packages }: QuestionSet, cwd: string): void {
  const run = (command: string, ...args: string[]) => execFileSync(command, args, { cwd, stdio: 'pipe' });
  if (registry === 'git') {
    run('git', 'init');
    run('git', 'fetch', '--depth=1', ...packages);
    run('git', 'checkout', 'FETCH_HEAD');
    return;
  }
  if (registry === 'npm') run('npm', 'pack', ...packages);
  else run('apt-get', 'download', ...packages);
  for (const archive of readdirSync(cwd)) {
    if (registry === 'npm') run('tar', '-xzf', archive);
    else run('dpkg-deb', '-x', archive, '.');
  }
}

/** Undoes the packaging: Debian gzips long docs, and Sphinx adds `.txt` to its sources. */
function copyAsAuthored(from: string, to: string): void {
  for (const path of fastGlob.sync('**', { cwd: from, dot: true, ignore: ['.git'], followSymbolicLinks: false })) {
    const target = join(to, path.replace(/\.gz$|(?<=\.rst)\.txt$/, ''));
    const bytes = readFileSync(join(from, path));
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, path.endsWith('.gz') ? gunzipSync(bytes) : bytes);
  }
}

function layOut(set: QuestionSet, target: string): void {
  const unpacked = mkdtempSync(join(tmpdir(), 'fetch-sets-'));
  const corpus = join(target, 'corpus');
  try {
    unpack(set, unpacked);
    rmSync(corpus, { recursive: true, force: true });
    for (const [to, from] of Object.entries(set.folders)) copyAsAuthored(join(unpacked, from), join(corpus, to));
  } finally {
    rmSync(unpacked, { recursive: true });
  }
  copyFileSync(join(QUESTIONS, `${set.name}.jsonl`), join(target, 'queries.jsonl'));
  const wordings = join(QUESTIONS, `${set.name}.wordings.jsonl`);
  if (existsSync(wordings)) copyFileSync(wordings, join(target, 'wordings.jsonl'));
}

const [out, ...names] = process.argv.slice(2);
const known = SETS.map((set) => set.name);
if (!out || names.some((name) => !known.includes(name))) {
  console.error(`Usage: npx tsx bench/fetch-sets.ts OUT [SET...]\nSets: ${known.join(', ')}`);
  process.exit(2);
}
for (const set of SETS.filter(({ name }) => names.length === 0 || names.includes(name))) {
  try {
    layOut(set, resolve(out, set.name));
    console.log(`${set.name}: ready`);
  } catch (error) {
    console.error(`${set.name}: ${error instanceof Error ? error.message.trim() : error}`);
    if (set.registry === 'debian') console.error('This set needs Debian 12, after `apt-get update`.');
    process.exitCode = 1;
  }
}
