/** Echo, in which the handler comes before its middleware. */
import type { Framework } from '../framework.ts';
import { ANY_METHOD, HTTP_METHODS, httpMethod } from '../route-pattern.ts';
import { newRouter } from '../values.ts';

export const echo: Framework = {
  name: 'Echo',
  grammars: ['go'],
  library: ['labstack/echo'],
  signs: ['echo.New(', 'echo.Echo', 'echo.Group', '.Group("', ...HTTP_METHODS.map((method) => `.${method}(`)],
  types: { root: /labstack\/echo(\/v\d)?\.Echo$/, group: /labstack\/echo(\/v\d)?\.Group$/ },
  async onLibraryCall({ name }) {
    return /labstack\/echo(\/v\d)?\.New$/.test(name) ? newRouter(echo.name, true) : undefined;
  },
  async onRouterCall(router, call) {
    if (call.name === 'Group') return call.group(router, await call.text(0));
    const method = call.name === 'Any' ? ANY_METHOD : httpMethod(call.name);
    if (method) call.addRoute(router, [method], await call.text(0), await call.handler(1));
    else if (call.name === 'Add' || call.name === 'Match') {
      call.addRoute(router, (await call.methods(0)) ?? [], await call.text(1), await call.handler(2));
    }
    return router;
  },
};
