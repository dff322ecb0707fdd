/** Finds the routes that a line spells out, in any language: literals, templates, format strings and concatenations. */
import { HTTP_METHODS, type RouteShape, routeShape } from './route-pattern.ts';

const MAX_LINE_CHARS = 2000;
const STRING = /"((?:\{\$?[^{}\s]*\}|\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|`((?:\$\{(?:[^{}]|\{[^{}]*\})*\}|[^`])*)`/g;
/** What stands between two strings that are concatenated, or after the last. PHP's operator is a dot. */
const OPERATOR = /^\s*(\+|\.(?=[\s$'"]|$)|\|\||&(?=\s)|<>)/;
const OPERAND_BEFORE = /([\w$.>-]+)(\(\))?\s*(\+|\.)\s*[$@fr]?$/;
const CONSTANT =
  /\b([A-Za-z_]\w{0,80})(?:\s*:\s*\w+)?\s*(?::=|=>|=|:)\s*[$@f]?(["'`])([^"'`\n]{0,200}\/[^"'`\n]{0,200})\2(?!\s*[+.])/g;
const BARE_ROUTE = /(?:\w+:\/)?\/[\w{}<>:$%.*~@/-]+/g;
const METHODS = HTTP_METHODS.join('|');
const METHOD_CALL = new RegExp(
  `(?:[.@>:$]|\\b(?=\\w+\\s+['"]))(${METHODS})(?:ForObject|ForEntity|\\w*Async|Json|Mapping)?\\s*(?:<.*>)?[( ]`,
  'gi',
);
const METHOD_NAME = new RegExp(`(?:["'.]|\\bMethod)(${METHODS})(?=["',)\\s;]|$)`, 'gi');

/** The names that a file gives to strings with a slash, where a name has only one value. */
export function routeConstants(lines: readonly string[]): Map<string, string> {
  const constants = new Map<string, string>();
  const repeated = new Set<string>();
  const text = lines.filter((line) => line.length < MAX_LINE_CHARS && line.includes('/')).join('\n');
  for (const [, name, , value] of text.matchAll(CONSTANT)) {
    if (constants.has(name) && constants.get(name) !== value) repeated.add(name);
    constants.set(name, value);
  }
  for (const name of repeated) constants.delete(name);
  return constants;
}

/** The routes in a line's strings. What is concatenated to them is a constant's value, or else a parameter. */
export function routesInStrings(whole: string, constants: ReadonlyMap<string, string>): RouteShape[] {
  const line = whole.slice(0, MAX_LINE_CHARS);
  const valueFor = (name: string): string | undefined => constants.get(/(\w+)\W*$/.exec(name)?.[1] ?? '');
  const strings = [...line.matchAll(STRING)];
  const routes: string[] = [];
  let route: string | undefined;
  for (const [at, found] of strings.entries()) {
    const before = OPERAND_BEFORE.exec(line.slice(Math.max(0, found.index - 100), found.index))?.[1];
    route ??= before ? (valueFor(before) ?? '{}') : '';
    route += (found[1] ?? found[2] ?? found[3]).replace(
      /^[$#]?\{([\w$.>-]+)\}|^\$\w+/,
      (all, name) => valueFor(name ?? all) ?? all,
    );
    const after = line.slice(found.index + found[0].length, strings[at + 1]?.index);
    const operand = OPERATOR.test(after) ? after.replace(OPERATOR, '').trim() : undefined;
    if (operand && !/^[$@fr]$/.test(operand)) route += '{}';
    const goesOn = operand !== undefined && at + 1 < strings.length && /(^|[+.&|>])\s*[$@fr]?$/.test(operand);
    if (goesOn) continue;
    routes.push(route);
    route = undefined;
  }
  return routes
    .map((each) => each.replace(/^[A-Z]+ (?=\/)|^@\{(.*?)(\(.*\))?\}$/, '$1'))
    .filter((each) => each.includes('/') && !/^\.{1,2}\/|^[@~]\w*\//.test(each))
    .map(routeShape)
    .filter((shape) => !shape.some((segment) => /\s/.test(segment)));
}

/** The routes that stand in prose, in a comment or in a table's row. */
export function routesInProse(line: string): RouteShape[] {
  return (line.slice(0, MAX_LINE_CHARS).match(BARE_ROUTE) ?? []).map((route) =>
    routeShape(route.replace(/[.:*]+$/, '')),
  );
}

/** The HTTP method that a call names, if it names exactly one. `following` are the next few lines. */
export function methodInCall(line: string, following: readonly string[]): string | undefined {
  const options = following.filter((each) => /^\s*["']?(method|type)["']?\s*[:=]/i.test(each));
  const text = [line, ...options].map((each) => each.slice(0, MAX_LINE_CHARS)).join('\n');
  const named = [...text.matchAll(METHOD_NAME)];
  const words = named.length > 0 ? named : [...text.matchAll(METHOD_CALL)];
  const methods = new Set(words.map(([, word]) => word.toUpperCase()));
  return methods.size === 1 ? [...methods][0] : undefined;
}
