/** Express, and Koa's router and Hono, which are written in the same way. */
import type { Framework, RuleCall } from '../framework.ts';
import { ANY_METHOD, httpMethod, routeFromRegex } from '../route-pattern.ts';
import { newRouter, type Router, UNKNOWN } from '../values.ts';

const VERBS = ['get', 'post', 'put', 'patch', 'delete', 'all', 'use', 'route'];

async function paths(call: RuleCall): Promise<string[]> {
  const given = (await call.texts(0)) ?? [];
  return given.map((path) => (path.startsWith('^') ? routeFromRegex(path) : path));
}

/** `use` takes a prefix or none, and then middleware and routers in any order. */
async function use(router: Router, call: RuleCall): Promise<void> {
  const first = call.positional[0]?.value.kind === 'function' ? undefined : (await call.items(0))?.[0];
  const isUnknownPrefix =
    first?.kind === 'unknown' && call.positional[0].value.kind !== 'call' && call.positional.length === 2;
  const prefixes = first?.kind === 'text' || isUnknownPrefix ? await paths(call) : [''];
  for (const [at, { value }] of call.positional.entries()) {
    const child = value.kind === 'function' ? undefined : await call.value(at);
    for (const prefix of prefixes) await call.mount(router, prefix, child);
  }
}

export const express: Framework = {
  name: 'Express',
  grammars: ['typescript', 'tsx'],
  library: ['express', 'koa', 'hono'].flatMap((name) => [`'${name}'`, `"${name}"`]),
  signs: [
    'express()',
    "express')()",
    'Router(',
    'Hono',
    ...['app', 'outer', 'outes', 'server', 'api'].flatMap((name) => VERBS.map((verb) => `${name}.${verb}(`)),
  ],
  types: { root: /^express\.(Express|Application)$/, group: /^express\.I?Router$/ },
  variables: { root: /^app$/, group: /^router$|Router$/ },
  async onLibraryCall(call) {
    if (/^(express|koa|hono\.Hono)$/.test(call.name)) return newRouter(express.name, true);
    if (!/^(express\.Router|express-promise-router|(@koa\/|koa-)router(\.Router)?)$/.test(call.name)) return undefined;
    return newRouter(express.name, false, await call.text('prefix'));
  },
  async onRouterCall(router, call) {
    const method = call.name === 'all' ? ANY_METHOD : httpMethod(call.name);
    if (call.name === 'route' && call.positional.length === 1)
      return call.group(router, (await paths(call))[0], { isRoute: 'yes' });
    if (call.name === 'basePath') return call.group(router, await call.text(0));
    if (call.name === 'allowedMethods') return UNKNOWN;
    if (call.name === 'prefix') router.prefix = (await call.text(0)) ?? '';
    if (call.name === 'use' || call.name === 'route') await use(router, call);
    if (!method) return router;
    if (router.notes.isRoute) call.addRoute(router, [method], '', await call.handler(-1));
    // With one argument, `get` reads a setting.
    else if (call.positional.length < 2) return UNKNOWN;
    else
      for (const path of await paths(call))
        if (/^[/*{]|^$/.test(path)) call.addRoute(router, [method], path, await call.handler(-1));
    return router;
  },
};
