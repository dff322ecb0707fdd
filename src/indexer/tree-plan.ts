import { isDeepStrictEqual } from 'node:util';
import { needsMaskingAgain, storedFileFilter } from '../gate/admit-stored.ts';
import { ANALYSIS_REVISION } from '../gate/analysis-revision.ts';
import { listProject, type SourceOptions } from '../gate/list-project.ts';
import type { Listing, Refusal } from '../gate/listing.ts';
import { errorMessage, Problem } from '../problem.ts';
import { RefProblem } from '../sources/git/repository.ts';
import type { TreeRecord } from '../store/manifest.ts';
import type { ProjectSpec, Rules } from '../store/rules.ts';
import { sameStamp } from '../store/shard-format.ts';
import { isGitUrl } from '../store/tree-facts.ts';
import type { ListedFile, PlannedFile } from './planned-file.ts';
import type { PreviousIndex } from './previous-index.ts';
import type { WantedProject } from './project-request.ts';

/** What the next index will have of a project. */
export interface TreePlan {
  /** All but its `files`, and the refusals that reading will add to `skipped`. */
  record: Omit<TreeRecord, 'files'>;
  files: PlannedFile[];
  /** Whether the index had this project already. */
  isKnown: boolean;
  /** Whether its source was read. If not, it has what the last build had. */
  isListed: boolean;
  warnings: string[];
}

export interface SurveyOptions extends SourceOptions {
  /**
   * For a watcher, where nobody would see a build fail while the index went on serving what the new rules exclude. A new
   * project that is unreadable or empty is then recorded with no files, and does not stop the others.
   */
  unattended?: boolean;
  /**
   * In place of `listProject`. Where it gives nothing, the project is carried over with no look at its root, and so
   * are its versions and its history. Stricter rules still apply to them.
   */
  list?: (project: WantedProject, before: TreeRecord | undefined) => Promise<Listing | undefined>;
}

export const NOT_LISTED = 'it has not been read yet. Run "project-index build".';

/** Lists a project and says which files must be read. Throws if it cannot be read and has no earlier text to keep. */
export async function surveyProject(
  project: WantedProject,
  previous: PreviousIndex,
  options: SurveyOptions,
): Promise<TreePlan> {
  const { unattended, signal, list = (...given) => listProject(...given, options) } = options;
  const before = previous.recordOf(project);
  const builtAt = new Date().toISOString();
  try {
    const listing = await list(project, before);
    if (listing) return compareWithIndex(project, listing, before, previous, builtAt);
    return before ? keepLastText(project, before, previous, before.stale) : withoutText(project, builtAt, NOT_LISTED);
  } catch (error) {
    signal?.throwIfAborted();
    // A ref that is new stops the build, so that a mistyped one is never recorded.
    const isMistake = error instanceof RefProblem && !unattended && before?.rules.ref !== project.rules.ref;
    // An earlier release took a bare repository for a folder, and what it served of that must go.
    const isOfFolder = error instanceof RefProblem && before?.ref === undefined && project.rules.ref === undefined;
    if (before && !isMistake && !isOfFolder) return keepLastText(project, before, previous, errorMessage(error));
    if (unattended) return withoutText(project, builtAt, errorMessage(error));
    const place = project.origin ? `${project.origin}: ` : '';
    throw new Problem(`${place}${project.name} (${project.root}): ${errorMessage(error)}`);
  }
}

/** A file whose stamp is as in the last build is carried over, or stays skipped. Any other is to be read. */
export function compareWithIndex(
  { name, root, description, rules }: ProjectSpec,
  { files: listed, skipped, facts, warnings }: Omit<Listing, 'files'> & { files: ListedFile[] },
  before: TreeRecord | undefined,
  previous: PreviousIndex,
  builtAt = new Date().toISOString(),
): TreePlan {
  const canReuse = before !== undefined && isTextReusable(before, rules) && before.attributes === facts.attributes;
  const refusedBefore = new Map(canReuse ? before.skipped.map((entry) => [entry.path, entry]) : []);
  const files: PlannedFile[] = [];
  for (const { path, ...source } of listed) {
    // When a link in the root leads elsewhere, another file may have the same size and times.
    const isSamePlace = source.address.kind !== 'disk' || before?.realRoot === facts.realRoot;
    const stored = canReuse ? previous.file(name, path) : undefined;
    const refused = refusedBefore.get(path);
    const file = { project: name, path, rules };
    if (isSamePlace && stored && sameStamp(stored.from.stamp, source.stamp))
      files.push({ ...file, from: stored.from, bytes: stored.bytes });
    else if (isSamePlace && refused?.stamp && sameStamp(refused.stamp, source.stamp)) skipped.push(refused);
    else {
      const earlier = stored?.from.stamp[0] === source.stamp[0] ? stored.from : undefined;
      files.push({
        ...file,
        from: { ...source, earlier },
        bytes: source.stamp[0],
      });
    }
  }
  const record = { name, root, description, rules, ...facts, builtAt, analysis: ANALYSIS_REVISION, skipped };
  return { record: { ...record, namesUnread: true }, files, isKnown: before !== undefined, isListed: true, warnings };
}

/** A new project whose root cannot be read. It is listed as stale, and read once the root is there. */
function withoutText({ name, root, description, rules }: WantedProject, builtAt: string, cause: string): TreePlan {
  const admitted = rules.files ?? (isGitUrl(root) ? 'tracked' : 'unignored');
  const unread = { realRoot: root, admitted, analysis: ANALYSIS_REVISION, skipped: [] };
  const record = { name, root, description, rules, builtAt, stale: cause, ...unread };
  return { record, files: [], isKnown: false, isListed: false, warnings: [] };
}

/** Whether an unchanged file would give the text that the index has. */
export function isTextReusable(before: TreeRecord, rules: Rules): boolean {
  return (
    before.analysis === ANALYSIS_REVISION &&
    !before.rereadAll &&
    isDeepStrictEqual(before.rules.mask, rules.mask) &&
    !before.rules.comments === !rules.comments &&
    JSON.stringify(before.rules.encoding) === JSON.stringify(rules.encoding)
  );
}

export function isSameRules(a: Rules, b: Rules): boolean {
  // By way of JSON, which drops settings that are undefined.
  return isDeepStrictEqual(JSON.parse(JSON.stringify(a)), JSON.parse(JSON.stringify(b)));
}

const SHARD_DAMAGED: Refusal = { reason: 'unreadable', detail: 'its shard was damaged' };

/** The text stays, but rules that have grown stricter still apply to it. */
export function keepLastText(
  project: ProjectSpec,
  before: TreeRecord,
  previous: PreviousIndex,
  cause?: string,
): TreePlan {
  const { name, description, rules } = project;
  const refusalOf = storedFileFilter(before, rules);
  const maskAgain = needsMaskingAgain(before, rules);
  // The files of a history are commits, to which rules on paths do not apply.
  const isAllKept = 'log' in before || (isSameRules(before.rules, rules) && !maskAgain);
  const skipped = [...before.skipped];
  const files: PlannedFile[] = [];
  for (const path of before.files) {
    const stored = previous.file(name, path);
    const refusal = isAllKept ? undefined : refusalOf(path, stored?.from.stamp[0] ?? 0);
    if (refusal || !stored) skipped.push({ path, ...(refusal ?? SHARD_DAMAGED) });
    else {
      const from = { ...stored.from, maskAgain };
      files.push({ project: name, path, rules, from, bytes: stored.bytes });
    }
  }
  const rereadAll = !isTextReusable(before, rules) || undefined;
  const { files: _, ...record } = { ...before, namesUnread: isAllKept && before.namesUnread };
  return {
    record: { ...record, description, rules, analysis: ANALYSIS_REVISION, rereadAll, skipped, stale: cause },
    files,
    isKnown: true,
    isListed: false,
    warnings: [],
  };
}
