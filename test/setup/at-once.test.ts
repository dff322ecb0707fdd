// Commands that overlap. Each test holds an index's lock, so that they have all begun before any can finish.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { acquireLock } from '../../src/store/lock.ts';
import { CLI } from '../support/sandbox.ts';
import { home, startAndListen } from './home.ts';

const lockIndexIn = (folder) => acquireLock(join(folder, 'index.shards', 'project-index.lock'));
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

/** With no codex on the PATH, setup stops once the config is saved. */
function savedConfig(box, ...folders) {
  return /^The config is (.*)\.$/m.exec(box.run('setup', 'codex', ...folders).stdout)[1];
}

test('setups at the same time keep every exclusion, project and limit, and so does an edit by hand', async () => {
  const box = home();
  const config = savedConfig(box, 'billing', 'work');
  const release = await lockIndexIn(dirname(config));
  const first = startAndListen(box, 'setup', 'gemini', 'billing', '--exclude', 'hr', '--project', 'billing');
  await first.says('Waiting');
  const others = [startAndListen(box, 'setup', 'copilot', 'shop'), startAndListen(box, 'setup', 'gemini')];
  for (const other of others) await other.says('Waiting');
  writeFileSync(config, readFileSync(config, 'utf8').replace('"work": {', '"work": { "exclude": ["drafts"],'));
  await release();
  for (const command of [first, ...others]) await command.succeeds();

  const exclusions = { billing: ['hr'], shop: [], work: ['drafts'] };
  const saved = Object.entries(readJson(config).projects).map(([name, { exclude = [] }]) => [name, exclude]);
  const built = readJson(join(dirname(config), 'index.json')).projects.map(({ name, rules }) => [name, rules.exclude]);
  expect([saved, built].map(Object.fromEntries)).toEqual([exclusions, exclusions]);
  const { args } = readJson(box.path('home/.gemini/settings.json')).mcpServers['project-index'];
  expect(args.slice(-2)).toEqual(['--project', 'billing']);
});

test('--remove waits for a setup that is under way', async () => {
  const box = home();
  const release = await lockIndexIn(dirname(savedConfig(box, 'shop')));
  const setup = startAndListen(box, 'setup', 'gemini');
  await setup.says('Waiting');
  const remove = startAndListen(box, 'setup', 'gemini', '--remove');
  await remove.says('Waiting for another setup');
  await release();
  await Promise.all([setup.succeeds(), remove.succeeds()]);
  expect(readJson(box.path('home/.gemini/settings.json')).mcpServers).toEqual({});
});

test('a build does not publish what its config has excluded meanwhile', async () => {
  const box = home().config({ billing: { root: 'billing' } });
  const release = await lockIndexIn(box.dir);
  const build = startAndListen(box, 'build');
  await build.says('Waiting');
  box.config({ billing: { root: 'billing', exclude: ['hr'] } });
  await build.says('The config has changed');
  await release();
  await build.succeeds();
  expect(box.served()).toEqual(['billing/README.md']);
});

test.skipIf(process.platform === 'win32')('a config that comes through a pipe is not taken to have changed', () => {
  const box = home();
  const config = JSON.stringify({ projects: { shop: { root: box.path('shop') } } });
  const script = 'printf %s "$0" | "$1" "$2" build --config /dev/stdin --index index.json';
  const { status } = spawnSync('/bin/sh', ['-c', script, config, process.execPath, CLI], {
    cwd: box.dir,
    env: box.env,
  });
  expect([status, box.served()]).toEqual([0, ['shop/README.md']]);
});

test('two cleans at the same time both succeed', async () => {
  const box = home();
  const [, cache] = / in (.*)\.$/m.exec(box.ok('clean'));
  const folder = join(cache, 'a'.repeat(32));
  box.build('shop', '--index', join(folder, 'index.json'));
  const release = await lockIndexIn(folder);
  const cleans = [startAndListen(box, 'clean'), startAndListen(box, 'clean')];
  for (const clean of cleans) await clean.says('Waiting');
  await release();
  for (const clean of cleans) await clean.succeeds();
  expect(readdirSync(cache)).toEqual([]);
});
