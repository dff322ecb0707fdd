import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { eventually, FULL_DISK, preload, startServer } from './support.ts';

const CONFIG = ['--config', 'project-index.config.json'];
const FOLDERS = ['', 'docs/', 'gen/', 'gen/deep/'];
const WORDS = ['walrus', 'narwhal', 'beluga', 'orca'];

/** One of each kind of reply. */
const CALLS = [
  (server) => server.search('walrus narwhal', { limit: 50 }),
  (server) => server.search('.', { mode: 'regex', limit: 50 }),
  (server) => server.search('orca', { mode: 'exact', path: 'repo' }),
  (server) => server.search('beluga', { mode: 'usages', files_only: true }),
  (server) => server.search('zebra'),
  (server) => server.read(''),
  (server) => server.read('plain'),
  (server) => server.read('plain/gen/'),
  (server) => server.read('*.md'),
  (server) => server.read('repo/keep.md'),
  (server) => server.read('1.md'),
];

/** A linear congruential generator. Its high bits are random enough to pick from a short list. */
function pickerOf(seed) {
  let state = seed;
  return (items) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return items[Math.floor((state / 2 ** 32) * items.length)];
  };
}

/** `repo` is a git repository with two branches, and `plain` a folder. Each has a `keep.md`, so neither is ever empty. */
function changesTo(box, pick) {
  const project = () => pick(['repo', 'plain']);
  const text = () => `${pick(WORDS)} ${pick(WORDS)} ${pick(WORDS)}\n`;
  const newPath = (root) => `${root}/${pick(FOLDERS)}${pick([1, 2, 3])}.md`;
  const oldPath = (root) => {
    const names = readdirSync(box.path(root), { recursive: true }).filter((name) => /\d\.md$/.test(name));
    return names.length > 0 ? `${root}/${pick(names.sort())}` : undefined;
  };
  const replace = (path, fill) => {
    fill('tmp');
    rmSync(box.path(path), { recursive: true, force: true, maxRetries: 5 });
    renameSync(box.path('tmp'), box.path(path));
  };
  const commit = () => {
    box.git('repo', 'add', '-A');
    box.git('repo', 'commit', '-q', '--allow-empty', '-m', 'Change');
  };
  return {
    edit: (root = project()) => box.write({ [oldPath(root) ?? `${root}/keep.md`]: text() }),
    save: (root = project()) => {
      box.write({ [`${root}/keep.tmp`]: text() });
      renameSync(box.path(root, 'keep.tmp'), box.path(root, 'keep.md'));
    },
    add: () => box.write({ [newPath(project())]: text() }),
    remove: (path = oldPath(project())) => path && rmSync(box.path(path)),
    rename: (from = oldPath(project()), to = newPath(project())) => {
      mkdirSync(dirname(box.path(to)), { recursive: true });
      if (from) renameSync(box.path(from), box.path(to));
    },
    replaceFolder: () =>
      replace(`${project()}/gen`, (tmp) => box.write({ [`${tmp}/deep/${pick([1, 2])}.md`]: text() })),
    replaceRoot: (root = project()) =>
      replace(root, (tmp) => cpSync(box.path(root), box.path(tmp), { recursive: true })),
    ignore: () => box.write({ 'plain/.gitignore': pick(['', 'gen/\n', '2.md\n']) }),
    stage: () => box.git('repo', 'add', '-A'),
    checkout: () => {
      commit();
      box.git('repo', 'switch', '-q', pick(['main', 'other']));
    },
    config: () => {
      const extra = pick([{}, { extra: { root: 'extra' } }]);
      box.config({
        repo: { root: 'repo' },
        plain: { root: 'plain', exclude: pick([[], ['docs'], ['1.md']]) },
        ...extra,
      });
    },
    fillOrFreeDisk: () => (existsSync(box.path('full')) ? rmSync(box.path('full')) : box.write({ full: '' })),
  };
}

/** Changes the sources of a live server at random. Each reply must equal a fresh build's, or say that it is stale. */
export async function playRandomChanges(seed, rounds) {
  const first = { 'keep.md': 'walrus orca\n', 'docs/1.md': 'narwhal\n', 'gen/deep/2.md': 'beluga\n' };
  const box = sandbox({ 'extra/e.md': 'walrus beluga\n' });
  for (const [path, text] of Object.entries(first)) box.write({ [`repo/${path}`]: text, [`plain/${path}`]: text });
  box.commit('repo').git('repo', 'branch', 'other');
  box.config({ repo: { root: 'repo' }, plain: { root: 'plain' } }).build();
  const env = { ...box.env };
  const fresh = startServer(box, ['--index', 'fresh/index.json']);
  const watching = startServer(preload(box, FULL_DISK), ['--watch', ...CONFIG]);
  box.env = env;

  const repliesOf = async (server) =>
    (await Promise.all(CALLS.map((call) => call(server)))).map((text) =>
      text.replace(/indexed [\d-]+ .*?\)/g, 'indexed'),
    );
  const freshReplies = () => {
    rmSync(box.path('fresh'), { recursive: true, force: true });
    box.build(...CONFIG, '--index', 'fresh/index.json');
    return repliesOf(fresh);
  };
  const pick = pickerOf(seed);
  const changes = changesTo(box, pick);
  const story = [`seed ${seed}`];
  const counts = { equal: 0, stale: 0 };
  for (let round = 0; round < rounds; round++) {
    // However short the series, some of it meets a full disk.
    if (round % 8 === 3 || round % 8 === 6) changes.fillOrFreeDisk();
    for (let left = pick([1, 2, 3]); left > 0; left--) {
      story.push(pick(Object.keys(changes)));
      changes[story.at(-1)]();
    }
    // The call itself is the notice: the system has queued its events by then, and the server looks at git's files.
    const replies = await repliesOf(watching);
    for (const [at, expected] of (await freshReplies()).entries()) {
      const isStale = replies[at].includes('\n[stale: ');
      if (!isStale) expect(replies[at], story.join(', ')).toBe(expected);
      counts[isStale ? 'stale' : 'equal']++;
    }
  }
  rmSync(box.path('full'), { force: true });
  changes.save('repo');
  changes.save('plain');
  await eventually(() => repliesOf(watching)).toEqual(await freshReplies());
  return counts;
}
