import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { filesUnder } from '../setup/home.ts';
import { FIXTURES, REPOSITORY, sandbox, toolCall } from '../support/sandbox.ts';

const PATIENT = { timeout: 900_000 };

/** With the real home, where npm finds its registry and its cache. */
function npm(cwd, ...args) {
  return execFileSync('npm', [...args, '--no-audit', '--no-fund'], { cwd, encoding: 'utf8', stdio: 'pipe' });
}

/** A copy of what a clone would hold, so that packing does not rewrite the dist/ that other tests are running. */
function withSource() {
  const box = sandbox();
  const listed = execFileSync('git', ['ls-files', '-z', '-co', '--exclude-standard'], {
    cwd: REPOSITORY,
    encoding: 'utf8',
  });
  for (const file of listed.split('\0').filter((file) => file && existsSync(join(REPOSITORY, file)))) {
    cpSync(join(REPOSITORY, file), box.path('source', file));
  }
  mkdirSync(box.path('app'));
  return box;
}

function expectWorkingInstall(box) {
  const command = box.path('app', 'node_modules', '.bin', 'project-index');
  const run = (args, input) =>
    execFileSync(command, args, { cwd: box.path('app'), env: box.env, encoding: 'utf8', input });
  const pdf = box.path('papers', 'pages.pdf');
  cpSync(join(REPOSITORY, 'test/data/documents/pages.pdf'), pdf);
  expect(run(['build', ...FIXTURES, box.path('papers')])).toMatch(/papers.*indexed {2}1 file/s);
  const search = toolCall(1, 'search_files', { query: '請求書の発行' });
  expect(run(['serve'], search)).toContain('billing/docs/invoices.md:');
  const output = run(['setup', 'cursor', ...FIXTURES, '--instruct']);
  expect(output).toMatch(/answered in \d+ ms/);
  expect(readdirSync(box.path('home/.agents/skills/project-index'))).toEqual(['SKILL.md']);
  const bytes = filesUnder(box.path('app')).reduce((sum, file) => sum + statSync(file).size, 0);
  console.log(`Installed: ${(bytes / 1e6).toFixed(1)} MB`);
  expect(bytes).toBeLessThanOrEqual(20e6);
}

test('the tarball installs with scripts off, builds and serves', PATIENT, () => {
  const box = withSource();
  symlinkSync(join(REPOSITORY, 'node_modules'), box.path('source', 'node_modules'));
  const [{ filename, files }] = JSON.parse(npm(box.path('source'), 'pack', '--json', '--foreground-scripts=false'));
  const paths = files.map(({ path }) => path);
  expect(paths).toEqual(
    expect.arrayContaining(['dist/config.schema.json', 'dist/THIRD-PARTY-LICENSES.txt', 'LICENSE', 'README.md']),
  );
  expect(
    paths.filter((path) => !/^(dist\/|docs\/|skills\/|README|CHANGELOG|LICENSE$|package\.json$)/.test(path)),
  ).toEqual([]);
  npm(box.path('app'), 'install', '--prefix', '.', '--ignore-scripts', box.path('source', filename));
  expectWorkingInstall(box);
});

test('a git URL installs, builds and serves', PATIENT, () => {
  const box = withSource().commit('source');
  npm(box.path('app'), 'install', '--prefix', '.', `git+${pathToFileURL(box.path('source'))}`);
  expectWorkingInstall(box);
});
