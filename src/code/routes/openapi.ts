/** Reads the operations of a project's OpenAPI 2 and 3 files. */
import { posix } from 'node:path';
import { groupBy } from '../../collections.ts';
import type { Pacer } from '../../pacer.ts';
import { folderOf } from '../../text/paths.ts';
import { readKeys } from './keyed-lines.ts';
import type { ProjectFiles } from './project-code.ts';
import { httpMethod, joinRoute, type RouteShape, routeShape } from './route-pattern.ts';

export interface Operation {
  method: string;
  /** With the base path of the specification's first server. */
  route: string;
  /** Without that base path, which often differs from the one in the code. */
  shape: RouteShape;
  path: string;
  /** The lines of its method and of its `operationId`. */
  line: number;
  id?: { name: string; line: number };
}

const VERSION_KEY = /(?<![\w-])(openapi|swagger)["']?\s*:\s*["']?[23]\.\d/;

export async function findOperations(files: ProjectFiles, pacer: Pacer): Promise<Operation[]> {
  const operations: Operation[] = [];
  for (const path of await files.find(/\.(json|ya?ml)$/i, ['openapi', 'swagger'], VERSION_KEY)) {
    if (!(await pacer.proceed())) break;
    const keys = readKeys(path, files.read(path), 4);
    const server = keys.find(({ keys }) => ['basePath', 'servers - url'].includes(keys.join(' ')))?.value ?? '';
    const base = server.replace(/^([^/]*\/\/[^/]*|\{\w+\})/, '');
    const inItems = keys.filter(({ keys }) => keys[0] === 'paths' && keys.length > 2);
    for (const [route, lines] of groupBy(inItems, ({ keys }) => keys[1])) {
      const item = lines.map((each) => ({ ...each, keys: each.keys.slice(2) }));
      const target = item.find(({ keys }) => keys[0] === '$ref')?.value;
      const source = (target && followReference(files, path, target)) || { path, item };
      for (const { keys, line } of route.startsWith('/') ? source.item : []) {
        const method = keys.length === 1 && httpMethod(keys[0]);
        if (!method) continue;
        const id = source.item.find((each) => each.keys[0] === keys[0] && each.keys[1] === 'operationId');
        const place = { path: source.path, line, id: id && { name: id.value, line: id.line } };
        operations.push({ method, route: joinRoute(base, route), shape: routeShape(route), ...place });
      }
    }
  }
  return operations;
}

/** A path item that stands in another served file. */
function followReference(files: ProjectFiles, from: string, target: string) {
  const [name, pointer = ''] = target.split('#');
  const path = name ? posix.join(folderOf(from), name) : from;
  if (!files.paths.includes(path)) return undefined;
  const steps = pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replace(/%7B/gi, '{').replace(/%7D/gi, '}'));
  const item = readKeys(path, files.read(path), steps.length + 2)
    .filter(({ keys }) => steps.every((step, at) => keys[at] === step))
    .map((each) => ({ ...each, keys: each.keys.slice(steps.length) }));
  return { path, item };
}
