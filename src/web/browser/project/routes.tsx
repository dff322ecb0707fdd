/** A project's HTTP endpoints. Each leads to its handler, and to its callers in any project. */
import type { VNode } from 'preact';
import type { Route } from '../../views.ts';
import { hrefOf } from '../address.ts';
import { PlaceLink, Table, useFilter } from '../parts.tsx';
import { words } from '../words.ts';

export function Routes({ routes }: { routes: Route[] }): VNode | null {
  const [filterBox, admits] = useFilter();
  if (routes.length === 0) return null;
  const shown = routes.filter(({ method, route, handler = '', path }) =>
    admits(`${method} ${route} ${handler} ${path}`),
  );
  return (
    <>
      <div class="bar">
        <h1 class="grows">{words.routeCount(shown.length)}</h1>
        {filterBox}
      </div>
      <Table head={['', words.route, words.handler, words.place]}>
        {shown.map(({ method, route, handler, path, line, isTest }) => (
          <tr key={`${method} ${route} ${path}:${line}`}>
            <td class="tight">
              <span class="badge method" data-method={method}>
                {method}
              </span>
            </td>
            <td>
              <a
                href={hrefOf({
                  q: /^[A-Z]+$/.test(method) && method !== 'ANY' ? `${method} ${route}` : route,
                  mode: 'usages',
                })}
                title={words.usesOf(route)}
                data-step
              >
                <code>{route}</code>
              </a>{' '}
              {isTest && <span class="badge">{words.test}</span>}
            </td>
            <td>
              <code>{handler}</code>
            </td>
            <td>
              <PlaceLink path={path} line={line} />
            </td>
          </tr>
        ))}
      </Table>
    </>
  );
}
