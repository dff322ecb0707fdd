/** Symfony: `Route` as an attribute or in a comment, and the routes and prefixes of its YAML files. */
import { posix } from 'node:path';
import { folderOf } from '../../../text/paths.ts';
import type { Framework, Program } from '../framework.ts';
import { readKeys } from '../keyed-lines.ts';
import { ANY_METHOD, joinRoute, UNKNOWN_PART } from '../route-pattern.ts';
import { newRouter } from '../values.ts';
import { annotationLike, classesIn, readClass } from './annotated.ts';

const ROUTE = /^Route$/;
const ROUTE_FILE = /(^|\/)config\/(.*\/)?rout(es|ing)(\/[^/]+)?\.ya?ml$/;

/** A container's parameter may be set anywhere, and is often taken from the environment. */
const withoutParameters = (path: string): string => path.replace(/%[\w.()]+%/g, UNKNOWN_PART);

/** Adds the routes that the files declare, and returns the prefixes that they give to folders of controllers. */
function readRouteFiles({ code, routes }: Program): { resource: string; prefix: string }[] {
  const imports: { resource: string; prefix: string }[] = [];
  for (const file of code.files.paths.filter((path) => ROUTE_FILE.test(path))) {
    const keys = readKeys(file, code.files.read(file), 3);
    for (const entry of keys.filter(({ keys }) => keys.length === 1)) {
      const option = (...names: string[]): string =>
        keys
          .flatMap(({ keys, value }) =>
            keys[0] === entry.keys[0] && names.includes(keys.slice(1).join(' ')) ? [value] : [],
          )
          .join(' ')
          .trim();
      const [resource, path] = [option('resource', 'resource path'), option('path')];
      if (resource)
        imports.push({ resource: posix.join(folderOf(file), resource.replace(/\*.*/, '')), prefix: option('prefix') });
      if (!path.startsWith('/')) continue;
      const [owner, name = '__invoke'] = option('controller', 'defaults _controller').replace(/.*\\/, '').split('::');
      routes.push({
        // Only the application's own file is sure to be imported without a prefix.
        router: newRouter(symfony.name, !/Resources\/config/.test(file)),
        methods: option('methods', 'methods -')
          .toUpperCase()
          .match(/[A-Z]+/g) ?? [ANY_METHOD],
        path: withoutParameters(path),
        handler: owner ? { name, owner, isMethod: true } : undefined,
        file,
        line: entry.line,
      });
    }
  }
  return imports.sort((a, b) => b.resource.length - a.resource.length);
}

export const symfony: Framework = {
  name: 'Symfony',
  grammars: ['php'],
  library: ['Symfony\\Component\\Routing', 'symfony/framework-bundle', 'FrameworkExtraBundle'],
  signs: ['#[Route', '@Route(', 'MicroKernelTrait'],
  async finish(program) {
    const imports = readRouteFiles(program);
    for (const type of classesIn(program, 'php').filter(({ code }) => !code.isAbstract)) {
      const { annotations, methods } = await readClass(program, type, ROUTE);
      const shared = annotationLike(annotations.slice(0, type.code.annotations.length), ROUTE);
      const imported = imports.find(({ resource }) => type.scope.file.path.startsWith(resource))?.prefix ?? '';
      const router = newRouter(
        symfony.name,
        true,
        withoutParameters(joinRoute(imported, (await shared?.text('path', 0)) ?? '')),
      );
      const routed = methods.flatMap(({ annotations, handler }) =>
        annotations.filter(({ name }) => ROUTE.test(name)).map((route) => ({ route, handler })),
      );
      const invoked = methods.find(({ code }) => code.name === '__invoke');
      if (routed.length === 0 && invoked)
        shared?.addRoute(router, (await shared.methods('methods')) ?? [ANY_METHOD], '', invoked.handler);
      for (const { route, handler } of routed) {
        const verbs = (await route.methods('methods')) ?? (await shared?.methods('methods')) ?? [ANY_METHOD];
        for (const path of (await route.texts('path', 0)) ?? [''])
          route.addRoute(router, verbs, withoutParameters(path), handler);
      }
    }
  },
};
