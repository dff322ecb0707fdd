/** Finds the lines that spell out a route, and those that call it through a client's method. */
import {
  compareFits,
  fitRoute,
  isLiteral,
  methodsFit,
  type RouteFit,
  type RouteQuery,
  type RouteShape,
} from '../../code/routes/route-pattern.ts';
import { methodInCall, routeConstants, routesInProse, routesInStrings } from '../../code/routes/written-routes.ts';
import { escapeRegExp } from '../../text/escapes.ts';
import { Trait } from '../../text/file-traits.ts';
import { definedName, sectionsAround } from '../../text/section.ts';
import type { SearchContext } from '../context.ts';
import { spellingsMatcher } from '../grep/line-matcher.ts';
import type { Scope } from '../scope.ts';
import { isCode, scanLines } from '../usages/scans.ts';

export interface FileLine {
  file: number;
  line: number;
}

export interface WrittenRoute extends FileLine {
  fit: RouteFit;
  /** Whether it is a string in code, of a call that names no other HTTP method. */
  isCall: boolean;
}

const COMMENT = /^\s*(\/\/|\/?\*|#(?!\[)|<!--|--)/;
const IMPORT =
  /^\s*(import\b|export .* from\b|\} from\b|from \S+ import\b|use\b|package\b)|\brequire(_relative|_once)?\b/;
/** The lines after a call in which its options may name the method. */
const OPTION_LINES = 3;
/** What generators add to an operation's name for the variants of its method. */
const CLIENT_SUFFIX = '(?:Raw|Execute|_?with_?http_?info|_?async|Call)';
/** An operation named `list` or `get` shares its name with too much. */
const SEVERAL_WORDS = /[a-z\d][A-Z]|[A-Za-z\d][_ .-]+[A-Za-z]/;

/** The last two literal segments. A line that has the route has one of them, even if the other is a value. */
export function anchorsIn(shape: RouteShape): string[] {
  return shape.filter((segment) => isLiteral(segment) && !/^\d+$/.test(segment)).slice(-2);
}

export async function findWrittenRoutes(
  context: SearchContext,
  scope: Scope,
  query: RouteQuery,
): Promise<WrittenRoute[]> {
  const anchors = anchorsIn(query.shape);
  if (anchors.length === 0) return [];
  const words = anchors.map(escapeRegExp).join('|');
  const pattern = new RegExp(`/(?:${words})(?![\\w-])|["'\`](?:${words})/`, 'i');
  const found: WrittenRoute[] = [];
  for (const [file, numbers] of await scanLines(context, scope, spellingsMatcher(anchors, pattern))) {
    if (context.pacer.due && !(await context.pacer.proceed())) break;
    const isInCode = isCode(context.files.traits(file));
    const lines = context.files.lines(file);
    const constants = isInCode ? routeConstants(lines) : new Map<string, string>();
    // A line may have the route's start only through a constant.
    const names = [...constants].filter(([, value]) => pattern.test(value)).map(([name]) => name);
    const uses = new RegExp(`\\b(${names.join('|')})(\\}|\\s*[+.] ?["'\`$ ])`);
    const more = names.length > 0 ? lines.flatMap((text, at) => (uses.test(text) ? [at + 1] : [])) : [];
    for (const line of new Set([...numbers, ...more].sort((a, b) => a - b))) {
      if (context.pacer.due && !(await context.pacer.proceed())) break;
      const text = lines[line - 1];
      if (isInCode && IMPORT.test(text)) continue;
      const following = lines.slice(line, line + OPTION_LINES);
      const strings = isInCode && !COMMENT.test(text) ? routesInStrings(joinContinued(text, following), constants) : [];
      const fits = (strings.length > 0 ? strings : routesInProse(text)).flatMap(
        (shape) => fitRoute(query.shape, shape) ?? [],
      );
      const [fit] = fits.sort(compareFits);
      if (!fit) continue;
      const isCall = strings.length > 0 && methodsFit(query.method, methodInCall(text, following));
      found.push({ file, line, fit, isCall });
    }
  }
  return found.sort((a, b) => compareFits(a.fit, b.fit));
}

/** A line with those that go on with its concatenation. */
function joinContinued(text: string, following: readonly string[]): string {
  let whole = text;
  for (const next of following) {
    if (!whole.trimEnd().endsWith('+') && !next.trimStart().startsWith('+')) break;
    whole += ` ${next.trim()}`;
  }
  return whole;
}

/** The method of a generated client in which a line stands, without the suffix of its variant. */
export function generatedMethodAt({ files }: SearchContext, { file, line }: FileLine): string | undefined {
  if (!(files.traits(file) & Trait.generated)) return undefined;
  const section = sectionsAround(files.details(file).outline, line).at(-1);
  return section && definedName(section)?.replace(new RegExp(`${CLIENT_SUFFIX}$`, 'i'), '');
}

/** The ways in which languages spell an operation's name, in lower case. */
function operationSpellings(name: string): string[] {
  const words =
    name.toLowerCase() === name
      ? name.split(/[^a-z\d]+/)
      : name.replace(/([a-z\d])([A-Z])/g, '$1 $2').split(/[^A-Za-z\d]+/);
  return ['', '_'].map((separator) => words.join(separator).toLowerCase());
}

/** Calls of a client's methods, and of the hooks that are generated from them. */
export async function findClientCalls(
  context: SearchContext,
  scope: Scope,
  names: readonly string[],
): Promise<FileLine[]> {
  const spellings = [...new Set(names.filter((name) => SEVERAL_WORDS.test(name)).flatMap(operationSpellings))];
  if (spellings.length === 0) return [];
  const name = `(?:${spellings.join('|')})`;
  const pattern = new RegExp(
    `\\b(?:${name}${CLIENT_SUFFIX}?|use${name}(?:Query|Mutation)?)(?=[(<])|(?<=::)${name}\\b`,
    'i',
  );
  const found = await scanLines(context, scope, spellingsMatcher(spellings, pattern));
  return [...found].flatMap(([file, lines]) => {
    if (!isCode(context.files.traits(file))) return [];
    const defining = new Set(
      context.files
        .details(file)
        .outline.flatMap((section) => (pattern.test(`${section.name}(`) ? [section.line] : [])),
    );
    return lines.filter((line) => !defining.has(line)).map((line) => ({ file, line }));
  });
}
