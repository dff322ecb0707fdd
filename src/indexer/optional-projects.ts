import { RefProblem, Repository } from './git/repository.ts';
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
  const lacking = new Map<WantedProject, Lack>();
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

interface Lack {
  ref?: string;
  globs: string[];
}

async function lackOf(project: WantedProject, previous: PreviousIndex): Promise<Lack> {
  const repository = new Repository(project.root, []);
  const before = previous.recordOf(project);
  const { ref = repository.isBare ? 'HEAD' : undefined, versions = [] } = project.rules;
  const lack: Lack = { globs: [] };
  if (ref && !before && (await isMissing(repository.resolve(ref)))) lack.ref = ref;
  for (const glob of versions.filter((glob) => !before?.rules.versions?.includes(glob))) {
    if (await isMissing(repository.matching(glob))) lack.globs.push(glob);
  }
  return lack;
}

/** Any other failure recurs in the survey, which reports it with the project's name. */
function isMissing(lookUp: Promise<unknown>): Promise<boolean> {
  return lookUp.then(
    () => false,
    (error: unknown) => error instanceof RefProblem,
  );
}
