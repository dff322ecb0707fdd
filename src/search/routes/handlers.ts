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
import { sum } from '../../collections.ts';
import type { Tree } from '../../store/snapshot.ts';
import { escapeRegExp } from '../../text/escapes.ts';
import { Trait } from '../../text/file-traits.ts';
import { folderOf } from '../../text/paths.ts';
import { definedName, sectionsAround } from '../../text/section.ts';
import type { SearchContext } from '../context.ts';
import { spellingsMatcher } from '../grep/line-matcher.ts';
import { type Place, wholeProject } from '../paths.ts';
import { filterScope, scanLines, wholeProjects } from '../usages/scans.ts';
import { fileNumber, readEndpoints, readOperations } from './project-routes.ts';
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

export function listedEndpoint(project: Tree, { method, route, path, line, handler, isTest }: Endpoint): ListedRoute {
  const name = handler?.isMethod ? `${handler.owner}.${handler.name}` : handler?.name;
  return { method, route, path: `${project.name}/${path}`, line, handler: name, isTest };
}

export function listedOperation(project: Tree, { method, route, path, line }: Operation): ListedRoute {
  return { method, route, path: `${project.name}/${path}`, line };
}

/** Without a place, those of every project that the caller may see. */
export async function listRoutes(context: SearchContext, place?: Place): Promise<RouteList> {
  if (place) return listInside(context, place);
  const lists: RouteList[] = [];
  for (const project of context.view.projects) lists.push(await listInside(context, wholeProject(project)));
  return {
    routes: lists.flatMap(({ routes }) => routes),
    isFromSpecification: lists.some(({ isFromSpecification }) => isFromSpecification),
    partlyKnown: sum(lists.map(({ partlyKnown }) => partlyKnown)),
    unresolved: lists.flatMap(({ unresolved }) => unresolved),
    withoutHandler: lists.flatMap(({ withoutHandler }) => withoutHandler),
    unread: lists.flatMap(({ unread }) => unread),
    isCut: lists.some(({ isCut }) => isCut),
  };
}

async function listInside(context: SearchContext, { project, start, end }: Place): Promise<RouteList> {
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
    ? operations.map((operation) => ({ ...listedOperation(project, operation), handler: operation.id?.name }))
    : inside.map((endpoint) => listedEndpoint(project, endpoint));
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
  return found.some(isExactHandler) ? likeliest : projectsMentioning(context, projects, query.shape);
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

/** Whether it is a real handler, and each parameter of its route met a parameter. */
export function isExactHandler({ item, fit }: Fitting<Endpoint>): boolean {
  return !item.isClient && !item.isTest && fit.filled === 0;
}

/** Those that fit as well as the first. */
export function bestFitting<Found extends { fit: RouteFit }>(found: readonly Found[]): Found[] {
  return found.filter(
    ({ fit }) => fit.sharedLiterals === found[0].fit.sharedLiterals && fit.filled === found[0].fit.filled,
  );
}

const lettersAndDigits = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');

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
  const isOwnersFile = (each: string): boolean =>
    lettersAndDigits(each.replace(/\.\w+$/, '')).endsWith(lettersAndDigits(owner));
  const family = (each: string): string => each.replace(/.*\./, '').replace(/^[cm]?[jt]sx?$/, 'js');
  const mayDefine = (each: string): boolean => family(each) === family(path) && (!isMethod || isOwnersFile(each));
  const scope = filterScope(wholeProjects(context, [project]), mayDefine);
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
        return { file, line, isOwned, isBeside: folderOf(relativePath) === folderOf(path) };
      });
  });
  const owned = definitions.filter(({ isOwned }) => isOwned);
  const likeliest = owned.length > 0 ? owned : definitions;
  return [likeliest, likeliest.filter(({ isBeside }) => isBeside)].find(({ length }) => length === 1)?.[0];
}
