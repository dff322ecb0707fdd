import { readdirSync, readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { build, clonesIn, fakeHost, namesIn, TOKEN, withSeedRepository } from './support.ts';

test('GitHub: what is admitted, what leaves with its clone, and what is only asked', async () => {
  const box = withSeedRepository();
  box.git('.', 'init', '-q', 'blank');
  const host = await fakeHost(box, 'github', [
    { path: 'pay' },
    { path: 'web' },
    { path: 'hr-tools' },
    { path: 'copy', fork: true },
    { path: 'old', archived: true },
    { path: 'inner', visibility: 'internal' },
    { path: 'new', folder: 'blank' },
  ]);
  const defaults = { history: 'all', versions: ['v*'], exclude: ['*.dump'] };
  const configure = (more) =>
    box.config({ pay: { exclude: ['hr'] } }, { hosts: [{ ...host.settings, exclude: ['hr-*'], ...more }], defaults });
  configure();
  expect(await build(box, 0, '--dry-run')).toContain('makes no connection');
  expect(host.requests).toEqual([]);

  box.write({ 'home/.gitconfig': `[trace2]\nnormalTarget = ${box.path('trace')}\nconfigParams = http.*\n` });
  const first = await build(box);
  expect(first).toContain('left out: 1 excluded, 1 fork, 1 archived, 1 private');
  expect(first.match(/warning: .*/g)).toEqual(['warning: defaults: exclude "*.dump" matches nothing']);
  expect(box.served()).toEqual(['pay/a.md', 'web/a.md', 'web/hr/pay.md']);
  expect(box.ok('read', 'web@HEAD/a.md')).toContain('walrus');
  for (const path of readdirSync(box.dir, { recursive: true }).filter((path) => statSync(box.path(path)).isFile())) {
    const text = readFileSync(box.path(path), 'latin1');
    expect(text.includes(TOKEN) || text.includes(btoa(`x-access-token:${TOKEN}`)), path).toBe(false);
  }

  host.requests.length = 0;
  host.repositories[1].visibility = 'private';
  expect(await build(box)).toMatch(/web: removed from the index.*read 0 new/s);
  expect([namesIn(box), clonesIn(box).length]).toEqual([['pay'], 1]);
  expect(host.requests.filter((url) => url.includes('pay.git'))).toHaveLength(1);

  host.repositories[0].path = 'payments';
  configure({ include: ['pay*', 'copy', 'old', 'inner'], forks: true, archived: true, private: true });
  expect(await build(box)).toContain('pay is now payments, and keeps its settings');
  expect([namesIn(box), clonesIn(box).length]).toEqual([['copy', 'inner', 'old', 'payments'], 4]);
  expect(box.served()).not.toContain('payments/hr/pay.md');

  host.repositories.length = 0;
  expect(await build(box, 1)).toContain('projects.pay: has no root, and is the name of none');
  expect([namesIn(box), clonesIn(box)]).toEqual([[], []]);
  expect(box.run('read').stderr).toContain('The index has no project');
  expect(JSON.parse(box.ok('status', '--json')).projects).toEqual([]);
});

test('GitLab: subgroups, names and clashes', async () => {
  const box = withSeedRepository();
  const host = await fakeHost(box, 'gitlab', [
    { path: 'a/api' },
    { path: 'b/api' },
    { path: 'hr/payroll' },
    { path: 'shared', group: 'other' },
    { path: 'inner', visibility: 'internal' },
    { path: 'members', fields: { repository_access_level: 'private' } },
    { path: 'binned', fields: { marked_for_deletion_on: '2026-01-01' } },
    { path: 'copy', fork: true },
  ]);
  const hosts = [{ ...host.settings, prefix: 'gl.', exclude: ['hr'] }];
  box.config(undefined, { hosts });
  await build(box);
  expect(namesIn(box)).toEqual(['gl.a.api', 'gl.b.api']);

  host.repositories.push({ id: 0, path: 'a.api' });
  box.config({ 'gl.b.api': { root: 'seed' }, local: { root: 'seed' } }, { hosts });
  const output = await build(box, 1);
  expect(output).toMatch(/hosts\.0: \S+shop\/a\.api is left out, since the name "gl.a.api" belongs to \S+shop\/a\/api/);
  expect(output).toMatch(/seed is left out, since the name "gl.b.api" belongs to/);
  const { projects } = JSON.parse(box.ok('status', '--json'));
  expect(projects.map(({ name, host, state, files }) => [name, host?.path, state, files])).toEqual([
    ['gl.a.api', 'a/api', 'not compared', 2],
    ['gl.b.api', 'b/api', 'not compared', 2],
    ['local', undefined, 'up to date', 2],
  ]);
});

test("defaults are every project's settings, and exclude and mask add", () => {
  const files = { 'a.md': 'one two\n', 'b.txt': 'x\n', 'hr/c.md': 'x\n', 'tmp/d.md': 'x\n' };
  const box = sandbox(Object.fromEntries(Object.entries(files).map(([path, text]) => [`app/${path}`, text])));
  const own = { root: 'app', include: [], exclude: ['tmp'], mask: ['two'] };
  box.config({ own, plain: { root: 'app' } }, { defaults: { include: ['**/*.md'], exclude: ['hr'], mask: ['one'] } });
  expect(box.build().served()).toEqual(['own/a.md', 'own/b.txt', 'plain/a.md', 'plain/tmp/d.md']);
  expect(box.ok('read', 'own/a.md')).not.toMatch(/\b(one|two)\b/);
  const status = (path) => JSON.parse(box.ok('status', '--json', path));
  expect(status('plain/a.md')).toMatchObject({ served: true, masked: [{ path: 'plain/a.md', line: 1 }] });
  expect(status('own/hr/c.md')).toMatchObject({ served: false, reason: 'excluded' });
});

test.each([
  [{ kind: 'svn' }, 'hosts.0.kind'],
  [{ url: `https://me:${TOKEN}@git.example.com` }, 'hosts.0.url: the URL has a user name'],
  [{ url: 'https://git.example.com/api/v1' }, 'hosts.0.url: the URL is that of the API'],
  [{ owner: 'shop/team' }, 'hosts.0.owner: has a /'],
  [{ tokenEnv: TOKEN }, 'hosts.0.tokenEnv: must name'],
  [{ token: TOKEN }, 'hosts.0.token: no such setting. The settings here are kind'],
  [{ prefix: 'a/' }, 'hosts.0.prefix'],
])('the setting %j is refused by name', (wrong, message) => {
  const hosts = [{ kind: 'gitea', url: 'https://git.example.com', owner: 'shop', ...wrong }];
  const { status, stderr } = sandbox().config(undefined, { hosts }).run('build', '--dry-run');
  expect([status, stderr.includes(TOKEN), stderr]).toEqual([1, false, expect.stringContaining(message)]);
});
