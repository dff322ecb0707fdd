/** chi, whose groups are functions. */
import type { Framework } from '../framework.ts';
import { ANY_METHOD, httpMethod } from '../route-pattern.ts';
import { newRouter } from '../values.ts';
import { addHandler } from './net-http.ts';

export const chi: Framework = {
  name: 'chi',
  grammars: ['go'],
  library: ['go-chi/chi'],
  signs: [
    'chi.NewRouter',
    'chi.NewMux',
    'chi.Router',
    'chi.Mux',
    '.Mount(',
    '.Get("/',
    '.Post("/',
    '.Put("/',
    '.Patch("/',
    '.Delete("/',
  ],
  types: { group: /go-chi\/chi(\/v\d)?\.(Router|Mux)$/ },
  async onLibraryCall({ name }) {
    return /go-chi\/chi(\/v\d)?\.New(Router|Mux)$/.test(name) ? newRouter(chi.name, true) : undefined;
  },
  async onRouterCall(router, call) {
    const method = httpMethod(call.name);
    if (call.name === 'Route' || call.name === 'Group') {
      const group = call.group(router, call.name === 'Route' ? await call.text(0) : '');
      await call.runWith(await call.value(-1), group);
      return group;
    }
    if (method) call.addRoute(router, [method], await call.text(0), await call.handler(1));
    else if (call.name === 'Mount') await call.mount(router, await call.text(0), await call.value(1));
    else if (/^Handle(Func)?$/.test(call.name)) await addHandler(router, call);
    else if (/^Method(Func)?$/.test(call.name)) {
      call.addRoute(router, (await call.methods(0)) ?? [ANY_METHOD], await call.text(1), await call.handler(2));
    }
    return router;
  },
};
