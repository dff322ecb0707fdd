/** Gives the code that reads routes a project's served files, and keeps what it finds for as long as the index stands. */
import { type EndpointTable, findEndpoints } from '../../code/routes/endpoints.ts';
import { findOperations, type Operation } from '../../code/routes/openapi.ts';
import type { ProjectFiles } from '../../code/routes/project-code.ts';
import type { Tree } from '../../store/snapshot.ts';
import type { SearchContext } from '../context.ts';
import { escapeRegExp, spellingsMatcher } from '../grep/line-matcher.ts';
import { scan } from '../grep/scan.ts';
import { wholeProjects } from './project-scans.ts';

/** Each is worked out from one project alone, so it is the same for every caller who may see that project. */
const endpointTables = new WeakMap<Tree, EndpointTable>();
const operationLists = new WeakMap<Tree, Operation[]>();
const fileNumbers = new WeakMap<Tree, Map<string, number>>();

/** The number of a file that the project is known to have. */
export function fileNumber(project: Tree, path: string): number {
  const numbers = fileNumbers.get(project) ?? new Map(project.files.map((each, at) => [each, at]));
  fileNumbers.set(project, numbers);
  return project.firstFile + (numbers.get(path) ?? 0);
}

function projectFiles(context: SearchContext, project: Tree): ProjectFiles {
  const scope = wholeProjects(context, [project]);
  return {
    paths: project.files,
    read: (path) => context.files.bytes(fileNumber(project, path)).toString(),
    traits: (path) => context.files.traits(fileNumber(project, path)),
    async find(texts, pattern = new RegExp(texts.map(escapeRegExp).join('|'))) {
      const found = new Set<number>();
      await scan(context, scope, spellingsMatcher(texts, pattern), (file) => Boolean(found.add(file)));
      return [...found].map((file) => project.files[file - project.firstFile]);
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
