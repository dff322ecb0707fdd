/** A build goes on from the last one's history, and must end with what a fresh build has. */
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const text = (word) => Array.from({ length: 9 }, (_, at) => `${word} line ${at}\n`).join('');

function repository(history) {
  const box = sandbox();
  const git = (...args) => box.git('p', ...args).trim();
  const commit = (files, ...flags) => {
    for (const [path, content] of Object.entries(files)) {
      if (content === null) rmSync(box.path('p', path));
      else box.write({ [`p/${path}`]: content });
    }
    git('add', '-A');
    git('commit', '-q', '--allow-empty', '-m', `Change ${Object.keys(files).length}`, ...flags);
  };
  box.write({ 'p/a.md': 'a\n' });
  git('init', '-q', '-b', 'main');
  commit({});
  box.config({ p: { root: 'p', history, exclude: ['private/**'] } });
  return { box, git, commit };
}

test('each next build withholds what a fresh one does', () => {
  const { box, git, commit } = repository('all');
  const built = (name) => {
    box.ok('build', '--config', 'project-index.config.json', '--index', `${name}.json`);
    const { files, log } = box.manifest(name).hiddenProjects[0];
    return { files, order: log.order, cutAt: log.cutAt, former: log.formerNames.map(([path]) => path).sort() };
  };
  let round = 0;
  const expectFormer = (...former) => {
    const next = built('index');
    expect(next).toEqual(built(`fresh${round++}`));
    expect(next.former).toEqual(former);
    return next;
  };
  commit({ 'first.md': text('chain'), 'gone.md': text('gone'), 'twin.md': text('twin') });
  commit({ 'first.md': null, 'second.md': text('chain') });
  commit({ 'gone.md': null });
  commit({ 'private/twin.md': text('twin') });
  commit({ 'local.md': text('local') });
  built('index');

  // A copy on one side of the last build, and a deletion on the other.
  commit({ 'private/back.md': text('gone') });
  expectFormer('gone.md');
  commit({ 'twin.md': null });
  expectFormer('gone.md', 'twin.md');

  // A move that is staged, undone, committed, and then rewritten away.
  git('mv', 'second.md', 'private/third.md');
  expectFormer('first.md', 'gone.md', 'second.md', 'twin.md');
  git('reset', '-q', '--hard');
  expectFormer('gone.md', 'twin.md');
  commit({ 'second.md': null, 'private/third.md': text('chain') });
  expectFormer('first.md', 'gone.md', 'second.md', 'twin.md');
  git('reset', '-q', '--hard', 'HEAD^');
  commit({ '.gitignore': 'local.md\n' });
  git('reflog', 'expire', '--expire=now', '--all');
  git('gc', '-q', '--prune=now');
  const { files } = expectFormer('gone.md', 'twin.md');

  // No rule changes here, and yet the commit that added the file now names nothing.
  commit({ 'local.md': null });
  expect(expectFormer('gone.md', 'twin.md').files).toHaveLength(files.length - 1);
});

test.each(['all', 3])('with history %s, neither a build nor a call reads the old commits again', async (history) => {
  const { box, git, commit } = repository(history);
  commit({ 'old/b.md': '1\n', 'plan.md': text('plan') });
  commit({ 'old/b.md': '2\n' });
  const tree = git('rev-parse', 'HEAD:old');
  commit({ 'old/b.md': '3\n', 'plan.md': null, 'private/plan.md': text('plan') });
  box.build();
  rmSync(box.path('p/.git/objects', tree.slice(0, 2), tree.slice(2)));

  commit({ 'c.md': 'new\n', 'a.md': null, 'private/plan.md': text('more') });
  if (history === 'all') {
    const server = await box.connect('--index', 'index.json');
    const { text: listing } = await server.call('read_file', { path: `p@${git('rev-parse', 'HEAD~3')}/**` });
    expect(listing).toContain('b.md');
    expect(listing).not.toContain('plan.md');
  }
  const { files, log } = box.build().manifest().hiddenProjects[0];
  expect(files).toHaveLength(history === 'all' ? 5 : 3);
  expect(log.formerNames.map(([path]) => path)).toEqual(['plan.md']);
});

test('a name that shows only beside an unrelated branch stays withheld as the default branch moves on', () => {
  const { box, git, commit } = repository('all');
  git('checkout', '-q', '--orphan', 'old');
  commit({ 'plan.md': text('plan') });
  git('tag', 'v0');
  git('checkout', '-q', 'main');
  commit({ 'private/plan.md': text('plan'), 'old/b.md': '1\n' });
  const tree = git('rev-parse', 'HEAD:old');
  commit({ 'old/b.md': '2\n' });
  commit({ 'old/b.md': '3\n' });
  box.build();
  rmSync(box.path('p/.git/objects', tree.slice(0, 2), tree.slice(2)));

  commit({ 'c.md': 'new\n' });
  const { log } = box.build().manifest().hiddenProjects[0];
  expect(log.formerNames).toEqual([['plan.md', git('rev-parse', 'HEAD'), 'private/plan.md']]);
});
