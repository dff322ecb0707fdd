import { isDeepStrictEqual } from 'node:util';
import { errorMessage, Problem } from '../problem.ts';
import type { IndexLocation } from '../store/location.ts';
import type { ProjectRecord } from '../store/manifest.ts';
import { FILES_MODES, type ProjectSpec, type Rules } from '../store/rules.ts';
import { sameStamp } from '../store/shard-format.ts';
import { ANALYSIS_REVISION } from './analysis-revision.ts';
import { PathRules, sizeLimitOf } from './path-rules.ts';
import type { PlannedFile } from './planned-file.ts';
import type { PreviousIndex } from './previous-index.ts';
import { sameFolder, type WantedProject } from './project-specs.ts';
import type { Refusal } from './skip-reasons.ts';
import type { Listing } from './sources/source.ts';
import { WorkingTree } from './sources/working-tree/working-tree.ts';

/** What the next index will have of a project. */
export interface Survey {
  /** All but its `files`, and the refusals that reading will add to `skipped`. */
  record: Omit<ProjectRecord, 'files'>;
  files: PlannedFile[];
  /** Whether the index had this project already. */
  isKnown: boolean;
  warnings: string[];
}

/** Lists a project and says which files must be read. Throws if it cannot be read and has no earlier text to keep. */
export async function surveyProject(
  project: WantedProject,
  previous: PreviousIndex,
  { location, unattended, signal }: { location: IndexLocation; unattended?: boolean; signal?: AbortSignal },
): Promise<Survey> {
  const before = previous.projects.find(({ name, root }) => name === project.name && sameFolder(root, project.root));
  const builtAt = new Date().toISOString();
  try {
    const listing = await new WorkingTree(project, before, location).list(signal);
    return compareWithIndex(project, listing, before, previous, builtAt);
  } catch (error) {
    signal?.throwIfAborted();
    if (before) return keepLastText(project, before, previous, errorMessage(error));
    if (unattended) return withoutText(project, builtAt, errorMessage(error));
    const place = project.origin ? `${project.origin}: ` : '';
    throw new Problem(`${place}${project.name} (${project.root}): ${errorMessage(error)}`);
  }
}

/** A file whose stamp is as in the last build is carried over, or stays skipped. Any other is to be read. */
function compareWithIndex(
  { name, root, description, rules }: ProjectSpec,
  { files: listed, skipped, facts, warnings }: Listing,
  before: ProjectRecord | undefined,
  previous: PreviousIndex,
  builtAt: string,
): Survey {
  const canReuse = before !== undefined && isTextReusable(before, rules) && before.attributes === facts.attributes;
  const refusedBefore = new Map(canReuse ? before.skipped.map((entry) => [entry.path, entry]) : []);
  const files: PlannedFile[] = [];
  for (const { path, ...source } of listed) {
    const stored = canReuse ? previous.file(name, path) : undefined;
    const refused = refusedBefore.get(path);
    const file = { project: name, path, mask: rules.mask };
    if (stored && sameStamp(stored.stamp, source.stamp))
      files.push({ ...file, from: stored.from, bytes: stored.bytes });
    else if (refused?.stamp && sameStamp(refused.stamp, source.stamp)) skipped.push(refused);
    else files.push({ ...file, from: { ...source, sizeLimit: sizeLimitOf(path, rules) }, bytes: source.stamp[0] });
  }
  const record = { name, root, description, rules, ...facts, builtAt, analysis: ANALYSIS_REVISION, skipped };
  return { record, files, isKnown: before !== undefined, warnings };
}

/** A new project whose root cannot be read. It is listed as stale, and read once the root is there. */
function withoutText({ name, root, description, rules }: WantedProject, builtAt: string, cause: string): Survey {
  const unread = { realRoot: root, admitted: rules.files ?? 'tracked', analysis: ANALYSIS_REVISION, skipped: [] };
  const record = { name, root, description, rules, builtAt, stale: cause, ...unread };
  return { record, files: [], isKnown: false, warnings: [] };
}

/** Whether an unchanged file would give the text that the index has. */
function isTextReusable(before: ProjectRecord, rules: Rules): boolean {
  return (
    before.analysis === ANALYSIS_REVISION &&
    !before.rereadAll &&
    isDeepStrictEqual(before.rules.mask, rules.mask) &&
    JSON.stringify(before.rules.encoding) === JSON.stringify(rules.encoding)
  );
}

const SHARD_DAMAGED: Refusal = { reason: 'unreadable', detail: 'its shard was damaged' };
const TRACKING_UNKNOWN: Refusal = { reason: 'unreadable', detail: 'the stricter files setting needs the root' };

/** The text stays, but rules that have grown stricter still apply to it. */
function keepLastText(project: WantedProject, before: ProjectRecord, previous: PreviousIndex, cause: string): Survey {
  const { name, description, rules } = project;
  const pathRules = new PathRules(rules, [...before.files, ...before.skipped.map(({ path }) => path)]);
  // Only the root can tell what git tracks or ignores, so until it is back, any file may be one that should go.
  const admitsLess =
    rules.files !== before.rules.files &&
    FILES_MODES.indexOf(rules.files ?? 'tracked') < FILES_MODES.indexOf(before.admitted);
  const maskAgain =
    before.analysis !== ANALYSIS_REVISION || rules.mask.some((pattern) => !before.rules.mask.includes(pattern));
  const skipped = [...before.skipped];
  const files: PlannedFile[] = [];
  for (const path of before.files) {
    const stored = previous.file(name, path);
    const refusal =
      pathRules.exclusionOf(path) ??
      pathRules.fileRefusal(path) ??
      pathRules.sizeRefusal(path, stored?.stamp[0] ?? 0) ??
      (admitsLess ? TRACKING_UNKNOWN : undefined);
    if (refusal || !stored) skipped.push({ path, ...(refusal ?? SHARD_DAMAGED) });
    else {
      const from = { ...stored.from, maskAgain };
      files.push({ project: name, path, mask: rules.mask, from, bytes: stored.bytes });
    }
  }
  const rereadAll = !isTextReusable(before, rules) || undefined;
  const { files: _, ...record } = before;
  return {
    record: { ...record, description, rules, analysis: ANALYSIS_REVISION, rereadAll, skipped, stale: cause },
    files,
    isKnown: true,
    warnings: [],
  };
}
