import { expect, test } from 'vitest';
import { advisedIn, home } from './home.ts';

test('search, read and status use the index that setup made, unless another is at hand', () => {
  const box = home({ 'work/team.json': '{ "projects": { "shop": { "root": "../shop" } } }' });
  // With no codex on the PATH, setup stops once the index is built.
  const setup = (...args) => box.run('setup', 'codex', ...args);
  const projectOf = (...args) => /^\w+/.exec(box.ok('search', '.', '--mode', 'regex', ...args))[0];
  expect(box.run('search', 'a').stderr).toContain('There is no index yet');

  setup('--config', 'work/team.json', '--name', 'team');
  for (const args of [['search', 'refunds', '--json'], ['read', 'shop/README.md'], ['status']]) {
    expect(box.run(...args)).toEqual({
      status: 0,
      stdout: expect.stringMatching(/^(\{.*)?shop/),
      stderr: expect.stringMatching(/^Using the index that setup made as "team" \(.*\)\.\n$/),
    });
  }

  setup('billing', '--name', 'finance');
  expect(box.run('status')).toMatchObject({ status: 1, stderr: expect.stringContaining('one of: finance, team') });
  expect(box.run('status', '--name', 'none')).toMatchObject({ status: 1, stderr: expect.stringContaining('"none"') });
  expect(box.run('status', '--name', 'team', '--index', 'a.json').status).toBe(2);

  setup('work');
  expect(box.run('read').stderr).toContain('--name chooses another: finance, team');
  expect([projectOf(), projectOf('--name', 'finance')]).toEqual(['work', 'billing']);

  box.write({ 'work/new.md': 'new' });
  expect(box.ok(...advisedIn(box.ok('status')))).toMatch(/read 1 new or changed file\.\n$/);

  expect(box.build('shop').run('status').stderr).toBe('');
  expect([projectOf(), projectOf('--name', 'finance')]).toEqual(['shop', 'billing']);
});

test("status compares the index with the user's own config, and advises a build that obeys it", () => {
  const config = (rules) => ({ 'team.json': JSON.stringify({ projects: { billing: { root: 'billing', ...rules } } }) });
  const box = home(config({}));
  box.run('setup', 'codex', '--config', 'team.json');
  const status = box.write(config({ exclude: ['hr'] })).ok('status');
  expect(status).toContain('1 removed: hr/pay.md');
  box.ok(...advisedIn(status));
  expect(box.run('read', 'billing/hr/pay.md').status).toBe(1);
});
