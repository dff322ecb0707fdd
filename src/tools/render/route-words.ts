/** The words for routes: a line of their list, a handler's title, and the remarks. */
import { SEARCH_TIME_MS } from '../../limits.ts';
import type { ListedRoute, RouteTitle } from '../../search/searcher.ts';
import { clipEnd } from '../../text/clip.ts';
import { counted, listWithin } from '../../text/phrases.ts';
import { printableLine } from '../../text/printable.ts';
import { TRAIL_SEPARATOR } from '../../text/section.ts';
import type { RouteRemark } from '../reply/remark.ts';

const ROUTE_BYTES = 240;

/** A route comes from a file's strings, which may hold anything. */
const endpoint = ({ method, route }: RouteTitle): string => clipEnd(printableLine(`${method} ${route}`), ROUTE_BYTES);
const handlerName = ({ handler = '' }: RouteTitle): string => clipEnd(printableLine(handler), ROUTE_BYTES / 2);

export function routeLine(route: ListedRoute): string {
  const parts = [endpoint(route), `${route.path}:${route.line}`, handlerName(route), route.isTest && '(test or mock)'];
  return parts.filter(Boolean).join('  ');
}

export function routeTitle(title: RouteTitle): string {
  return [endpoint(title), handlerName(title)].filter(Boolean).join(TRAIL_SEPARATOR);
}

export function routeRemarkWords(remark: RouteRemark, listBytes: number): string {
  switch (remark.kind) {
    case 'routes of name':
      return `route: ${listWithin(remark.routes.map(routeLine), 3 * listBytes, 'see section=":routes" of its project')}`;
    case 'no handler':
      return 'No handler of this route was found. read_file of a project with section=":routes" lists those that were.';
    case 'no routes':
      return 'No route was found here, in any framework that is known or in an OpenAPI file. Search for a part of one with mode=exact.';
    case 'routes from specification':
      return 'Where no handler was found, these are the operations of an OpenAPI file.';
    case 'routes partly known':
      return `unresolved: {?} is a part that the code does not settle, such as a prefix from the environment (${counted(remark.count, 'route')})`;
    case 'routes unresolved':
      return `unresolved: the routes declared at ${listWithin(remark.places, listBytes, counted(remark.places.length, 'place'))}`;
    case 'operations without handler':
      return `unresolved: the handlers of the OpenAPI operations ${listWithin(remark.operations, listBytes, `(${remark.operations.length})`)}`;
    case 'routes cut':
      return `incomplete: ${listWithin(remark.unread, listBytes, 'some of the code')} could not be followed within the limits, so routes may be missing`;
    case 'routes timed out':
      return `incomplete: stopped at the ${SEARCH_TIME_MS / 1000} s limit, so routes may be missing or lack a prefix; make the same call again to go on`;
  }
}
