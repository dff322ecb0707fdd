/** The routes that a name stands for: as a handler, as a client's declared method, or as an OpenAPI operation. */
import type { Endpoint } from '../../code/routes/endpoints.ts';
import type { Operation } from '../../code/routes/openapi.ts';
import type { Tree } from '../../store/snapshot.ts';
import type { SearchContext } from '../context.ts';
import type { NamePattern } from '../usages/name-pattern.ts';
import {
  bestFitting,
  findEndpointsFor,
  isExactHandler,
  type ListedRoute,
  listedEndpoint,
  listedOperation,
  projectsMentioning,
} from './handlers.ts';
import { readEndpoints, readOperations } from './project-routes.ts';

const MAX_FOLLOWED = 3;

export async function findNamedRoutes(
  context: SearchContext,
  name: NamePattern,
  declaring: Iterable<Tree>,
  specifying: Iterable<Tree>,
): Promise<ListedRoute[]> {
  const routes: ListedRoute[] = [];
  const called: { project: Tree; asked: Endpoint | Operation; fallback: ListedRoute }[] = [];
  const isNamed = (candidate = ''): boolean => name.pattern.exec(candidate)?.[0] === candidate;
  for (const project of declaring) {
    for (const endpoint of (await readEndpoints(context, project)).endpoints) {
      const { handler, isTest, isClient, path } = endpoint;
      const isOwned = !name.owner || !handler?.isMethod || name.owner.pattern.test(`${handler.owner} ${path}`);
      if (isTest || !isNamed(handler?.name) || !isOwned) continue;
      if (isClient) called.push({ project, asked: endpoint, fallback: listedEndpoint(project, endpoint) });
      else routes.push(listedEndpoint(project, endpoint));
    }
  }
  for (const project of routes.length > 0 ? [] : specifying) {
    for (const operation of (await readOperations(context, project)).filter(({ id }) => isNamed(id?.name))) {
      called.push({ project, asked: operation, fallback: listedOperation(project, operation) });
    }
  }
  for (const { project, asked, fallback } of called.slice(0, MAX_FOLLOWED)) {
    // A specification usually stands beside its handlers, and then no other project need be parsed.
    let handlers = await findHandlers(context, [project], asked);
    if (handlers.length === 0) {
      handlers = await findHandlers(
        context,
        await projectsMentioning(context, context.view.projects, asked.shape),
        asked,
      );
    }
    routes.push(...(handlers.length > 0 ? handlers : [fallback]));
  }
  return [...new Map(routes.map((each) => [`${each.method} ${each.route} ${each.path}:${each.line}`, each])).values()];
}

/** Here a parameter must meet a parameter, since a remark has no room to show how well a route fits. */
async function findHandlers(
  context: SearchContext,
  projects: readonly Tree[],
  asked: Endpoint | Operation,
): Promise<ListedRoute[]> {
  const all = await findEndpointsFor(context, projects, asked);
  const fitting = all.filter(isExactHandler);
  return bestFitting(fitting).flatMap(({ project, item, fit }) =>
    fit.missing === fitting[0].fit.missing ? [listedEndpoint(project, item)] : [],
  );
}
