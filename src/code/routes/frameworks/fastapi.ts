/** FastAPI. */
import type { Framework } from '../framework.ts';
import { httpMethod } from '../route-pattern.ts';
import { newRouter } from '../values.ts';

export const fastApi: Framework = {
  name: 'FastAPI',
  grammars: ['python'],
  library: ['from fastapi', 'import fastapi'],
  signs: [
    'FastAPI(',
    'APIRouter',
    'include_router',
    'api_route(',
    ...['app', 'outer', 'api'].flatMap((name) =>
      ['get', 'post', 'put', 'patch', 'delete'].map((verb) => `${name}.${verb}(`),
    ),
  ],
  types: { root: /^fastapi\.FastAPI$/, group: /^fastapi\.APIRouter$/ },
  variables: { root: /^app$/, group: /(^|_)router$/ },
  async onLibraryCall(call) {
    if (/^fastapi(\.\w+)?\.FastAPI$/.test(call.name)) return newRouter(fastApi.name, true);
    return /^fastapi(\.\w+)?\.APIRouter$/.test(call.name)
      ? newRouter(fastApi.name, false, await call.text('prefix'))
      : undefined;
  },
  async onRouterCall(router, call) {
    const method = call.name === 'websocket' ? 'GET' : httpMethod(call.name);
    if (call.name === 'include_router')
      await call.mount(router, await call.text('prefix'), await call.value('router', 0));
    else if (call.name === 'mount') await call.mount(router, await call.text('path', 0), await call.value('app', 1));
    else if ((method && call.decorated) || /^(add_)?(api_)?route$/.test(call.name)) {
      const methods = method ? [method] : ((await call.methods('methods')) ?? ['GET']);
      call.addRoute(router, methods, await call.text('path', 0), await call.handler('endpoint', 1));
    }
    return router;
  },
};
