import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { eventually } from '../freshness/support.ts';
import { clonesIn, namesIn } from '../hosts/support.ts';
import { searchFor, send } from '../http/support.ts';
import { startGitea } from '../support/gitea.ts';
import { freePort, runAsync, start } from '../support/processes.ts';
import { REPOSITORY, Sandbox, sandbox } from '../support/sandbox.ts';

let site;
let gitea;

async function makeOrganisation(username, repositories, visibility = 'public') {
  await gitea.api('POST', '/orgs', { username, visibility });
  for (const { isEmpty, ...repository } of repositories) {
    await gitea.api('POST', `/orgs/${username}/repos`, { default_branch: 'main', ...repository });
    if (!isEmpty) await gitea.push(site.path('seed'), `${username}/${repository.name}`);
  }
}

const hostOf = (owner, more) => ({ kind: 'gitea', url: gitea.url, owner, tokenEnv: 'GIT_TOKEN', ...more });

beforeAll(async () => {
  site = new Sandbox().write({ 'seed/a.md': 'walrus\n' }).commit('seed');
  chmodSync(site.dir, 0o711);
  gitea = await startGitea(site.path('gitea'));
});

afterAll(async () => {
  await gitea?.close();
  await site.dispose();
});

test("a build follows what happens to Gitea's repositories", async () => {
  const names = ['pay', 'web', 'old', 'hr-pay'].map((name) => ({ name }));
  await makeOrganisation('shop', [...names, { name: 'vault', private: true }, { name: 'new', isEmpty: true }]);
  await makeOrganisation('staff', [{ name: 'notes' }], 'limited');
  await gitea.api('POST', '/repos/shop/pay/forks', { organization: 'staff' });
  await gitea.api('PATCH', '/repos/shop/old', { archived: true });
  const box = sandbox();
  Object.assign(box.env, { no_proxy: '127.0.0.1', GIT_TOKEN: gitea.token });
  const build = async (more, status = 0) => {
    const hosts = [hostOf('shop', { exclude: ['hr-*'], ...more }), hostOf('staff', { prefix: 'staff.', ...more })];
    const result = await runAsync(box.config(undefined, { hosts }), 'build');
    expect(result.status, result.stderr).toBe(status);
    expect(clonesIn(box)).toHaveLength(namesIn(box).length);
    return namesIn(box);
  };
  expect(await build()).toEqual(['pay', 'web']);
  expect(await build({ private: true })).toEqual(['pay', 'staff.notes', 'vault', 'web']);
  box.env.GIT_TOKEN = 'f'.repeat(40);
  expect(await build({}, 1)).toEqual(['pay', 'web']);

  box.env.GIT_TOKEN = gitea.token;
  await gitea.api('PATCH', '/repos/shop/pay', { private: true });
  await gitea.api('PATCH', '/repos/shop/web', { name: 'site' });
  await gitea.push(site.path('seed'), 'shop/new');
  expect(await build()).toEqual(['new', 'site']);
  await gitea.api('DELETE', '/repos/shop/new');
  expect(await build({ tokenEnv: undefined })).toEqual(['site']);
});

test("the compose file is valid, and its commands serve a push from the Containerfile's files", async () => {
  await makeOrganisation('team', [{ name: 'pay', private: true }]);
  const config = { hosts: [hostOf('team', { private: true })], defaults: { history: 'all' } };
  const box = sandbox({ 'config/team.json': JSON.stringify(config) });
  const token = 'a'.repeat(64);
  const { services } = JSON.parse(
    execFileSync(join(REPOSITORY, '.cache/compose/bin/docker-compose'), ['config', '--format', 'json'], {
      cwd: REPOSITORY,
      env: { ...box.env, GIT_TOKEN: gitea.token, PROJECT_INDEX_TOKEN: token, BUILD_EVERY: '1s' },
    }),
  );
  expect(JSON.stringify(services.server)).not.toContain(gitea.token);

  // The sandbox stands for the container's root, and a free port of loopback for its network.
  const address = `127.0.0.1:${await freePort()}`;
  const moved = (word) => word.replace(/^\//, `${box.dir}/`).replace(/(0\.0\.0\.0|127\.0\.0\.1):8080/, address);
  const image = readFileSync(join(REPOSITORY, 'Containerfile'), 'utf8');
  for (const [, from, to] of image.matchAll(/^COPY --from=bundle \/source\/(\S+) (\S+)$/gm)) {
    cpSync(join(REPOSITORY, from), moved(to), { recursive: true });
  }
  const cli = moved(JSON.parse(/^ENTRYPOINT (.*)/m.exec(image)[1])[1]);
  const XDG_CACHE_HOME = moved(/^ENV XDG_CACHE_HOME=(.*)/m.exec(image)[1]);
  const [builder, server] = [services.builder, services.server].map(({ command, environment }) =>
    start(box, command.map(moved), { cli, env: { PATH: process.env.PATH, XDG_CACHE_HOME, ...environment } }),
  );
  await eventually(() => server.output.stderr).toContain('Serving');

  const search = async (query) => (await send(`http://${address}/mcp`, searchFor(query, { token }))).body;
  await eventually(() => search('walrus')).toContain('pay/a.md');
  const [, , ...check] = services.server.healthcheck.test;
  execFileSync(process.execPath, check.map(moved));
  site.write({ 'seed/b.md': 'narwhal\n' }).commit('seed');
  await gitea.push(site.path('seed'), 'team/pay');
  await eventually(() => search('narwhal')).toContain('pay/b.md');
  for (const { child, exited } of [builder, server]) expect(child.kill('SIGTERM') && (await exited)).toEqual([0, null]);
});
