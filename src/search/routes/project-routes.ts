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
import { lookUp } from '../paths.ts';
import { filterScope, wholeProjects } from '../usages/scans.ts';

/** Each is worked out from one project alone, so it is the same for every caller who may see that project. */
const endpointTables = new WeakMap<Tree, EndpointTable>();
const operationLists = new WeakMap<Tree, Operation[]>();
const searches = new WeakMap<Tree, Map<string, string[]>>();

/** The number of a file that the project is known to have. */
export function fileNumber(project: Tree, path: string): number {
  return lookUp(project, path)?.start ?? project.firstFile;
}

async function findFiles(
  context: SearchContext,
  project: Tree,
  types: FileTypes,
  texts: readonly string[],
  pattern: RegExp,
): Promise<string[]> {
  const scope = filterScope(wholeProjects(context, [project]), (path, file) => {
    const isWanted = types instanceof RegExp ? types.test(path) : types.some((type) => type === grammarFor(path));
    return isWanted && !path.endsWith('.min.js') && !(context.files.traits(file) & Trait.vendored);
  });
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
