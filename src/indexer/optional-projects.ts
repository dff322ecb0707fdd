import { RefProblem, Repository } from '../sources/git/repository.ts';
import type { PreviousIndex } from './previous-index.ts';
import type { WantedProject } from './project-specs.ts';

/**
 * `--each` gives one `--ref` or `--versions` to many repositories, and some will lack it. A new project that lacks the
 * ref is left out, and a new glob is dropped where it matches nothing. What they all lack is taken for a typing
 * mistake, and stays in to stop the build.
 */
export async function fitOptionalProjects(
  projects: readonly WantedProject[],
  optionalRoots: readonly string[],
  previous: PreviousIndex,
): Promise<{ projects: WantedProject[]; warnings: string[] }> {
  const optional = projects.filter(({ root }) => optionalRoots.includes(root));
  const lacking = new Map<WantedProject, MissingRefs>();
  for (const project of optional) lacking.set(project, await lackOf(project, previous));
  const lacks = [...lacking.values()];
  const warnings: string[] = [];
  const fitted = projects.flatMap((project) => {
    const { ref, globs = [] } = lacking.get(project) ?? {};
    if (ref && lacks.some((lack) => !lack.ref)) {
      warnings.push(`${project.name} is left out, since it has no ${ref}`);
      return [];
    }
    const dropped = globs.filter((glob) => lacks.some((lack) => !lack.globs.includes(glob)));
    if (dropped.length === 0) return [project];
    warnings.push(...dropped.map((glob) => `${project.name}: versions "${glob}" matches nothing, and is not recorded`));
    const versions = project.rules.versions?.filter((glob) => !dropped.includes(glob));
    return [{ ...project, rules: { ...project.rules, versions: versions?.length ? versions : undefined } }];
  });
  return { projects: fitted, warnings };
}

interface MissingRefs {
  ref?: string;
  globs: string[];
}

/** A ref or a glob that the index has recorded already does not count. */
async function lackOf(project: WantedProject, previous: PreviousIndex): Promise<MissingRefs> {
  const before = previous.recordOf(project);
  const globs = project.rules.versions?.filter((glob) => !before?.rules.versions?.includes(glob)) ?? [];
  const missing = await missingRefs(project.root, project.rules.ref, globs);
  return before ? { globs: missing.globs } : missing;
}

/** The ref, if the repository lacks it, and the globs of versions that match nothing there. */
export async function missingRefs(root: string, given: string | undefined, globs: string[]): Promise<MissingRefs> {
  const repository = new Repository(root, []);
  const ref = given ?? (repository.isBare ? 'HEAD' : undefined);
  const missing: MissingRefs = { globs: [] };
  if (ref && (await isMissing(repository.resolve(ref)))) missing.ref = ref;
  for (const glob of globs) if (await isMissing(repository.matching(glob))) missing.globs.push(glob);
  return missing;
}

/** Any other failure recurs in the survey, which reports it with the project's name. */
function isMissing(lookUp: Promise<unknown>): Promise<boolean> {
  return lookUp.then(
    () => false,
    (error: unknown) => error instanceof RefProblem,
  );
}
