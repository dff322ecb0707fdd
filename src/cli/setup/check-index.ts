/** Checks the index of a registered server, and says how to rebuild it. */

import { PREDATES_MASKS, predatesMasks } from '../../gate/analysis-revision.ts';
import { Problem } from '../../problem.ts';
import { readManifest } from '../../store/manifest.ts';
import { factsOf } from '../../tools/read/listings.ts';
import { staleRemarks, stateWords } from '../../tools/stale-remarks.ts';
import { openIndex } from '../open-index.ts';
import { locationOf } from '../options.ts';
import { ownCommand } from '../shell.ts';
import { type Finding, ok, warning } from './findings.ts';
import { fileFlags, filesOf, type Launch } from './launch.ts';

/** How fresh each project that the server lists is. The facts come from its index, since a reply is only text. */
export async function checkIndex(launch: Launch, names: string[]): Promise<Finding[]> {
  const { config, index } = filesOf(launch);
  // `serve DIR...` keeps an index of its own up to date.
  if (!config && !index) return names.map(ok);
  const cure = rebuildCure(launch);
  const rootCure = (root: string): string => `Make ${root} readable again, or give the project its new root. ${cure}`;
  const access = await openIndex({ config, index, project: names });
  return access.withCall(undefined, async ({ searcher: { projects }, states }) => {
    const found = await states.ofProjects(projects);
    const findings = projects.map((project, at) => {
      const state = stateWords(found[at]);
      const text = `${project.name}  ${factsOf(project, state)}`;
      if (!state) return ok(text);
      return warning(text, found[at].state === 'unreachable' ? rootCure(project.root) : cure);
    });
    const unread = found.flatMap((each) => {
      const { project } = each;
      return project?.stale === undefined
        ? []
        : staleRemarks([each]).map((text) => warning(`${text}\n${project.stale}`, `Mend that. ${cure}`));
    });
    return [...findings, ...unread, ...(projects.some(predatesMasks) ? [warning(PREDATES_MASKS, cure)] : [])];
  });
}

export function rebuildCure(launch: Launch): string {
  const flags = fileFlags(launch);
  if (flags.length === 0) return `Check that its folders can be read. "${ownCommand(['clean'])}" drops a cached index.`;
  // A build takes its rules from the config, or else from the index.
  if (filesOf(launch).config || isIndexReadable(launch)) return `Rebuild the index: ${ownCommand(['build', ...flags])}`;
  return `Build the index, giving its folders and rule flags: ${ownCommand(['build', ...flags, '--replace', 'DIR...'])}`;
}

export function isIndexReadable(launch: Launch): boolean {
  try {
    return fileFlags(launch).length > 0 && readManifest(locationOf(filesOf(launch))) !== undefined;
  } catch (error) {
    if (error instanceof Problem) return false;
    throw error;
  }
}
