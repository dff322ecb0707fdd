/** Finds the endpoints that fit a route or belong to a name, where their handlers are defined, and a folder's list. */

import type { Endpoint } from '../../code/routes/endpoints.ts';
import type { Operation } from '../../code/routes/openapi.ts';
import {
  compareFits,
  fitRoute,
  methodsFit,
  type RouteFit,
  type RouteQuery,
  type RouteShape,
  UNKNOWN_PART,
} from '../../code/routes/route-pattern.ts';
import type { Tree } from '../../store/snapshot.ts';
import { escapeRegExp } from '../../text/escapes.ts';
import { Trait } from '../../text/file-traits.ts';
import { definedName, sectionsAround } from '../../text/section.ts';
import type { SearchContext } from '../context.ts';
import { spellingsMatcher } from '../grep/line-matcher.ts';
import type { Place } from '../paths.ts';
import type { Scope } from '../scope.ts';
import { fileNumber, readEndpoints, readOperations } from './project-routes.ts';
import { scanLines, wholeProjects } from './project-scans.ts';
import { anchorsIn, type FileLine } from './route-lines.ts';

/** An endpoint as replies show it. Its path has the project's name in front. */
export interface ListedRoute {
  method: string;
  route: string;
  path: string;
  line: number;
  handler?: string;
  /** Whether only a test or a mock declares it. */
  isTest?: boolean;
}

export interface RouteList {
  routes: ListedRoute[];
  /** Whether they are the operations of a specification, since no handler was found. */
  isFromSpecification: boolean;
  /** How many have a part that is not known. */
  partlyKnown: number;
  /** The places of declarations whose routes could not be worked out. */
  unresolved: string[];
  /** Operations of the project's specifications that no endpoint fits. */
  withoutHandler: string[];
  /** Files that were too large to read. */
  unread: string[];
  isCut: boolean;
}

export interface Fitting<Item> {
  project: Tree;
  item: Item;
  fit: RouteFit;
}

export function listed(project: Tree, { method, route, path, line, handler, isTest }: Endpoint): ListedRoute {
  const name = handler?.isMethod ? `${handler.owner}.${handler.name}` : handler?.name;
  return { method, route, path: `${project.name}/${path}`, line, handler: name, isTest };
}

/** Without a place, those of every project that the caller may see. */
export async function listRoutes(context: SearchContext, place?: Place): Promise<RouteList> {
  if (place) return listInside(context, place);
  const lists: RouteList[] = [];
  for (const project of context.view.projects)
    lists.push(await listInside(context, { project, start: 0, end: Infinity }));
  return {
    routes: lists.flatMap(({ routes }) => routes),
    isFromSpecification: lists.some(({ isFromSpecification }) => isFromSpecification),
    partlyKnown: lists.reduce((sum, { partlyKnown }) => sum + partlyKnown, 0),
    unresolved: lists.flatMap(({ unresolved }) => unresolved),
    withoutHandler: lists.flatMap(({ withoutHandler }) => withoutHandler),
    unread: lists.flatMap(({ unread }) => unread),
    isCut: lists.some(({ isCut }) => isCut),
  };
}

async function listInside(
  context: SearchContext,
  { project, start, end }: Pick<Place, 'project' | 'start' | 'end'>,
): Promise<RouteList> {
  const isInside = (path: string): boolean => start <= fileNumber(project, path) && fileNumber(project, path) < end;
  const { endpoints, unresolved, unread, isCut } = await readEndpoints(context, project);
  const served = endpoints.filter(({ isClient }) => !isClient);
  const operations = (await readOperations(context, project)).filter(
    ({ path }) => isInside(path) && !(context.files.traits(fileNumber(project, path)) & Trait.test),
  );
  // A folder of controllers has their routes, wherever those are declared.
  const inside = served.filter(
    ({ path, handler }) => isInside(path) || (handler?.definition && isInside(handler.definition.path)),
  );
  const isFromSpecification = inside.length === 0 && operations.length > 0;
  const routes = isFromSpecification
    ? operations.map(({ method, route, path, line, id }) => ({
        method,
        route,
        path: `${project.name}/${path}`,
        line,
        handler: id?.name,
      }))
    : inside.map((endpoint) => listed(project, endpoint));
  const unhandled = new Set<string>();
  for (const { method, route, shape } of isFromSpecification ? [] : operations) {
    if (context.pacer.due && !(await context.pacer.proceed())) break;
    if (!served.some((each) => methodsFit(method, each.method) && fitRoute(shape, each.shape)))
      unhandled.add(`${method} ${route}`);
  }
  return {
    routes,
    isFromSpecification,
    partlyKnown: routes.filter(({ route }) => route.includes(UNKNOWN_PART)).length,
    unresolved: unresolved
      .filter(({ path }) => isInside(path))
      .map(({ path, line }) => `${project.name}/${path}:${line}`),
    withoutHandler: [...unhandled],
    unread: unread.map((path) => `${project.name}/${path}`),
    isCut: isCut && !context.pacer.timedOut,
  };
}

/** The projects whose code has a word of the route. The others' routes need not be worked out. */
export async function projectsMentioning(
  context: SearchContext,
  projects: readonly Tree[],
  shape: RouteShape,
): Promise<Tree[]> {
  const anchors = anchorsIn(shape);
  if (anchors.length === 0 || context.view.projects.length === 1) return [...projects];
  const matcher = spellingsMatcher(anchors, new RegExp(anchors.map(escapeRegExp).join('|'), 'i'));
  const mentioning: Tree[] = [];
  for (const project of projects) {
    if ((await scanLines(context, wholeProjects(context, [project]), matcher, 1)).size > 0) mentioning.push(project);
  }
  return mentioning;
}

/** The projects whose routes are worked out: those with every word of the route, if a handler is among them. */
export async function projectsToRead(
  context: SearchContext,
  projects: readonly Tree[],
  query: RouteQuery,
): Promise<Tree[]> {
  let likeliest = [...projects];
  for (const anchor of anchorsIn(query.shape).reverse())
    likeliest = await projectsMentioning(context, likeliest, [anchor]);
  const found = await findEndpointsFor(context, likeliest, query);
  const hasHandler = found.some(({ item, fit }) => !item.isClient && !item.isTest && fit.filled === 0);
  return hasHandler ? likeliest : projectsMentioning(context, projects, query.shape);
}

function fitting<Item extends Endpoint | Operation>(
  project: Tree,
  items: readonly Item[],
  query: Omit<RouteQuery, 'path'>,
): Fitting<Item>[] {
  return items.flatMap((item) => {
    const fit = methodsFit(query.method, item.method) && fitRoute(query.shape, item.shape);
    return fit ? [{ project, item, fit }] : [];
  });
}

/** The best first. */
export async function findEndpointsFor(
  context: SearchContext,
  projects: readonly Tree[],
  query: Omit<RouteQuery, 'path'>,
): Promise<Fitting<Endpoint>[]> {
  const found: Fitting<Endpoint>[] = [];
  for (const project of projects)
    found.push(...fitting(project, (await readEndpoints(context, project)).endpoints, query));
  const isOtherMethod = ({ item }: Fitting<Endpoint>): number => Number(item.method !== query.method);
  return found.sort((a, b) => compareFits(a.fit, b.fit) || isOtherMethod(a) - isOtherMethod(b));
}

/** The best first. */
export async function findOperationsFor(
  context: SearchContext,
  projects: readonly Tree[],
  query: RouteQuery,
): Promise<Fitting<Operation>[]> {
  const found: Fitting<Operation>[] = [];
  for (const project of projects) found.push(...fitting(project, await readOperations(context, project), query));
  return found.sort((a, b) => compareFits(a.fit, b.fit));
}

/** Those that fit as well as the first. */
export function bestFitting<Found extends { fit: RouteFit }>(found: readonly Found[]): Found[] {
  return found.filter(
    ({ fit }) => fit.sharedLiterals === found[0].fit.sharedLiterals && fit.filled === found[0].fit.filled,
  );
}

const plain = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');

/** Where a handler is defined: as the code showed, or else the one definition that fits its name and its owner. */
export async function findDefinition(
  context: SearchContext,
  project: Tree,
  { handler, path }: Endpoint,
): Promise<FileLine | undefined> {
  if (handler?.definition) return { file: fileNumber(project, handler.definition.path), line: handler.definition.line };
  if (!handler) return undefined;
  const { name, owner = '', isMethod } = handler;
  const matcher = spellingsMatcher([name], new RegExp(`\\b${escapeRegExp(name)}\\b`));
  const scope: Scope = wholeProjects(context, [project]);
  const isOwnersFile = (each: string): boolean => plain(each.replace(/\.\w+$/, '')).endsWith(plain(owner));
  const family = (each: string): string => each.replace(/.*\./, '').replace(/^[cm]?[jt]sx?$/, 'js');
  for (const [at, each] of project.files.entries()) {
    if (family(each) !== family(path) || (isMethod && !isOwnersFile(each))) scope.files[project.firstFile + at] = 0;
  }
  const definitions = [...(await scanLines(context, scope, matcher)).keys()].flatMap((file) => {
    if (context.files.traits(file) & (Trait.test | Trait.vendored) || !context.files.sectionNames(file).includes(name))
      return [];
    const { outline } = context.files.details(file);
    return outline
      .filter((section) => definedName(section) === name)
      .map(({ line }) => {
        const trail = sectionsAround(outline, line).flatMap((section) => section.name.split('.'));
        const { relativePath } = context.files.info(file);
        const isOwned = owner !== '' && (trail.includes(owner) || isOwnersFile(relativePath));
        return { file, line, isOwned, isBeside: relativePath.replace(/[^/]*$/, '') === path.replace(/[^/]*$/, '') };
      });
  });
  const owned = definitions.filter(({ isOwned }) => isOwned);
  const choices = [owned.length > 0 ? owned : definitions].flatMap((all) => [
    all,
    all.filter(({ isBeside }) => isBeside),
  ]);
  return choices.find(({ length }) => length === 1)?.[0];
}
