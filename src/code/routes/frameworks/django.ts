/** Django's URL patterns, and the views, view sets and routers of Django REST framework. */
import { declaredMethods, type Expression, lastName } from '../expression.ts';
import { type Framework, type Handler, handlerFor, type Program, RuleCall } from '../framework.ts';
import { ANY_METHOD, HTTP_METHODS, joinRoute, routeFromRegex, UNKNOWN_PART } from '../route-pattern.ts';
import { type ClassValue, flatItems, newRouter, type Router, textIn, UNKNOWN, type Value } from '../values.ts';

/** For each action of a view set: its method, whether it is on one object, and the library classes that have it. */
const ACTIONS = [
  { action: 'list', method: 'GET', isDetail: false, bases: /List(Model|Create|API)|ModelViewSet/ },
  { action: 'create', method: 'POST', isDetail: false, bases: /Create(Model|API)|\.ModelViewSet/ },
  { action: 'retrieve', method: 'GET', isDetail: true, bases: /Retrieve|ModelViewSet/ },
  { action: 'update', method: 'PUT', isDetail: true, bases: /Update(Model|API|Destroy)|\.ModelViewSet/ },
  { action: 'partial_update', method: 'PATCH', isDetail: true, bases: /Update(Model|API|Destroy)|\.ModelViewSet/ },
  { action: 'destroy', method: 'DELETE', isDetail: true, bases: /Destroy|\.ModelViewSet/ },
];
const PAGE_VIEW = /^django\..*(Template|List|Detail|Redirect|Form|Create|Update|Delete)View$/;
const FORM_VIEW = /^django\..*(Form|Create|Update|Delete)View$/;

/** The method of this name, or else the class, which has it from a library. */
async function actionHandler(program: Program, view: ClassValue, name: string): Promise<Handler | undefined> {
  const own = await program.forceMember(view, name);
  return handlerFor(own.kind === 'function' ? own : view);
}

async function allowedMethods(program: Program, view: ClassValue): Promise<string[]> {
  const names = await program.forceMember(view, 'http_method_names');
  return names.kind === 'list' ? flatItems(names).map((name) => textIn(name).toUpperCase()) : HTTP_METHODS;
}

async function addClassView(
  router: Router,
  call: RuleCall,
  view: ClassValue,
  actions: Value | undefined,
): Promise<void> {
  const { program } = call;
  const { libraryBases } = await program.lineage(view);
  const inherits = (pattern: RegExp): boolean => libraryBases.some((base) => pattern.test(base));
  const before = program.routes.length;
  for (const method of await allowedMethods(program, view)) {
    const name = method.toLowerCase();
    const mapped = actions?.kind === 'list' ? actions.items.find(({ key }) => key === name) : undefined;
    const generic = ACTIONS.find((each) => each.method === method && inherits(/APIView$/) && inherits(each.bases));
    const isOwn = (await program.forceMember(view, name)).kind === 'function';
    const isPage = (method === 'GET' && inherits(PAGE_VIEW)) || (method === 'POST' && inherits(FORM_VIEW));
    if (actions ? !mapped : !isOwn && !generic && !isPage) continue;
    const action = mapped ? textIn(mapped.value) : isOwn ? name : (generic?.action ?? name);
    call.addRoute(router, [method], '', await actionHandler(program, view, action));
  }
  if (program.routes.length === before) call.addRoute(router, [ANY_METHOD], '', handlerFor(view));
}

async function functionMethods(program: Program, view: Value | undefined): Promise<string[]> {
  if (view?.kind !== 'function') return [ANY_METHOD];
  for (const code of view.code.annotations) {
    const call = new RuleCall(program, code, view.scope);
    if (/^(api_view|require_http_methods)$/.test(call.name))
      return (await call.methods(0, 'http_method_names')) ?? ['GET'];
    const only = /^require_(GET|POST)$/.exec(call.name)?.[1];
    if (only) return [only];
  }
  return [ANY_METHOD];
}

/** The call of `as_view` in an argument, inside any decorators. */
function asViewCall(expression: Expression | undefined): { of: Expression; actions?: Expression } | undefined {
  if (expression?.kind !== 'call') return undefined;
  const { callee, args } = expression;
  return callee.kind === 'member' && callee.name === 'as_view'
    ? { of: callee.of, actions: args.find(({ key }) => !key || key === 'actions')?.value }
    : asViewCall(args[0]?.value);
}

async function readPattern(call: RuleCall): Promise<Value> {
  const { program, scope } = call;
  const written = (await call.text('route', 0)) ?? '';
  const router = newRouter(django.name, false, call.name.endsWith('.path') ? written : routeFromRegex(written));
  const asView = asViewCall(call.expression('view', 1));
  const view = asView ? await program.forceExpression(asView.of, scope) : await call.value('view', 1);
  if (view?.kind === 'class')
    await addClassView(router, call, view, asView?.actions && (await program.evaluate(asView.actions, scope)));
  else if (view?.kind === 'list' || view?.kind === 'router') await call.mount(router, '', view);
  else call.addRoute(router, await functionMethods(program, view), '', await call.handler('view', 1));
  return router;
}

async function readInclude(call: RuleCall): Promise<Value> {
  const { program } = call;
  let target = (await call.value('arg', 0)) ?? UNKNOWN;
  // A pair holds the patterns and the application's name.
  if (target.kind === 'list' && flatItems(target)[1]?.kind === 'text')
    target = await program.force(target.items[0].value);
  if (target.kind === 'text') target = program.code.resolveImport(target.text, call.scope.file);
  if (target.kind === 'module') target = await program.forceMember(target, 'urlpatterns');
  return target.kind === 'list' || target.kind === 'router' ? target : { kind: 'list', items: [] };
}

async function registerViewSet(router: Router, call: RuleCall): Promise<void> {
  const { program } = call;
  const [prefix, view] = [routeFromRegex((await call.text('prefix', 0)) ?? ''), await call.value('viewset', 1)];
  if (view?.kind !== 'class') return void call.addRoute(router, [ANY_METHOD], UNKNOWN_PART);
  const { classes, libraryBases } = await program.lineage(view);
  const lookups = [
    await program.forceMember(view, 'lookup_url_kwarg'),
    await program.forceMember(view, 'lookup_field'),
  ];
  const key = `{${lookups.flatMap((each) => (each.kind === 'text' ? [each.text] : []))[0] ?? 'pk'}}`;
  const allowed = await allowedMethods(program, view);
  const add = async (methods: string[], isDetail: boolean, tail: string, action: string): Promise<void> => {
    const path = joinRoute(prefix, isDetail ? key : '', tail) + (router.notes.slash ?? '');
    call.addRoute(
      router,
      methods.filter((method) => allowed.includes(method)),
      path,
      await actionHandler(program, view, action),
    );
  };
  for (const { action, method, isDetail, bases } of ACTIONS) {
    const isOwn = (await program.forceMember(view, action)).kind === 'function';
    if (isOwn || libraryBases.some((base) => bases.test(base))) await add([method], isDetail, '', action);
  }
  for (const type of classes) {
    const methods = declaredMethods(type.code);
    for (const { name = '', annotations } of methods) {
      const code = annotations.find((each) => lastName(each) === 'action');
      if (!code) continue;
      const action = new RuleCall(program, code, type.scope);
      const [isDetail, tail] = [
        (await action.text('detail')) === 'True',
        routeFromRegex((await action.text('url_path')) ?? name),
      ];
      await add((await action.methods('methods', 0)) ?? ['GET'], isDetail, tail, name);
      // `@name.mapping.delete` gives the same route another method.
      for (const other of methods) {
        for (const { callee } of other.annotations) {
          const isMapping = callee.kind === 'member' && callee.of.kind === 'member' && lastName(callee.of.of) === name;
          if (isMapping) await add([callee.name.toUpperCase()], isDetail, tail, other.name ?? '');
        }
      }
    }
  }
}

export const django: Framework = {
  name: 'Django',
  grammars: ['python'],
  library: ['from django', 'from rest_framework'],
  signs: ['urlpatterns', 'outer.register(', 'ROOT_URLCONF'],
  async onLibraryCall(call) {
    if (/^django\.(conf\.)?urls\.(conf\.)?(path|re_path|url)$/.test(call.name)) return readPattern(call);
    if (/^django\.(conf\.)?urls\.(conf\.)?include$/.test(call.name)) return readInclude(call);
    if (/^(django|rest_framework)\..*\.(i18n_patterns|format_suffix_patterns)$/.test(call.name)) {
      const group = newRouter(django.name, false);
      for (const at of call.positional.keys()) await call.mount(group, '', await call.value(at));
      return group;
    }
    if (!/^rest_framework\w*\.routers\.\w*Router$/.test(call.name)) return undefined;
    const router = newRouter(django.name, false);
    router.notes.slash = (await call.text('trailing_slash')) === 'False' ? '' : '/';
    const parent = call.name.includes('Nested') ? await call.value('parent_router', 0) : undefined;
    if (parent?.kind !== 'router') return router;
    const lookup = `{${(await call.text('lookup')) ?? 'nested'}_pk}`;
    router.prefix = joinRoute(parent.prefix, routeFromRegex((await call.text('parent_prefix', 1)) ?? ''), lookup);
    return router;
  },
  async onRouterCall(router, call) {
    if (call.name === 'register') await registerViewSet(router, call);
    return router;
  },
  /** The root is the module that the settings name. Without settings, it is any that nothing includes. */
  async finish(program) {
    const roots: Value[] = [];
    for (const { names, file } of program.modules.values()) {
      const name = names.get('ROOT_URLCONF');
      if (name?.kind === 'text') roots.push(program.code.resolveImport(name.text, file));
    }
    const all = [...program.modules.keys()].map((file): Value => ({ kind: 'module', grammar: 'python', file }));
    for (const module of roots.length > 0 ? roots : all) {
      for (const item of flatItems(await program.forceMember(module, 'urlpatterns'))) {
        const router = await program.force(item);
        if (router.kind === 'router') router.isRoot = true;
      }
    }
  },
};
