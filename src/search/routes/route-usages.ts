/** A usages search for a route: its handlers, its OpenAPI operation, its callers, and then the lines that have its text. */
import { type Endpoint, isTestOrMock } from '../../code/routes/endpoints.ts';
import { parseRouteQuery, type RouteQuery } from '../../code/routes/route-pattern.ts';
import { MAX_PASSAGE_LINES } from '../../limits.ts';
import type { Tree } from '../../store/snapshot.ts';
import type { LineRange } from '../../text/lines.ts';
import { sectionsAround } from '../../text/section.ts';
import type { PageRequest, SearchContext } from '../context.ts';
import { type FileCount, type FileMatches, LineCounts, type MatchPage, matchingLines } from '../grep/grep.ts';
import type { LineMatcher } from '../grep/line-matcher.ts';
import type { Scope } from '../scope.ts';
import { parseName } from '../usages/name-pattern.ts';
import { isCode, isSecondary, scanLines } from '../usages/scans.ts';
import {
  bestFitting,
  type Fitting,
  findDefinition,
  findEndpointsFor,
  findOperationsFor,
  type ListedRoute,
  listedEndpoint,
  projectsMentioning,
  projectsToRead,
} from './handlers.ts';
import { fileNumber, readEndpoints } from './project-routes.ts';
import {
  type FileLine,
  findClientCalls,
  findWrittenRoutes,
  generatedMethodAt,
  type WrittenRoute,
} from './route-lines.ts';

/** What a handler's hit, or an operation's, is titled with. */
export type RouteTitle = Pick<ListedRoute, 'method' | 'route' | 'handler'>;

export interface RouteHit extends FileMatches, LineRange {
  title?: RouteTitle;
}

export interface RoutePage<Item> extends MatchPage<Item> {
  lacksHandler: boolean;
}

interface RouteLine extends FileLine {
  title?: RouteTitle;
}

interface RouteMatches {
  /** Each line once, in the order of the hits. */
  lines: RouteLine[];
  /** How many come before the tests, mocks, generated and vendored files. */
  primary: number;
  lacksHandler: boolean;
  matcher: LineMatcher;
}

/** Handlers past these are shown only where they are declared. */
const MAX_DEFINITIONS = 8;

async function handlerLines(context: SearchContext, handlers: readonly Fitting<Endpoint>[]): Promise<RouteLine[]> {
  const lines: RouteLine[] = [];
  const best = new Set(bestFitting(handlers).slice(0, MAX_DEFINITIONS));
  for (const each of handlers) {
    const { project, item } = each;
    const { method, route, handler } = listedEndpoint(project, item);
    const title = { method, route, handler };
    const declared = { file: fileNumber(project, item.path), line: item.line, title };
    const definition =
      best.has(each) || item.handler?.definition?.path === item.path
        ? await findDefinition(context, project, item)
        : undefined;
    // One line may declare several methods of a route.
    const same = lines.findLast((other) => other.file === declared.file && other.line === declared.line)?.title;
    if (same?.route === route)
      Object.assign(same, {
        method: `${same.method}|${method}`,
        handler: same.handler === handler ? handler : undefined,
      });
    else lines.push(declared);
    if (definition)
      lines.push({ ...definition, title: definition.file === declared.file && !same ? title : { ...title } });
  }
  return lines;
}

async function findMatches(context: SearchContext, scope: Scope, query: RouteQuery): Promise<RouteMatches> {
  const { files, view } = context;
  // The text is searched first, so that its lines are there even if the time runs out on the rest.
  const { matcher } = parseName(query.path);
  const texts = [...(await scanLines(context, scope, matcher))].flatMap(([file, lines]) =>
    lines.map((line) => ({ file, line })),
  );
  const written = await findWrittenRoutes(context, scope, query);
  const inScope = await projectsToRead(context, scope.projects, query);
  const endpoints = await findEndpointsFor(context, inScope, query);
  // A specification names the client's methods, wherever it stands.
  const elsewhere = await projectsMentioning(
    context,
    view.projects.filter((each) => !scope.projects.includes(each)),
    query.shape,
  );
  const operations = bestFitting(await findOperationsFor(context, [...inScope, ...elsewhere], query));
  const clients = bestFitting(endpoints.filter(({ item }) => item.isClient));
  const calls = written.filter(({ isCall }) => isCall);
  const methodNames = [
    ...operations.map(({ item }) => item.id?.name),
    ...clients.map(({ item }) => item.handler?.name),
    ...(operations.length > 0 ? [] : bestFitting(calls).map((call) => generatedMethodAt(context, call))),
  ];
  const clientCalls = await findClientCalls(
    context,
    scope,
    methodNames.filter((name) => name !== undefined),
  );

  const handlers = await handlerLines(
    context,
    endpoints.filter(({ item }) => !item.isClient && !item.isTest),
  );
  const specified = operations.flatMap(({ project, item: { method, route, path, line, id } }) => {
    const place = { file: fileNumber(project, path), title: { method, route, handler: id?.name } };
    return [line, ...(id ? [id.line] : [])].map((number) => ({ ...place, line: number }));
  });
  // A line that declares some other route is no caller, though its string may fit.
  const declarations = await declarationLines(context, inScope);
  const isCaller = ({ file, line }: FileLine): boolean => !declarations.has(`${file}:${line}`);
  const isClose = ({ fit }: WrittenRoute): boolean => fit.filled === 0 || fit.sharedLiterals > 1 || fit.missing === 0;
  const mentions = [...texts, ...written.filter((each) => isCaller(each) && isClose(each))];
  const rest = [
    ...specified,
    ...(await handlerLines(context, clients)),
    ...bestFitting(calls).filter(isCaller),
    ...clientCalls,
    ...calls.filter((each) => isCaller(each) && isClose(each)),
    ...mentions.filter(({ file }) => isCode(files.traits(file))),
    ...mentions,
    ...(await handlerLines(
      context,
      endpoints.filter(({ item }) => item.isTest),
    )),
  ];
  const isPrimary = ({ file }: FileLine): boolean => {
    const { traits, relativePath } = files.info(file);
    return !isSecondary({ traits }) && !isTestOrMock(relativePath, traits);
  };
  const seen = new Set<string>();
  const takeUnseen = (lines: readonly RouteLine[]): RouteLine[] =>
    lines.filter(({ file, line }) => scope.files[file] && seen.size < seen.add(`${file}:${line}`).size);
  const shownHandlers = takeUnseen(handlers);
  const primary = [...shownHandlers, ...takeUnseen(rest.filter(isPrimary))];
  return {
    lines: [...primary, ...takeUnseen(rest)],
    primary: primary.length,
    lacksHandler: shownHandlers.length === 0 && !context.pacer.timedOut,
    matcher,
  };
}

async function declarationLines(context: SearchContext, projects: readonly Tree[]): Promise<Set<string>> {
  const places = new Set<string>();
  for (const project of projects) {
    const { endpoints } = await readEndpoints(context, project);
    for (const { path, line } of endpoints) places.add(`${fileNumber(project, path)}:${line}`);
  }
  return places;
}

function countByFile({ lines }: RouteMatches): LineCounts {
  const byFile = new Map<number, number>();
  for (const { file } of lines) byFile.set(file, (byFile.get(file) ?? 0) + 1);
  const counts = new LineCounts();
  for (const [file, count] of byFile) counts.add(file, count);
  return counts;
}

/** Undefined if the query is no route. As for a name, the first page holds only primary files, if any has it. */
export async function routeUsages(
  context: SearchContext,
  scope: Scope,
  text: string,
  { offset, limit }: PageRequest,
  padding: number,
): Promise<RoutePage<RouteHit> | undefined> {
  const query = parseRouteQuery(text);
  if (!query) return undefined;
  const matches = await findMatches(context, scope, query);
  const { lines, primary, lacksHandler, matcher } = matches;
  const end = Math.min(offset + limit, offset === 0 && primary > 0 ? primary : Infinity);
  const items: RouteHit[] = [];
  for (const { file, line, title } of lines.slice(offset, end)) {
    const numbers = lines.flatMap((each) => (each.file === file ? [each.line] : [])).sort((a, b) => a - b);
    const shown = matchingLines(context, matcher, file, numbers, numbers.indexOf(line), numbers.indexOf(line) + 1);
    const section = sectionsAround(context.files.details(file).outline, line).at(-1);
    const most = MAX_PASSAGE_LINES - 2 * padding;
    const { first, last } = section && section.last - section.first < most ? section : { first: line, last: line };
    const hit = items.at(-1);
    const goesOn = hit?.file.id === file && hit.title === title && line > hit.lines[hit.lines.length - 1].number;
    if (goesOn && (title ? first <= hit.last && last - hit.first < most : hit.first === first)) {
      hit.lines.push(...shown);
      hit.last = Math.max(hit.last, last);
    } else items.push({ file: context.files.info(file), first, last, title, lines: shown });
  }
  const total = offset === 0 ? countByFile(matches).total(context, scope, false) : undefined;
  return { items, hasMore: lines.length > end, total, abandonedLines: 0, lacksHandler };
}

/** The same search, as a page of files. */
export async function routeUsageFiles(
  context: SearchContext,
  scope: Scope,
  text: string,
  { offset, limit }: PageRequest,
): Promise<RoutePage<FileCount> | undefined> {
  const query = parseRouteQuery(text);
  if (!query) return undefined;
  const matches = await findMatches(context, scope, query);
  const counts = countByFile(matches);
  return {
    items: counts.byFile
      .slice(offset, offset + limit)
      .map(({ file, count }) => ({ file: context.files.info(file), count })),
    hasMore: counts.byFile.length > offset + limit,
    total: offset === 0 ? counts.total(context, scope, false) : undefined,
    abandonedLines: 0,
    lacksHandler: matches.lacksHandler,
  };
}
