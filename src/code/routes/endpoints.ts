/** Finds a project's endpoints: chooses the files to run, runs them, and joins each route to its prefixes. */
import type { Pacer } from '../../pacer.ts';
import { Trait } from '../../text/file-traits.ts';
import { grammarFor } from '../grammars.ts';
import type { Framework, Handler } from './framework.ts';
import { FRAMEWORKS } from './frameworks/all-frameworks.ts';
import { Interpreter } from './interpreter.ts';
import { ProjectCode, type ProjectFiles } from './project-code.ts';
import { joinRoute, type RouteShape, routeShape, UNKNOWN_PART } from './route-pattern.ts';
import { type FunctionValue, type Router, type Trial, UNKNOWN } from './values.ts';

export interface Endpoint {
  method: string;
  route: string;
  shape: RouteShape;
  /** Where it is declared. */
  path: string;
  line: number;
  handler?: Handler;
  /** A client's declaration of an endpoint that another service has. */
  isClient: boolean;
  isTest: boolean;
}

export interface EndpointTable {
  endpoints: Endpoint[];
  /** Declarations of which not even a part of the route is known. */
  unresolved: { path: string; line: number }[];
  /** Files that a limit kept from being read. */
  unread: string[];
  /** Whether a limit on the work, or on the number of endpoints, was reached. */
  isCut: boolean;
}

const MAX_ENDPOINTS = 20_000;
const MAX_PREFIXES = 64;
const MANIFEST = /(^|\/)(package\.json|composer\.json|go\.mod)$/;
const MOCK_PATH = /(^|[/._-])(mocks?|mock[-_]?(server|api)|stubs?|fakes?)[/._-]/i;

export function isTestOrMock(path: string, traits: number): boolean {
  return (traits & Trait.test) !== 0 || MOCK_PATH.test(path);
}

export async function findEndpoints(files: ProjectFiles, pacer: Pacer): Promise<EndpointTable> {
  const grammars = new Set(files.paths.map(grammarFor));
  const frameworks: Framework[] = [];
  const [main, tests] = [new Set<string>(), new Set<string>()];
  for (const framework of FRAMEWORKS.filter((each) => each.grammars.some((grammar) => grammars.has(grammar)))) {
    const { library } = framework;
    const users =
      library &&
      new Set([...(await files.find(MANIFEST, library)), ...(await files.find(framework.grammars, library))]);
    const signed = users?.size === 0 ? [] : await files.find(framework.grammars, framework.signs);
    if (users?.size || signed.length > 0) frameworks.push(framework);
    for (const path of signed) {
      const traits = files.traits(path);
      if (traits & Trait.declarations || path.endsWith('.vue')) continue;
      if (!isTestOrMock(path, traits)) main.add(path);
      else if (users?.has(path) ?? true) tests.add(path);
    }
  }
  const table: EndpointTable = { endpoints: [], unresolved: [], unread: [], isCut: false };
  // Tests are run apart, since they mount the real routers under prefixes of their own.
  for (const paths of [main, tests].filter(({ size }) => size > 0)) {
    const interpreter = new Interpreter(new ProjectCode(files, pacer), frameworks);
    await interpreter.runFiles([...paths].sort());
    await runUncalled(interpreter);
    for (const framework of frameworks) await framework.finish?.(interpreter);
    collect(interpreter, table, paths === tests);
  }
  return table;
}

/** Whether a trial is void, since a call of its function, or of one around it, has turned up. */
function isDropped({ called }: Interpreter, trial: Trial | undefined): boolean {
  for (let each = trial; each; each = each.parent) if (called.has(each.code)) return true;
  return false;
}

/** Runs the functions that nothing was seen to call, such as `main`, with what their parameters' types tell. */
async function runUncalled(interpreter: Interpreter): Promise<void> {
  const { functions, called, openCalls } = interpreter;
  const tried = new Set<object>();
  const isMethod = ({ code, self }: FunctionValue): boolean =>
    Boolean(code.receiver ?? self) && code.name !== 'constructor';
  let answered = 0;
  for (let next = 0; next < functions.length || answered < openCalls.length; ) {
    // Methods come last, so that their objects have been constructed.
    const round = functions.slice(next).sort((a, b) => Number(isMethod(a)) - Number(isMethod(b)));
    next = functions.length;
    for (const each of round) {
      const { code, self, scope } = each;
      if (called.has(code) || tried.has(code) || isDropped(interpreter, scope.frame.trial)) continue;
      tried.add(code);
      const frame = {
        ambient: scope.frame.ambient,
        trial: { code, parent: scope.frame.trial },
        callers: [],
        returned: [],
      };
      const instance = self?.kind === 'object' ? self.of.instance : undefined;
      await interpreter.invoke(
        { ...each, self: instance ?? self },
        code.parameters.map(() => UNKNOWN),
        frame,
      );
    }
    const open = openCalls.slice(answered).filter(({ frame }) => !isDropped(interpreter, frame.trial));
    answered = openCalls.length;
    const uncalled = functions.filter(({ code }) => !called.has(code));
    for (const { name, args, frame, code } of open) {
      const named = uncalled.filter((each) => each.code.name === name && each.code.parameters.length === args.length);
      const isOnlyCall = open.every((other) => other.name !== name || other.code === code);
      // With several calls and several methods of one name, there is no telling which gets which router.
      if (named.length === 1 || isOnlyCall) for (const each of named) await interpreter.invoke(each, args, frame);
    }
  }
}

function collect(interpreter: Interpreter, table: EndpointTable, isTest: boolean): void {
  const { files, unread } = interpreter.code;
  const known = new Map<Router, string[]>();
  const prefixes = (router: Router): string[] => {
    const cached = known.get(router);
    if (cached) return cached;
    known.set(router, []);
    const mounted = router.mounts
      .filter(({ trial }) => !isDropped(interpreter, trial))
      .flatMap(({ parent, prefix, replacesOwnPrefix }) =>
        prefixes(parent).map((above) => joinRoute(above, prefix, replacesOwnPrefix ? '' : router.prefix)),
      );
    const all =
      mounted.length > 0 ? [...new Set(mounted)] : [joinRoute(router.isRoot ? '' : UNKNOWN_PART, router.prefix)];
    table.isCut ||= all.length > MAX_PREFIXES;
    known.set(router, all.slice(0, MAX_PREFIXES));
    return prefixes(router);
  };
  const found = new Map<string, Endpoint>();
  const unresolved = new Map<string, { path: string; line: number }>();
  for (const { router, methods, path: own, handler, file: path, line, isClient = false, trial } of interpreter.routes) {
    if (isDropped(interpreter, trial) || isTestOrMock(path, files.traits(path)) !== isTest) continue;
    table.isCut ||= found.size >= MAX_ENDPOINTS;
    if (found.size >= MAX_ENDPOINTS) break;
    if (/^(\/?\{\?\})+\/?$/.test(own) || methods.includes(UNKNOWN_PART)) {
      unresolved.set(`${path}:${line}`, { path, line });
      continue;
    }
    for (const route of prefixes(router).map((prefix) => joinRoute(prefix, own))) {
      for (const method of methods) {
        const endpoint = { method, route, shape: routeShape(route), path, line, handler, isClient, isTest };
        found.set(`${method} ${route} ${path}:${line}`, endpoint);
      }
    }
  }
  table.endpoints.push(
    ...[...found.values()].sort((a, b) => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1)),
  );
  if (isTest) return;
  table.unresolved.push(...unresolved.values());
  table.unread.push(...unread);
  table.isCut ||= interpreter.isExhausted;
}
