/** What the tools say of routes: the list that `:routes` gives, and what a usages search adds. */
import type { Place, Scope, Searcher } from '../search/searcher.ts';
import type { Call } from './index-access.ts';
import type { Remark } from './reply/remark.ts';
import type { Readable } from './reply/reply.ts';
import { fullPath } from './tree-paths.ts';

export const ROUTES_SECTION = ':routes';

/** Without a place, the routes of every project. */
export async function readRoutes({ searcher, pacer }: Call, place?: Place): Promise<Readable> {
  const list = await searcher.routes(place);
  const { routes, isFromSpecification, partlyKnown, unresolved, withoutHandler, unread, isCut } = list;
  const remarks: Remark[] = [];
  if (routes.length === 0 && !pacer.timedOut) remarks.push({ kind: 'no routes' });
  if (isFromSpecification) remarks.push({ kind: 'routes from specification' });
  if (partlyKnown > 0) remarks.push({ kind: 'routes partly known', count: partlyKnown });
  if (unresolved.length > 0) remarks.push({ kind: 'routes unresolved', places: unresolved });
  if (withoutHandler.length > 0) remarks.push({ kind: 'operations without handler', operations: withoutHandler });
  if (isCut || unread.length > 0) remarks.push({ kind: 'routes cut', unread });
  if (pacer.timedOut) remarks.push({ kind: 'routes timed out' });
  const path = place ? fullPath(place) : '.';
  return { path, content: { kind: 'routes', routes }, remarks };
}

/** For the first page of a name's usages. */
export async function namedRouteRemarks(searcher: Searcher, scope: Scope, name: string): Promise<Remark[]> {
  const routes = await searcher.routesNamed(scope, name);
  return routes.length > 0 ? [{ kind: 'routes of name', routes }] : [];
}
