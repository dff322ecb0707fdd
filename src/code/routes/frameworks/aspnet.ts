/** ASP.NET Core: controllers, routed by attributes or by convention, and minimal APIs. */
import type { Framework, Program, RuleCall } from '../framework.ts';
import { ANY_METHOD, httpMethod, joinRoute, UNKNOWN_PART } from '../route-pattern.ts';
import { newRouter } from '../values.ts';
import { annotationLike, classesIn, readClass } from './annotated.ts';

const ROUTING = /^(Route|AcceptVerbs|Http(Get|Post|Put|Patch|Delete|Head|Options))$/;
const CONVENTION = /^Map(Default)?ControllerRoute$/;
const DEFAULT_PATTERN = '{controller}/{action}/{id?}';
const TOKEN = /\[(controller|action|area)\]|\{(controller|action|area)\b[^{}]*\}/gi;

async function readControllers(program: Program): Promise<void> {
  const root = newRouter(aspNet.name, true);
  const conventions: string[] = [];
  for (const call of program.calls.filter(({ name }) => CONVENTION.test(name))) {
    conventions.push((await call.text('pattern', 1)) ?? DEFAULT_PATTERN);
  }
  for (const type of classesIn(program, 'c-sharp').filter(({ code }) => !code.isAbstract)) {
    const { annotations, methods, libraryBases } = await readClass(program, type, ROUTING);
    const isController =
      /Controller$/.test(type.code.name) || libraryBases.some((name) => /Controller(Base)?$/.test(name));
    if (
      (!isController && !annotationLike(annotations, /^(Api)?Controller$/)) ||
      annotationLike(annotations, /^NonController$/)
    )
      continue;
    // The nearest class that has routes hides those of the classes above it.
    const declared = annotations.filter(({ name }) => name === 'Route' || name === 'RoutePrefix');
    const prefixes: string[] = [];
    for (const each of declared.filter(({ scope }) => scope === declared[0].scope))
      prefixes.push((await each.text('template', 0)) ?? '');
    const area = await annotationLike(annotations, /^Area$/)?.text(0);
    const [convention] = conventions.filter(
      (pattern) => /\{action\b/.test(pattern) && /\{area\b/.test(pattern) === Boolean(area),
    );
    for (const { code, annotations, handler } of methods) {
      if (!code.isPublic || annotationLike(annotations, /^NonAction$/) || /^(Dispose|OnAction)/.test(handler.name))
        continue;
      const action = (await annotationLike(annotations, /^ActionName$/)?.text(0)) ?? handler.name.replace(/Async$/, '');
      const tokens: Record<string, string | undefined> = {
        controller: type.code.name.replace(/Controller$/, ''),
        action,
        area,
      };
      const marks: { call?: RuleCall; verbs?: string[]; template?: string }[] = [];
      for (const call of annotations.filter(({ name }) => ROUTING.test(name))) {
        const verb = httpMethod(call.name.slice(4));
        const verbs = call.name === 'AcceptVerbs' ? await call.methods(0) : verb ? [verb] : undefined;
        marks.push({ call, verbs, template: await call.text('template', call.name === 'AcceptVerbs' ? 'Route' : 0) });
      }
      const bare = marks.flatMap(({ verbs, template }) => (template === undefined && verbs) || []);
      const routes = marks.filter(({ template }) => template !== undefined);
      if (routes.every(({ verbs }) => verbs) && (bare.length > 0 || routes.length === 0)) {
        routes.push({ call: marks.find(({ template }) => template === undefined)?.call });
      }
      for (const { call, verbs, template } of routes) {
        const isAbsolute = /^~?\//.test(template ?? '');
        const byConvention = prefixes.length === 0 && template === undefined;
        const paths = byConvention
          ? [convention]
          : (isAbsolute || prefixes.length === 0 ? [''] : prefixes).map((prefix) =>
              joinRoute(prefix, template?.replace(/^~/, '') ?? ''),
            );
        // Without an attribute, a method of a base class or under a plain prefix is seldom meant as an action.
        if (!call && (handler.owner !== type.code.name || !(byConvention || /\[action\]/.test(paths[0])))) continue;
        for (const path of paths.filter(Boolean)) {
          program.routes.push({
            router: root,
            methods: verbs || (bare.length > 0 ? bare : [ANY_METHOD]),
            path: path.replace(TOKEN, (_, a, b) => tokens[(a ?? b).toLowerCase()] ?? UNKNOWN_PART),
            handler,
            file: call?.scope.file.path ?? type.scope.file.path,
            line: call?.code.line ?? code.line,
          });
        }
      }
    }
  }
}

export const aspNet: Framework = {
  name: 'ASP.NET Core',
  grammars: ['c-sharp'],
  signs: [
    '[Http',
    '[Route',
    'Controller :',
    'Controller(',
    '.MapGet',
    '.MapPost',
    '.MapPut',
    '.MapPatch',
    '.MapDelete',
    '.MapGroup',
    '.MapMethods',
    'ControllerRoute',
    'WebApplication',
  ],
  types: { root: /^(WebApplication|IApplicationBuilder)$/, group: /^(IEndpointRouteBuilder|RouteGroupBuilder)$/ },
  async onLibraryCall({ name }) {
    return /^WebApplication\.Create(\w*Builder\(\)\.Build)?$/.test(name) ? newRouter(aspNet.name, true) : undefined;
  },
  async onRouterCall(router, call) {
    const verb = call.name.startsWith('Map') && httpMethod(call.name.slice(3));
    if (call.name === 'MapGroup') return call.group(router, await call.text('prefix', 0));
    if (call.name === 'UseEndpoints') await call.runWith(await call.value(0), router);
    else if (verb || call.name === 'MapMethods') {
      const verbs = verb ? [verb] : ((await call.methods('httpMethods', 1)) ?? []);
      // Some projects' own overloads take the handler first.
      const isSwapped = (await call.value(0))?.kind === 'function';
      const path = await call.text('pattern', isSwapped ? 1 : 0);
      call.addRoute(router, verbs, path, await call.handler('handler', isSwapped ? 0 : -1));
    } else return undefined;
    return router;
  },
  keptCalls: CONVENTION,
  finish: readControllers,
};
