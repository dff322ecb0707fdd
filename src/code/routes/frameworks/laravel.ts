/** Laravel: groups, route files that a provider or `withRouting` loads, and resources. */
import { posix } from 'node:path';
import { type Framework, type Handler, RuleCall } from '../framework.ts';
import { closest } from '../project-code.ts';
import { ANY_METHOD, httpMethod, joinRoute } from '../route-pattern.ts';
import { flatItems, itemNamed, newRouter, type Router, textIn, textValue, type Value } from '../values.ts';
import { singular } from './inflection.ts';

const ACTIONS = [
  { action: 'index', methods: ['GET'], isMember: false, tail: '' },
  { action: 'create', methods: ['GET'], isMember: false, tail: 'create' },
  { action: 'store', methods: ['POST'], isMember: false, tail: '' },
  { action: 'show', methods: ['GET'], isMember: true, tail: '' },
  { action: 'edit', methods: ['GET'], isMember: true, tail: 'edit' },
  { action: 'update', methods: ['PUT', 'PATCH'], isMember: true, tail: '' },
  { action: 'destroy', methods: ['DELETE'], isMember: true, tail: '' },
];

const method = (owner: string, name: string): Handler => ({ name, owner: owner.replace(/.*\\/, ''), isMethod: true });

function readAction(router: Router, given: Value | undefined): Handler | undefined {
  const action = itemNamed(given, 'uses') ?? given;
  const [first, second] = flatItems(action).flatMap((part) => (part.kind === 'text' ? part.text.split('@') : []));
  if (!first || second) return first ? method(first, second) : undefined;
  return router.notes.controller && /^[a-z]/.test(first)
    ? method(router.notes.controller, first)
    : method(first, '__invoke');
}

/** Runs a closure or a route file inside a group. A path from `base_path` is relative to the application. */
async function runGroup(call: RuleCall, body: Value, group: Router): Promise<void> {
  if (body.kind !== 'text') return call.runWith(body, group);
  const wanted = posix.normalize(`/${body.text}`);
  const alike = call.program.code.files.paths.filter((path) => `/${path}`.endsWith(wanted));
  const path = closest(alike, call.scope.file.path);
  if (path) await call.program.include(path, { ...call.scope.frame, ambient: group });
}

async function addResource(router: Router, call: RuleCall, name: string, controller: string): Promise<Router> {
  const [, folder = '', dotted] = /^(.*\/)?(.*)$/s.exec(name.replace(/\/$/, '')) ?? [];
  const steps = dotted.split('.');
  const key = (step: string): string => `{${singular(step).replaceAll('-', '_')}}`;
  const last = steps[steps.length - 1];
  const parents = steps.slice(0, -1).flatMap((step) => [step, key(step)]);
  const [only, except] = [await call.texts('only'), await call.texts('except')];
  const isSingleton = /singleton/i.test(call.name);
  const resource = call.group(router, folder, { parents: joinRoute(...parents) });
  for (const { action, methods, isMember, tail } of ACTIONS) {
    if ((call.name.startsWith('api') && tail) || except?.includes(action) || only?.includes(action) === false) continue;
    if (isSingleton && (!isMember || action === 'destroy')) continue;
    const path = joinRoute(...parents, last, isMember && !isSingleton ? key(last) : '', tail);
    call.addRoute(resource, methods, path, method(controller, action));
  }
  return resource;
}

/** `only`, `except` and `shallow` change the routes that a resource has just declared. */
async function narrowResource(resource: Router, call: RuleCall): Promise<void> {
  const names: string[] = [];
  for (const at of call.positional.keys()) names.push(...((await call.texts(at)) ?? []));
  for (const route of call.program.routes.filter(({ router }) => router === resource)) {
    const action = route.handler?.name ?? '';
    const isMember = ACTIONS.some((each) => each.action === action && each.isMember);
    if (call.name === 'shallow') route.path = isMember ? route.path.slice(resource.notes.parents?.length) : route.path;
    else if (names.includes(action) !== (call.name === 'only')) route.methods = [];
  }
}

async function readCall(router: Router, call: RuleCall): Promise<Value> {
  const { name } = call;
  const verb = name === 'any' ? ANY_METHOD : httpMethod(name);
  if (verb) call.addRoute(router, [verb], await call.text('uri', 0), readAction(router, await call.value('action', 1)));
  else if (name === 'match')
    call.addRoute(router, (await call.methods(0)) ?? [], await call.text(1), readAction(router, await call.value(2)));
  else if (/^(view|inertia|redirect|permanentRedirect)$/.test(name))
    call.addRoute(router, [/edirect/.test(name) ? ANY_METHOD : 'GET'], await call.text(0));
  else if (name === 'prefix') return call.group(router, await call.text(0));
  else if (name === 'controller') return call.group(router, '', { controller: await call.text(0) });
  else if (/^(only|except|shallow)$/.test(name)) await narrowResource(router, call);
  else if (/^(api)?(resource|singleton)$/i.test(name))
    return addResource(router, call, (await call.text('name', 0)) ?? '', (await call.text('controller', 1)) ?? '');
  else if (/^(api)?resources$/i.test(name)) {
    const all = await call.value(0);
    for (const { key = '', value } of all?.kind === 'list' ? all.items : [])
      await addResource(router, call, key, textIn(value));
  } else if (name === 'group') {
    const group = call.group(router, await call.text('prefix'), {
      controller: (await call.text('controller')) ?? router.notes.controller,
    });
    for (const body of (await call.items(-1)) ?? []) await runGroup(call, body, group);
  }
  return router;
}

export const laravel: Framework = {
  name: 'Laravel',
  grammars: ['php'],
  library: ['Illuminate\\', 'laravel/', 'Route::get(', 'Route::post(', 'Route::resource('],
  signs: ['Route::', '$router->', 'withRouting', 'loadRoutesFrom'],
  // Only its loader knows the prefix of a route file other than `web.php`.
  fileRouter: (path) => newRouter(laravel.name, !/(^|\/)routes\/(?!web\.php)/i.test(path)),
  async onLibraryCall(call) {
    const { ambient = newRouter(laravel.name, true) } = call.scope.frame;
    if (/^(Route|\$router)\.\w+$/.test(call.name))
      return readCall(ambient, new RuleCall(call.program, call.code, call.scope));
    if (call.name === 'base_path') return textValue((await call.text(0)) ?? '');
    if (/(^require|\.loadRoutesFrom)$/.test(call.name)) {
      const file = await call.value(0);
      if (file?.kind === 'text' && /route/i.test(file.text)) await runGroup(call, file, ambient);
    } else if (call.name.endsWith('.withRouting')) {
      for (const key of ['web', 'api', 'then', 'using']) {
        const prefix = key === 'api' ? ((await call.text('apiPrefix')) ?? 'api') : '';
        for (const body of (await call.items(key)) ?? []) await runGroup(call, body, call.group(ambient, prefix));
      }
    }
    return undefined;
  },
  onRouterCall: readCall,
};
