/** Go's own `ServeMux`, whose patterns may start with a method, and gorilla/mux, which extends it. */
import type { Framework, RuleCall } from '../framework.ts';
import { ANY_METHOD, joinRoute } from '../route-pattern.ts';
import { newRouter, type Router, type Value } from '../values.ts';

/**
 * A handler that is itself a router sees the whole path, unless `StripPrefix` stands between. Without `hasPattern`, the
 * path is that of the group, as in gorilla's `PathPrefix("/a").Handler(h)`.
 */
export async function addHandler(router: Router, call: RuleCall, hasPattern = true): Promise<Value> {
  const pattern = hasPattern ? ((await call.text(0)) ?? '') : '';
  const [, method = router.notes.methods ?? ANY_METHOD, path] =
    /^(?:([A-Z]+)\s+)?(.*?)(?:\{\$\})?$/s.exec(pattern) ?? [];
  const parent = hasPattern ? router : (router.mounts[0]?.parent ?? router);
  if (!call.name.endsWith('Func') && (await call.mount(parent, '', await call.value(-1)))) return router;
  call.addRoute(router, method.split(' '), path, await call.handler(-1));
  return call.group(router, '', { route: String(call.program.routes.length - 1) });
}

export const netHttp: Framework = {
  name: 'net/http',
  grammars: ['go'],
  signs: ['ServeMux', '.HandleFunc(', 'http.Handle(', 'mux.NewRouter', 'mux.Router'],
  types: { root: /^net\/http\.ServeMux$/, group: /gorilla\/mux\.Router$/ },
  async onLibraryCall(call) {
    if (/^net\/http\.NewServeMux$|gorilla\/mux\.NewRouter$/.test(call.name)) return newRouter(netHttp.name, true);
    if (/^net\/http\.Handle(Func)?$/.test(call.name)) return addHandler(newRouter(netHttp.name, true), call);
    if (call.name !== 'net/http.StripPrefix') return undefined;
    const stripping = newRouter(netHttp.name, true);
    return (await call.mount(stripping, await call.text(0), await call.value(1))) ? stripping : undefined;
  },
  async onRouterCall(router, call) {
    if (/^Handle(Func)?$/.test(call.name)) return addHandler(router, call);
    if (/^Handler(Func)?$/.test(call.name)) return addHandler(router, call, false);
    if (/^Path(Prefix)?$/.test(call.name)) return call.group(router, joinRoute((await call.text(0)) ?? ''));
    if (call.name !== 'Methods') return router;
    const methods: string[] = [];
    for (const at of call.positional.keys()) methods.push(...((await call.methods(at)) ?? []));
    if (!router.notes.route) return call.group(router, '', { methods: methods.join(' ') });
    call.program.routes[Number(router.notes.route)].methods = methods;
    return router;
  },
};
