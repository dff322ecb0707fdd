/** Rails: namespaces, scopes, resources with their nesting, concerns, and route files that `draw` loads. */
import { pascalCase } from '../../naming.ts';
import type { Framework, Handler, RuleCall } from '../framework.ts';
import { ANY_METHOD, httpMethod, joinRoute } from '../route-pattern.ts';
import { itemNamed, newRouter, type Router, textIn, textValue, UNKNOWN, type Value } from '../values.ts';
import { plural, singular } from './inflection.ts';

const ACTIONS = [
  { action: 'index', methods: ['GET'], on: 'collection', tail: '' },
  { action: 'create', methods: ['POST'], on: 'collection', tail: '' },
  { action: 'new', methods: ['GET'], on: 'collection', tail: 'new' },
  { action: 'edit', methods: ['GET'], on: 'member', tail: 'edit' },
  { action: 'show', methods: ['GET'], on: 'member', tail: '' },
  { action: 'update', methods: ['PATCH', 'PUT'], on: 'member', tail: '' },
  { action: 'destroy', methods: ['DELETE'], on: 'member', tail: '' },
];
const ROUTE_FILE = /(^|\/)config\/routes(\.rb$|\/)/;

/**
 * A group's notes hold whole paths, since `member` and `shallow` step out of the enclosing one: `path` for what is
 * declared here, `outer` without the resources around it, and `member` and `collection` of the nearest resource.
 */
type Notes = Router['notes'];

const withNotes = (router: Router, notes: Notes): Router => ({ ...router, notes: { ...router.notes, ...notes } });
const modulePath = (module = '', name = ''): string => (name.startsWith('/') ? name : joinRoute(module, name)).slice(1);

/** The slash before an optional segment is optional too, as `rails routes` prints it. */
const withOptionalSlashes = (path: string): string => path.replace(/\/\(\/?/g, '(/').replace(/^\(\//, '/(');

function handler({ module }: Notes, controller: string | undefined, action: string): Handler | undefined {
  if (!controller) return undefined;
  const owner = `${modulePath(module, controller)
    .split('/')
    .map((step) => pascalCase(step))
    .join('::')}Controller`;
  return { name: action.replaceAll('-', '_'), owner, isMethod: true };
}

async function runBlock(call: RuleCall, group: Router): Promise<void> {
  await call.runWith(await call.value('&'), group, []);
}

async function runConcerns(call: RuleCall, names: string[] | undefined, group: Router): Promise<void> {
  for (const concern of call.program.calls) {
    if (names?.includes((await concern.text(0)) ?? '')) await call.runWith(await concern.value('&'), group, []);
  }
}

async function addResource(router: Router, call: RuleCall, name: string): Promise<void> {
  const { notes } = router;
  const isPlural = call.name === 'resources';
  const segment = (await call.text('path')) ?? name;
  const shallow = (await call.text('shallow')) ?? notes.shallow;
  const collection = joinRoute(notes.path ?? '', segment);
  const base = shallow === 'true' && isPlural ? joinRoute(notes.outer ?? '', segment) : collection;
  const key = (await call.text('param')) ?? 'id';
  const paths: Notes = { collection, member: isPlural ? joinRoute(base, `:${key}`) : collection };
  const module = modulePath(notes.module, await call.text('module'));
  const controller = (await call.text('controller')) ?? (isPlural ? name : plural(name));
  const path = isPlural ? joinRoute(base, `:${singular(name)}_${key}`) : collection;
  const inner = withNotes(router, { ...paths, path, module, controller, shallow });
  await runBlock(call, inner);
  await runConcerns(call, await call.texts('concerns'), inner);
  const [only, except] = [await call.texts('only'), await call.texts('except')];
  const pathNames = await call.value('path_names');
  for (const { action, methods, on, tail } of ACTIONS) {
    if (only?.includes(action) === false || except?.includes(action) || (action === 'index' && !isPlural)) continue;
    if (!only && tail && notes.isApiOnly) continue;
    call.addRoute(
      router,
      methods,
      joinRoute(paths[on] ?? '', textIn(itemNamed(pathNames, tail) ?? textValue(tail))),
      handler(inner.notes, controller, action),
    );
  }
}

async function addMatch(router: Router, call: RuleCall, methods: string[]): Promise<void> {
  const { notes } = router;
  const isRoot = call.name === 'root';
  const written = isRoot ? '' : ((await call.text(0)) ?? '');
  const target = await call.value('to', '=>', ...(isRoot ? [0] : []));
  const steps = target
    ? textIn(target).split('#')
    : /^\/?([\w/]+)\/(\w+)$/.exec(notes.controller ? '' : written)?.slice(1);
  const action = steps?.at(-1) ?? (await call.text('action')) ?? written.replace(/^\//, '');
  const controller = steps?.at(-2) || ((await call.text('controller')) ?? notes.controller);
  const base = notes[(await call.text('on')) ?? 'path'] ?? '';
  const isAction = !target || target.kind === 'text';
  call.addRoute(
    router,
    methods,
    withOptionalSlashes(joinRoute(base, (await call.text('path')) ?? written)),
    isAction ? handler(notes, controller, action) : undefined,
  );
}

async function readScope(router: Router, call: RuleCall): Promise<void> {
  const { notes } = router;
  const name = await call.text(0);
  const path = (await call.text('path')) ?? name ?? '';
  const module = (await call.text('module')) ?? (call.name === 'namespace' ? name : undefined);
  const scoped = withNotes(router, {
    path: joinRoute(notes.path ?? '', path),
    outer: joinRoute(notes.outer ?? '', path),
    module: modulePath(notes.module, module),
    controller: (await call.text('controller')) ?? notes.controller,
    shallow: (await call.text('shallow')) ?? notes.shallow,
  });
  await runBlock(call, scoped);
}

async function readCall(router: Router, call: RuleCall): Promise<void> {
  const { name, program, scope } = call;
  const verb = name === 'root' ? 'GET' : httpMethod(name);
  const [application] = scope.file.path.split(/config\/routes(?:\.rb|\/)/);
  if (verb || name === 'match')
    await addMatch(router, call, verb ? [verb] : ((await call.methods('via')) ?? [ANY_METHOD]));
  else if (name === 'resources' || name === 'resource') {
    for (const at of call.positional.keys()) await addResource(router, call, (await call.text(at)) ?? '');
  } else if (name === 'namespace' || name === 'scope') await readScope(router, call);
  else if (name === 'member' || name === 'collection')
    await runBlock(call, withNotes(router, { path: router.notes[name] }));
  else if (name === 'controller') await runBlock(call, withNotes(router, { controller: await call.text(0) }));
  else if (name === 'shallow') await runBlock(call, withNotes(router, { shallow: 'true' }));
  else if (name === 'concerns') {
    for (const at of call.positional.keys()) await runConcerns(call, await call.texts(at), router);
  } else if (name === 'draw')
    await program.include(`${application}config/routes/${await call.text(0)}.rb`, scope.frame);
  else if (name.endsWith('.draw')) {
    const settings = `${application}config/application.rb`;
    const isApiOnly =
      program.code.has(settings) && /^\s*config\.api_only\s*=\s*true/m.test(program.code.files.read(settings));
    await runBlock(call, withNotes(router, { isApiOnly: isApiOnly ? 'true' : undefined }));
  } else if (name !== 'concern') await runBlock(call, router);
}

export const rails: Framework = {
  name: 'Rails',
  grammars: ['ruby'],
  signs: ['routes.draw'],
  keptCalls: /^concern$/,
  fileRouter: (path) => (ROUTE_FILE.test(path) ? newRouter(rails.name, true) : undefined),
  async onLibraryCall(call): Promise<Value | undefined> {
    const { ambient } = call.scope.frame;
    if (!ambient || !/^\w+$|\.draw$/.test(call.name)) return undefined;
    // An engine's routes are served wherever an application mounts it.
    await readCall(/Engine\.routes/.test(call.name) ? newRouter(rails.name, false) : ambient, call);
    return UNKNOWN;
  },
};
