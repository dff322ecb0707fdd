/** The routes that a name stands for: as a handler, as a client's declared method, or as an OpenAPI operation. */
import type { Endpoint } from '../../code/routes/endpoints.ts';
import type { Operation } from '../../code/routes/openapi.ts';
import type { Tree } from '../../store/snapshot.ts';
import type { SearchContext } from '../context.ts';
import type { NamePattern } from '../usages/name-pattern.ts';
import { bestFitting, findEndpointsFor, type ListedRoute, listed, projectsMentioning } from './handlers.ts';
import { readEndpoints, readOperations } from './project-routes.ts';

const MOST_FOLLOWED = 3;

export async function findNamedRoutes(
  context: SearchContext,
  name: NamePattern,
  declaring: Iterable<Tree>,
  specifying: Iterable<Tree>,
): Promise<ListedRoute[]> {
  const routes: ListedRoute[] = [];
  const called: { asked: Endpoint | Operation; fallback: ListedRoute }[] = [];
  const isNamed = (candidate = ''): boolean => name.pattern.exec(candidate)?.[0] === candidate;
  for (const project of declaring) {
    for (const endpoint of (await readEndpoints(context, project)).endpoints) {
      const { handler, isTest, isClient, path } = endpoint;
      const isOwned = !name.owner || !handler?.isMethod || name.owner.pattern.test(`${handler.owner} ${path}`);
      if (isTest || !isNamed(handler?.name) || !isOwned) continue;
      if (isClient) called.push({ asked: endpoint, fallback: listed(project, endpoint) });
      else routes.push(listed(project, endpoint));
    }
  }
  for (const project of routes.length > 0 ? [] : specifying) {
    for (const operation of (await readOperations(context, project)).filter(({ id }) => isNamed(id?.name))) {
      const { method, route, path, line } = operation;
      called.push({ asked: operation, fallback: { method, route, path: `${project.name}/${path}`, line } });
    }
  }
  for (const { asked, fallback } of called.slice(0, MOST_FOLLOWED)) {
    const projects = await projectsMentioning(context, context.view.projects, asked.shape);
    // Here a parameter must meet a parameter, since a remark has no room to show how well a route fits.
    const fitting = (await findEndpointsFor(context, projects, asked)).filter(
      ({ item, fit }) => !item.isClient && !item.isTest && fit.filled === 0,
    );
    const whole = bestFitting(fitting).filter(({ fit }) => fit.missing === fitting[0].fit.missing);
    routes.push(...(whole.length > 0 ? whole.map(({ project, item }) => listed(project, item)) : [fallback]));
  }
  return [...new Map(routes.map((each) => [`${each.method} ${each.route} ${each.path}:${each.line}`, each])).values()];
}
