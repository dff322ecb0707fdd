/** Routes as text: joining their parts, reading parameters in any spelling, and telling how well two routes fit. */

/** Stands for a part of a route that could not be worked out. */
export const UNKNOWN_PART = '{?}';
export const ANY_METHOD = 'ANY';
export const HTTP_METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'];

/** A route's segments in lower case, with `*` for each parameter. */
export type RouteShape = readonly string[];

export interface RouteQuery {
  method?: string;
  /** As the query spells it, without its method. */
  path: string;
  shape: RouteShape;
}

export interface RouteFit {
  sharedLiterals: number;
  /** Segments in which a parameter met a concrete value. */
  filled: number;
  /** Leading segments that one side lacks. */
  missing: number;
}

const PARAMETER = '*';
const QUERY = new RegExp(`^(?:(${HTTP_METHODS.join('|')}|${ANY_METHOD})\\s+(?=\\S*/)|(?=/))(\\S+)$`, 'i');
const REGEX_GROUP = /\((?:\?P?<(\w+)>)?(?:\\.|\[[^\]]*\]|\((?:\\.|[^()\\])*\)|[^()\\[])*\)[?*+]?/g;
const PARAMETER_SPELLING =
  /[$#]?\{(?:[^{}]|\{[^{}]*\})*\}|<[^<>]*>|\[[\w.]+\]|(?<![^/.-]):\w+(?:\([^()]*\))?[?*+]?|\$\w+|%(?:\(\w+\))?\d*[sdv@]|\*\w*/g;

export function httpMethod(word: string | undefined): string | undefined {
  return HTTP_METHODS.find((method) => method === word?.toUpperCase());
}

export function parseRouteQuery(query: string): RouteQuery | undefined {
  const [, method, path] = QUERY.exec(query.trim().replace(/^(["'`])(.+)\1$/, '$2')) ?? [];
  return path ? { method: httpMethod(method), path, shape: routeShape(path) } : undefined;
}

export function joinRoute(...parts: readonly string[]): string {
  const route = `/${parts.filter((part) => part !== '' && part !== '/').join('/')}`.replace(/\/{2,}/g, '/');
  return route.replace(/(\/\{\?\})+/g, `/${UNKNOWN_PART}`);
}

/** Writes the groups of a regular expression as `{name}`, and drops its anchors and escapes. */
export function routeFromRegex(pattern: string): string {
  return pattern
    .replace(REGEX_GROUP, (_, name) => `{${name ?? 'value'}}`)
    .replace(/(\\[dw]|\[[^\]]*\]|(?<!\\)\.)[+*]/g, '{value}')
    .replace(/^\^|\$$|\\Z$|(?<=\/)\?|\\(?=\W)/g, '');
}

export function routeShape(route: string): RouteShape {
  const plain =
    /^\/?\^|\(\?P?<|\([[\\.][^:]/.test(route) && !/[{:]\w/.test(route)
      ? routeFromRegex(route.replace(/^\//, ''))
      : route;
  return plain
    .replace(/\(\.:format\)|\((?=\/?:|\/\w)|(?<=\w)\)/g, '')
    .replace(PARAMETER_SPELLING, PARAMETER)
    .replace(/^(\w+:)?\/\/[^/]*|[?#].*/g, '')
    .replace(/\*+/g, PARAMETER)
    .toLowerCase()
    .split('/')
    .filter(Boolean);
}

export const isLiteral = (segment: string): boolean => !segment.includes(PARAMETER);

/** Whether a segment with parameters, such as `*.json`, could be the other one. */
function covers(pattern: string, segment: string): boolean {
  const [start, end] = [
    pattern.slice(0, pattern.indexOf(PARAMETER)),
    pattern.slice(pattern.lastIndexOf(PARAMETER) + 1),
  ];
  return !isLiteral(pattern) && segment.startsWith(start) && segment.endsWith(end);
}

/**
 * Lines up two routes at their ends. What was asked for may be any tail of a route. What was found may lack only a
 * literal prefix, such as `/api/v3`, unless it opens with a part that is not known.
 */
export function fitRoute(asked: RouteShape, found: RouteShape): RouteFit | undefined {
  const isOpen = found[0] === PARAMETER && found.length > 1;
  const wanted = asked[0] === PARAMETER && asked.length > found.length ? asked.slice(1) : asked;
  const fit = alignEnds(wanted, found) ?? (isOpen ? alignEnds(wanted, found.slice(1)) : undefined);
  if (!fit) return undefined;
  const lacked = wanted.slice(0, Math.max(0, wanted.length - found.length));
  if (!isOpen && !lacked.every(isLiteral)) return undefined;
  const isSame = fit.filled + fit.missing === 0;
  return fit.sharedLiterals > 0 || isSame ? fit : undefined;
}

function alignEnds(left: RouteShape, right: RouteShape): RouteFit | undefined {
  const fit = { sharedLiterals: 0, filled: 0, missing: Math.abs(left.length - right.length) };
  for (let at = 1; at <= Math.min(left.length, right.length); at++) {
    const [a, b] = [left[left.length - at], right[right.length - at]];
    if (a === b) fit.sharedLiterals += Number(a !== PARAMETER);
    else if (covers(a, b) || covers(b, a)) fit.filled++;
    else return undefined;
  }
  return fit;
}

/** The better fit first. */
export function compareFits(a: RouteFit, b: RouteFit): number {
  return b.sharedLiterals - a.sharedLiterals || a.filled - b.filled || a.missing - b.missing;
}

export function methodsFit(asked: string | undefined, found: string | undefined): boolean {
  return !asked || !found || asked === found || asked === ANY_METHOD || found === ANY_METHOD;
}
