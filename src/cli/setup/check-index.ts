import { PREDATES_MASKS, predatesMasks } from '../../indexer/analysis-revision.ts';
import { factsOf } from '../../tools/read/listings.ts';
import { staleRemarks, stateWords } from '../../tools/stale-remarks.ts';
import { libraryOf } from '../library.ts';
import { commandLine } from '../shell.ts';
import { type Finding, ok, warning } from './findings.ts';
import { filesOf, type Launch } from './launch.ts';

/** How fresh each project that the server lists is. The facts come from its index, since a reply is only text. */
export async function checkIndex(launch: Launch, names: string[]): Promise<Finding[]> {
  const { config, index } = filesOf(launch);
  // `serve DIR...` keeps an index of its own up to date.
  if (!config && !index) return names.map(ok);
  const cure = rebuildCure(launch);
  const library = await libraryOf({ config, index, project: names });
  return library.withCall(undefined, async ({ searcher: { projects }, states }) => {
    const found = await states.ofProjects(projects);
    const findings = projects.map((project, at) => {
      const state = stateWords(found[at]);
      const text = `${project.name}  ${factsOf(project, state)}`;
      return state ? warning(text, cure) : ok(text);
    });
    const unread = staleRemarks(found.filter(({ project }) => project?.stale !== undefined));
    const warnings = [...unread, ...(projects.some(predatesMasks) ? [PREDATES_MASKS] : [])];
    return [...findings, ...warnings.map((text) => warning(text, cure))];
  });
}

export function rebuildCure(launch: Launch): string {
  const flags = Object.entries(filesOf(launch)).flatMap(([flag, file]) => (file ? [`--${flag}`, file] : []));
  if (flags.length === 0) return 'Check that its folders can be read. "project-index clean" drops a cached index.';
  return `Rebuild the index: ${commandLine(['project-index', 'build', ...flags])}`;
}
