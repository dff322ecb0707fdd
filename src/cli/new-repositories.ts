/** The part of `status` that names the repositories which have been cloned since `--each` listed their folder. */
import { chooseRepositories, missingRefs } from '../indexer/found-repositories.ts';
import type { IndexLocation } from '../store/location.ts';
import type { ProjectSpec } from '../store/rules.ts';
import { searchFolder } from './each.ts';
import { type EachFolder, readOrigin } from './index-origin.ts';
import { ruleWords } from './options.ts';
import { ownCommand } from './shell.ts';

/** With a config of the user's own, `build` takes no folders, so what it was once given does not count. */
export async function newRepositories(
  location: IndexLocation,
  projects: readonly ProjectSpec[],
  hasConfig: boolean,
): Promise<string[]> {
  const folders = readOrigin(location).each.filter(({ setup }) => setup || !hasConfig);
  const seen = new Set(folders.flatMap((each) => each.seen));
  const found = folders.flatMap((each) =>
    searchFolder(each.folder).roots.flatMap((root) => (seen.has(root) ? [] : { root, under: each.folder, each })),
  );
  const lines: string[] = [];
  for (const { name, root } of chooseRepositories(found, projects).chosen) {
    const each = found.findLast((repository) => repository.root === root)?.each;
    if (!each || projects.some((project) => project.root === root)) continue;
    const advice = await howToAdd(`${name}=${root}`, root, each, location);
    lines.push(`${name}  ${root}`, `  not indexed, since it is new in ${each.folder}: ${advice}`);
  }
  return lines;
}

/** The command names this one alone, since the same `--each` again would undo the rules that others have got since. */
async function howToAdd(argument: string, root: string, each: EachFolder, location: IndexLocation): Promise<string> {
  const { setup, here, rules } = each;
  const versions = rules.versions || [];
  const missing = await missingRefs(root, rules.ref || undefined, versions);
  if (missing.ref) return `it has no ${missing.ref}`;
  const flags = ruleWords({ ...rules, versions: versions.filter((glob) => !missing.globs.includes(glob)) });
  return `${here ? `in ${here}, ` : ''}run "${ownCommand([...(setup ?? ['build', '--index', location.manifest]), argument, ...flags])}"`;
}
