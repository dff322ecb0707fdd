/** Flask with its blueprints and class-based views, and the resources of Flask-RESTful and Flask-RESTX. */
import { type Framework, handlerFor, type RuleCall } from '../framework.ts';
import { HTTP_METHODS, httpMethod } from '../route-pattern.ts';
import { newRouter, type Router, type Value } from '../values.ts';

/** A class answers the HTTP methods that it has methods for. Returns whether the view is such a class. */
async function addClassRoutes(router: Router, call: RuleCall, path: string | undefined, view: Value | undefined) {
  if (view?.kind !== 'class') return false;
  const allowed = (await call.methods('methods')) ?? HTTP_METHODS;
  for (const method of allowed) {
    const found = await call.program.forceMember(view, method.toLowerCase());
    if (found.kind === 'function') call.addRoute(router, [method], path, handlerFor(found));
  }
  return true;
}

/** The class in `View.as_view(…)`, or the function that a rule names. */
async function viewOf(call: RuleCall): Promise<Value | undefined> {
  const given = call.expression('view_func', 2);
  const callee = given?.kind === 'call' ? given.callee : undefined;
  const expression = callee?.kind === 'member' && callee.name === 'as_view' ? callee.of : given;
  return expression && call.program.forceExpression(expression, call.scope);
}

export const flask: Framework = {
  name: 'Flask',
  grammars: ['python'],
  library: ['from flask', 'import flask'],
  signs: [
    'Flask(',
    'Blueprint(',
    '.route(',
    'register_blueprint',
    'add_url_rule',
    'add_resource',
    'add_namespace',
    ...['app', 'bp', 'print'].flatMap((name) =>
      ['get', 'post', 'put', 'patch', 'delete'].map((verb) => `${name}.${verb}(`),
    ),
  ],
  types: { root: /^flask\.Flask$/, group: /^flask\.Blueprint$/ },
  variables: { root: /^app$/, group: /(^|_)(bp|blueprint)$/ },
  async onLibraryCall(call) {
    const kind = /^flask\w*(?:\.\w+)?\.(Flask|Blueprint|Api|Namespace)$/.exec(call.name)?.[1];
    if (kind === 'Blueprint') return newRouter(flask.name, false, await call.text('url_prefix'));
    if (kind === 'Namespace') return newRouter(flask.name, false, await call.text('path', 'name', 0));
    if (kind !== 'Api') return kind ? newRouter(flask.name, true) : undefined;
    const [api, parent] = [newRouter(flask.name, true, await call.text('prefix')), await call.value('app', 0)];
    if (parent?.kind === 'router') await call.mount(parent, '', api);
    return api;
  },
  async onRouterCall(router, call) {
    const method = httpMethod(call.name);
    if (call.name === 'namespace') return call.group(router, await call.text('path', 0));
    if (/^(register_blueprint|add_namespace)$/.test(call.name)) {
      const prefix = await call.text('url_prefix', 'path');
      await call.mount(router, prefix, await call.value(0), prefix !== undefined);
    } else if (call.name === 'add_resource') {
      for (let at = 1; at < call.positional.length; at++)
        await addClassRoutes(router, call, await call.text(at), await call.value(0));
    } else if (call.name === 'add_url_rule' || (call.decorated && (method || call.name === 'route'))) {
      const [path, view] = [await call.text('rule', 0), call.decorated ?? (await viewOf(call))];
      if (!view || (await addClassRoutes(router, call, path, view))) return router;
      const methods = method ? [method] : ((await call.methods('methods')) ?? ['GET']);
      call.addRoute(router, methods, path, await call.handler('view_func', 2));
    }
    return router;
  },
};
