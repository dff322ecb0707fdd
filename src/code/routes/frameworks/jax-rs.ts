/** JAX-RS resources with their sub-resources, and the clients of MicroProfile and Retrofit, which look alike. */
import type { Framework, Program } from '../framework.ts';
import { HTTP_METHODS, joinRoute, UNKNOWN_PART } from '../route-pattern.ts';
import { type ClassValue, newRouter, type Router } from '../values.ts';
import {
  type AnnotatedClass,
  annotationLike,
  applicationSettings,
  classesIn,
  hasAnnotation,
  readClass,
  withSettings,
} from './annotated.ts';

const VERB = new RegExp(`^(${HTTP_METHODS.join('|')})$`);
const PATH = /^Path$/;
const BASE_PATH_KEYS = ['quarkus.rest.path', 'quarkus.resteasy.path', 'spring.jersey.application-path'];

async function applicationPath(classes: Iterable<AnnotatedClass>): Promise<string | undefined> {
  const declared = [...classes].flatMap(({ annotations }) => annotationLike(annotations, /^ApplicationPath$/) ?? []);
  if (declared.length > 1) return UNKNOWN_PART;
  return declared[0]?.text('value', 0);
}

async function readResources(program: Program): Promise<void> {
  const classes = new Map<ClassValue, AnnotatedClass>();
  for (const type of classesIn(program, 'java', 'kotlin')) classes.set(type, await readClass(program, type, VERB));
  const inherited = new Set([...classes.values()].flatMap(({ bases }) => bases));
  const [basePath, settingsFor] = [await applicationPath(classes.values()), applicationSettings(program)];
  const routers = new Map(
    [...classes.keys()].map((type): [ClassValue, Router] => [type, newRouter(jaxRs.name, false)]),
  );
  for (const [type, { annotations, methods }] of classes) {
    const isOwnResource = !type.code.isAbstract && hasAnnotation(type.code, PATH);
    const router = routers.get(type);
    if (!router || (inherited.has(type) && !isOwnResource)) continue;
    const settings = settingsFor(type.scope.file.path);
    const isRestClient = Boolean(annotationLike(annotations, /^(RegisterRestClient|FeignClient)$/));
    const own = await annotationLike(annotations, PATH)?.text('value', 0);
    if (own !== undefined) {
      const base = basePath ?? BASE_PATH_KEYS.map((key) => settings.get(key)).find(Boolean) ?? '';
      const prefix = isRestClient ? '' : joinRoute(settings.get('quarkus.http.root-path') ?? '', base);
      router.mounts.push({ parent: newRouter(jaxRs.name, true, withSettings(prefix, settings)), prefix: own });
    }
    for (const { code, annotations, handler } of methods) {
      const [verb, path] = [annotationLike(annotations, VERB), annotationLike(annotations, PATH)];
      const line = annotationLike(annotations, /^RequestLine$/);
      const [lineVerb, linePath] = (await line?.text('value', 0))?.split(' ') ?? [];
      // Only in Retrofit does the method's annotation hold the path.
      const clientPath = linePath ?? (await verb?.text('value', 0));
      if (clientPath !== undefined) {
        const route = (line ?? verb)?.addRoute(
          newRouter(jaxRs.name, true),
          [lineVerb ?? verb?.name],
          clientPath,
          handler,
        );
        if (route) route.isClient = true;
      } else if (verb) {
        (path ?? verb).addRoute(router, [verb.name], await path?.text('value', 0), handler).isClient = isRestClient;
      } else if (path && code.result) {
        const located = await program.forceExpression(code.result, path.scope);
        const targets = [...classes].filter(
          ([each, { bases }]) => each === located || bases.some((base) => base === located),
        );
        for (const [each] of targets) await path.mount(router, await path.text('value', 0), routers.get(each));
      }
    }
  }
}

export const jaxRs: Framework = {
  name: 'JAX-RS',
  grammars: ['java', 'kotlin'],
  signs: [
    '.ws.rs.GET',
    '.ws.rs.POST',
    '.ws.rs.PUT',
    '.ws.rs.PATCH',
    '.ws.rs.DELETE',
    '.ws.rs.Path;',
    '.ws.rs.*',
    '@Path(',
    '@ApplicationPath',
    'retrofit2.http',
    '@RequestLine',
  ],
  finish: readResources,
};
