/** Spring MVC and WebFlux controllers, and the clients that are declared with the same annotations. */
import type { Framework, RuleCall } from '../framework.ts';
import { ANY_METHOD, httpMethod, joinRoute } from '../route-pattern.ts';
import { newRouter } from '../values.ts';
import { annotationLike, applicationSettings, classesIn, hasAnnotation, readClass, withSettings } from './annotated.ts';

const MAPPING = /^(Request|Get|Post|Put|Patch|Delete|Http)(Mapping|Exchange)$/;
const BASE_PATH_KEYS = [
  ['server.servlet.context-path', 'server.servlet.contextPath', 'server.context-path', 'spring.webflux.base-path'],
  ['spring.mvc.servlet.path'],
];

async function paths(mapping: RuleCall | undefined): Promise<string[]> {
  const given = await mapping?.texts('value', 'path', 'url', 0);
  return given?.length ? given : [''];
}

export const spring: Framework = {
  name: 'Spring',
  grammars: ['java', 'kotlin'],
  signs: [
    'RequestMapping',
    'GetMapping',
    'PostMapping',
    'PutMapping',
    'PatchMapping',
    'DeleteMapping',
    '@RestController',
    '@Controller',
    '@FeignClient',
    'service.annotation.',
  ],
  async finish(program) {
    const settingsFor = applicationSettings(program);
    const classes = [];
    for (const type of classesIn(program, 'java', 'kotlin'))
      classes.push({ type, ...(await readClass(program, type, MAPPING)) });
    const inherited = new Set(classes.flatMap(({ bases }) => bases));
    for (const { type, annotations, methods } of classes) {
      if (inherited.has(type) && (type.code.isAbstract || !hasAnnotation(type.code, /Controller$/))) continue;
      const feign = annotationLike(annotations, /^FeignClient$/);
      const settings = settingsFor(type.scope.file.path);
      const basePath = BASE_PATH_KEYS.map((keys) => keys.map((key) => settings.get(key)).find(Boolean) ?? '');
      const shared = annotationLike(annotations, MAPPING);
      for (const { annotations, handler } of methods) {
        const mapping = annotationLike(annotations, MAPPING);
        if (!mapping) continue;
        const isClient = Boolean(feign) || (mapping.name.endsWith('Exchange') && type.code.isAbstract);
        const base = isClient ? ((await feign?.text('path')) ?? '') : joinRoute(...basePath);
        const verb = httpMethod(MAPPING.exec(mapping.name)?.[1]);
        const verbs = verb
          ? [verb]
          : ((await mapping.methods('method')) ?? (await shared?.methods('method')) ?? [ANY_METHOD]);
        for (const prefix of await paths(shared)) {
          const router = newRouter(spring.name, true, withSettings(joinRoute(base, prefix), settings));
          for (const path of await paths(mapping)) {
            mapping.addRoute(router, verbs, withSettings(path, settings), handler).isClient = isClient;
          }
        }
      }
    }
  },
};
