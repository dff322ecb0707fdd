/** Gives the code that reads routes a project's served files, and keeps what it finds for as long as the index stands. */

import { grammarFor } from '../../code/grammars.ts';
import { type EndpointTable, findEndpoints } from '../../code/routes/endpoints.ts';
import { findOperations, type Operation } from '../../code/routes/openapi.ts';
import type { FileTypes, ProjectFiles } from '../../code/routes/project-code.ts';
import type { Tree } from '../../store/snapshot.ts';
import { escapeRegExp } from '../../text/escapes.ts';
import { Trait } from '../../text/file-traits.ts';
import type { SearchContext } from '../context.ts';
import { spellingsMatcher } from '../grep/line-matcher.ts';
import { scan } from '../grep/scan.ts';
import { wholeProjects } from './project-scans.ts';

/** Each is worked out from one project alone, so it is the same for every caller who may see that project. */
const endpointTables = new WeakMap<Tree, EndpointTable>();
const operationLists = new WeakMap<Tree, Operation[]>();
const searches = new WeakMap<Tree, Map<string, string[]>>();
const fileNumbers = new WeakMap<Tree, Map<string, number>>();

/** The number of a file that the project is known to have. */
export function fileNumber(project: Tree, path: string): number {
  const numbers = fileNumbers.get(project) ?? new Map(project.files.map((each, at) => [each, at]));
  fileNumbers.set(project, numbers);
  return project.firstFile + (numbers.get(path) ?? 0);
}

async function findFiles(
  context: SearchContext,
  project: Tree,
  types: FileTypes,
  texts: readonly string[],
  pattern: RegExp,
): Promise<string[]> {
  const scope = wholeProjects(context, [project]);
  for (const [at, path] of project.files.entries()) {
    const isWanted = types instanceof RegExp ? types.test(path) : types.some((type) => type === grammarFor(path));
    const file = project.firstFile + at;
    if (!isWanted || path.endsWith('.min.js') || context.files.traits(file) & Trait.vendored) scope.files[file] = 0;
  }
  const matcher = spellingsMatcher(texts, pattern);
  // Looking for the bytes costs far less than decoding a block.
  const matchesIn = (block: Buffer) => (texts.some((text) => block.includes(text)) ? matcher.matchesIn(block) : []);
  const found = new Set<number>();
  await scan(context, scope, { ...matcher, matchesIn }, (file) => Boolean(found.add(file)));
  return [...found].map((file) => project.files[file - project.firstFile]);
}

function projectFiles(context: SearchContext, project: Tree): ProjectFiles {
  const searched = searches.get(project) ?? new Map<string, string[]>();
  searches.set(project, searched);
  return {
    paths: project.files,
    read: (path) => context.files.bytes(fileNumber(project, path)).toString(),
    traits: (path) => context.files.traits(fileNumber(project, path)),
    async find(types, texts, pattern = new RegExp(texts.map(escapeRegExp).join('|'))) {
      const key = `${types} ${pattern}`;
      const paths = searched.get(key) ?? (await findFiles(context, project, types, texts, pattern));
      if (!context.pacer.timedOut) searched.set(key, paths);
      return paths;
    },
  };
}

/** What was cut short by the time limit is not kept. The files that were parsed are, so the next call gets further. */
export async function readEndpoints(context: SearchContext, project: Tree): Promise<EndpointTable> {
  const table = endpointTables.get(project) ?? (await findEndpoints(projectFiles(context, project), context.pacer));
  if (!context.pacer.timedOut) endpointTables.set(project, table);
  return table;
}

export async function readOperations(context: SearchContext, project: Tree): Promise<Operation[]> {
  const operations =
    operationLists.get(project) ?? (await findOperations(projectFiles(context, project), context.pacer));
  if (!context.pacer.timedOut) operationLists.set(project, operations);
  return operations;
}
