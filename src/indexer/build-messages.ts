import { explainSkip } from '../gate/listing.ts';
import { errorCode, PathProblem, Problem } from '../problem.ts';
import type { IndexLocation } from '../store/location.ts';
import type { TreeRecord } from '../store/manifest.ts';

const WRITE_FAILURES: Record<string, string> = {
  ENOSPC: 'the disk is full. Free some space',
  EDQUOT: 'your disk quota is used up. Free some space',
  EFBIG: 'a file grew past the size that is allowed there. Raise that limit',
  EROFS: 'that disk is read-only. Make it writable',
  EACCES: 'you may not write there. Change its permissions',
  EPERM: 'you may not write there, or another program holds the file. Change its permissions or close that program',
  ENOTDIR: 'a file stands where a folder is needed. Move it',
  EEXIST: 'a file stands where a folder is needed. Move it',
};

/** The cause and the cure, if the error is the file system's refusal to write. */
export function writeProblem(error: unknown, { manifest }: IndexLocation): Problem | undefined {
  const advice = WRITE_FAILURES[errorCode(error) ?? ''];
  if (!advice) return undefined;
  return new PathProblem(
    'Cannot write the index',
    manifest,
    `${advice}, or choose another place with --index. Nothing was lost.`,
  );
}

export function failureOf(project: TreeRecord): string[] {
  const { name, root, stale, builtAt, files } = project;
  if (stale && files.length === 0) return [`${name} (${root}): ${stale}`];
  if (stale) return [`${name} (${root}): ${stale}\nIt keeps its text of ${builtAt}, marked stale.`];
  return files.length === 0 ? [emptyProject(project).message] : [];
}

/** Why a new project has no file. What git said of a root may hold any path, so that is no `PathProblem`. */
export function emptyProjectProblem(project: TreeRecord): Problem {
  return project.stale ? new Problem(failureOf(project).join()) : emptyProject(project);
}

function emptyProject({ name, root, skipped, rules }: TreeRecord): PathProblem {
  const causes = new Set(
    skipped.map(({ reason, detail }) => explainSkip({ reason, detail: reason === 'too large' ? undefined : detail })),
  );
  const include = rules.include.length > 0 ? ` (include: ${rules.include.join(', ')})` : '';
  const lines = [`no file is left to index${include}.`, ...[...causes].slice(0, 8).map((cause) => `  ${cause}`)];
  return new PathProblem(name, root, lines.join('\n'));
}

/** `withStrayBytes` are served with a few replacement characters. Files that would be garbled are not served. */
export function encodingWarnings(projects: readonly TreeRecord[], withStrayBytes: readonly string[]): string[] {
  const skipped = projects.flatMap(({ name, skipped }) =>
    skipped.filter(({ reason }) => reason === 'encoding').map(({ path }) => `${name}/${path}`),
  );
  const warning = (what: string, paths: readonly string[]): string[] => {
    const more = paths.length > 3 ? ` and ${paths.length - 3} more` : '';
    return paths.length > 0 ? [`${what} ${paths.slice(0, 3).join(', ')}${more}: name the encoding in the config`] : [];
  };
  return [
    ...warning('the text would be garbled, and so is not served, in', skipped),
    ...warning('some characters could not be decoded in', withStrayBytes),
  ];
}
