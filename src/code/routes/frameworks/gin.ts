/** Gin. */
import type { Framework } from '../framework.ts';
import { ANY_METHOD, HTTP_METHODS, httpMethod } from '../route-pattern.ts';
import { newRouter } from '../values.ts';

export const gin: Framework = {
  name: 'Gin',
  grammars: ['go'],
  library: ['gin-gonic/gin'],
  signs: [
    'gin.New(',
    'gin.Default(',
    'gin.Engine',
    'gin.RouterGroup',
    'gin.IRoute',
    '.Group(',
    ...HTTP_METHODS.map((method) => `.${method}(`),
  ],
  types: { root: /gin\.Engine$/, group: /gin\.(RouterGroup|IRouter|IRoutes)$/ },
  async onLibraryCall({ name }) {
    return /gin-gonic\/gin\.(New|Default)$/.test(name) ? newRouter(gin.name, true) : undefined;
  },
  async onRouterCall(router, call) {
    if (call.name === 'Group') return call.group(router, await call.text(0));
    const method = call.name === 'Any' ? ANY_METHOD : httpMethod(call.name);
    if (method) call.addRoute(router, [method], await call.text(0), await call.handler(-1));
    else if (call.name === 'Handle' || call.name === 'Match') {
      call.addRoute(router, (await call.methods(0)) ?? [], await call.text(1), await call.handler(-1));
    }
    return router;
  },
};
