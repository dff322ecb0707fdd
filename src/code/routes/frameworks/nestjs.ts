/** NestJS controllers, with the global prefix, versions in the URI, and the prefixes that `RouterModule` gives. */
import type { Framework, Program, RuleCall } from '../framework.ts';
import { closest } from '../project-code.ts';
import { ANY_METHOD, httpMethod, joinRoute, routeShape } from '../route-pattern.ts';
import { flatItems, itemNamed, newRouter, originOf, textIn, type Value } from '../values.ts';
import { annotationLike, classesIn, readClass } from './annotated.ts';

const VERB = /^(Get|Post|Put|Patch|Delete|Head|Options|All|Sse)$/;

/** The call of this name in the application that a file belongs to. */
function nearestCall({ calls }: Program, name: string, path: string): RuleCall | undefined {
  const application = (file: string): string => file.replace(/(^|\/)src\/.*|[^/]*$/, '$1');
  const all = calls.filter((call) => call.name === name);
  const files = all.map(({ scope }) => scope.file.path);
  const nearest = closest(
    files.filter((file) => path.startsWith(application(file))),
    path,
  );
  return all[files.indexOf(nearest ?? '')];
}

/** The prefix of each controller whose module is registered with `RouterModule`. */
async function modulePrefixes(program: Program): Promise<Map<Value, string>> {
  const prefixes = new Map<Value, string>();
  const visit = async (routes: Value | undefined, above: string, depth: number): Promise<void> => {
    for (const item of depth < 8 && routes ? flatItems(await program.force(routes)) : []) {
      const path = itemNamed(item, 'path');
      const prefix = joinRoute(above, path ? textIn(await program.force(path)) : '');
      const module = await program.force(itemNamed(item, 'module') ?? item);
      const declaration = module.kind === 'class' && (await readClass(program, module, VERB)).annotations[0];
      for (const controller of (declaration && (await declaration.items('controllers'))) || [])
        prefixes.set(controller, prefix);
      await visit(itemNamed(item, 'children'), prefix, depth + 1);
    }
  };
  for (const type of classesIn(program, 'typescript', 'tsx')) {
    const isRouting = program.code.files.read(type.scope.file.path).includes('RouterModule.');
    if (isRouting)
      await annotationLike((await readClass(program, type, VERB)).annotations, /^Module$/)?.value('imports');
  }
  for (const call of program.calls) {
    const { callee } = call.code;
    if (callee.kind === 'member' && callee.of.kind === 'name' && callee.of.name === 'RouterModule')
      await visit(await call.value(0), '', 0);
  }
  return prefixes;
}

async function versionSegments(versioning: RuleCall | undefined, declared: Value[] | undefined): Promise<string[]> {
  const type = await versioning?.value('type');
  if (!versioning || (type && !originOf(type).endsWith('URI'))) return [''];
  const prefix = await versioning.value('prefix');
  const versions = declared ?? (await versioning.items('defaultVersion')) ?? [];
  const lead = prefix ? (prefix.kind === 'text' ? prefix.text : '') : 'v';
  const segments = versions.map((each) => (originOf(each).endsWith('VERSION_NEUTRAL') ? '' : lead + textIn(each)));
  return segments.length > 0 ? segments : [''];
}

export const nestJs: Framework = {
  name: 'NestJS',
  grammars: ['typescript', 'tsx'],
  library: ['@nestjs/'],
  signs: ['@Controller(', 'setGlobalPrefix', 'enableVersioning', 'RouterModule.register'],
  keptCalls: /^(setGlobalPrefix|enableVersioning|register)$/,
  async finish(program) {
    const prefixes = await modulePrefixes(program);
    const root = newRouter(nestJs.name, true);
    for (const type of classesIn(program, 'typescript', 'tsx')) {
      const { annotations, methods } = await readClass(program, type, VERB);
      const controller = annotationLike(annotations, /^Controller$/);
      if (!controller || type.code.isAbstract) continue;
      const { path: file } = type.scope.file;
      const [global, versioning] = ['setGlobalPrefix', 'enableVersioning'].map((name) =>
        nearestCall(program, name, file),
      );
      const excluded = ((await global?.items('exclude')) ?? []).map((each) =>
        routeShape(textIn(itemNamed(each, 'path') ?? each)),
      );
      const options = await controller.value(0);
      const hasOptions = options?.kind === 'list' && options.items.some(({ key }) => key);
      const bases = (await controller.texts(hasOptions ? 'path' : 0)) ?? [''];
      for (const { annotations, handler } of methods) {
        const verb = annotationLike(annotations, VERB);
        if (!verb) continue;
        const method = verb.name === 'Sse' ? 'GET' : (httpMethod(verb.name) ?? ANY_METHOD);
        const declared =
          (await annotationLike(annotations, /^Version$/)?.items(0)) ?? (await controller.items('version'));
        const tails = (await verb.texts(0)) ?? [''];
        for (const path of bases.flatMap((base) =>
          tails.map((tail) => joinRoute(prefixes.get(type) ?? '', base, tail)),
        )) {
          const isExcluded = excluded.some((shape) => shape.join() === routeShape(path).join());
          const prefix = isExcluded ? '' : ((await global?.text(0)) ?? '');
          for (const version of await versionSegments(versioning, declared))
            verb.addRoute(root, [method], joinRoute(prefix, version, path), handler);
        }
      }
    }
  },
};
