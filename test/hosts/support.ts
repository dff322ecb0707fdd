import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished } from 'vitest';
import { serveGit } from '../support/git-http.ts';
import { runAsync } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';

export const TOKEN = 'tok-0123456789abcdef';
const PAGE_SIZE = 3;

export const withSeedRepository = () =>
  sandbox({ 'seed/a.md': 'walrus\n', 'seed/hr/pay.md': 'salary\n' }).commit('seed');

export async function build(box, status = 0, ...args) {
  const result = await runAsync(box, 'build', ...args);
  expect(result.status, result.stderr).toBe(status);
  const output = result.stdout + result.stderr;
  expect(output).not.toContain(TOKEN);
  return output;
}

export async function listen(handle) {
  const server = createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** The paths, fields and git user names of each host's API documentation. */
const KINDS = {
  github: {
    path: '/api/v3/orgs/shop/repos',
    gitUser: 'x-access-token',
    shows: () => true,
    item: ({ id, path, cloneUrl, visibility, fork = false, archived = false }) => ({
      id,
      name: path,
      full_name: `shop/${path}`,
      clone_url: cloneUrl,
      default_branch: 'main',
      private: visibility !== 'public',
      visibility,
      fork,
      archived,
    }),
  },
  gitlab: {
    path: '/api/v4/groups/shop/projects',
    gitUser: 'oauth2',
    shows: ({ path, group }, query) =>
      group ? query.get('with_shared') !== 'false' : !path.includes('/') || query.get('include_subgroups') === 'true',
    item: ({ id, path, group = 'shop', cloneUrl, visibility, fork, archived = false, fields }) => ({
      id,
      path: path.split('/').at(-1),
      path_with_namespace: `${group}/${path}`,
      http_url_to_repo: cloneUrl,
      default_branch: 'main',
      visibility,
      archived,
      ...(fork && { forked_from_project: { id: 999 } }),
      ...fields,
    }),
  },
};

/**
 * GitHub Enterprise or GitLab, with the organisation `shop`. Each of `repositories` has a `path`, and serves the
 * sandbox's `folder` (default: `seed`). `intercept` may answer a request itself, and then returns something.
 */
export async function fakeHost(box, kind, repositories) {
  const { path: listPath, gitUser, shows, item } = KINDS[kind];
  const host = { repositories, requests: [], intercept: () => false };
  for (const [at, repository] of repositories.entries()) repository.id = at + 1;
  host.url = await listen((request, response) => {
    host.requests.push(request.url);
    if (host.intercept(request, response)) return;
    const url = new URL(request.url, host.url);
    const isList = url.pathname === listPath;
    const expected = isList ? `Bearer ${TOKEN}` : `Basic ${btoa(`${gitUser}:${TOKEN}`)}`;
    if (request.headers.authorization !== expected) return response.writeHead(401).end();
    if (isList) {
      const page = Number(url.searchParams.get('page') ?? 1);
      const all = host.repositories.filter((repository) => shows(repository, url.searchParams));
      url.searchParams.set('page', page + 1);
      if (page * PAGE_SIZE < all.length)
        response.setHeader('link', `<${host.url}/>; rel="first", <${url}>; rel="next"`);
      const items = all
        .slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)
        .map((each) => item({ visibility: 'public', cloneUrl: `${host.url}/shop/${each.path}.git`, ...each }));
      return response.end(JSON.stringify(items));
    }
    const [, path, rest] = /^\/shop\/(.*)\.git(\/.*)/.exec(url.pathname) ?? [];
    const repository = host.repositories.find((each) => each.path === path);
    if (!repository) return response.writeHead(404).end();
    serveGit(box, request, response, `/${repository.folder ?? 'seed'}/.git${rest}`);
  });
  Object.assign(box.env, { no_proxy: '127.0.0.1', GIT_TOKEN: TOKEN });
  host.settings = { kind, url: host.url, owner: 'shop', tokenEnv: 'GIT_TOKEN' };
  return host;
}

export const namesIn = (box) => box.manifest().projects.map(({ name }) => name);

export const clonesIn = (box) =>
  existsSync(box.path('home'))
    ? readdirSync(box.path('home'), { recursive: true }).filter((path) => /[0-9a-f]{32}\.git$/.test(path))
    : [];
