/** Plans one tree of any kind: compares what its source lists with the last index, and says which files must be read. */
import { isDeepStrictEqual } from 'node:util';
import type { AdmittedCommit } from '../gate/admit-commits.ts';
import { needsMaskingAgain, storedFileFilter } from '../gate/admit-stored.ts';
import { ANALYSIS_REVISION } from '../gate/analysis-revision.ts';
import type { FileRefusal, Listing } from '../gate/listing.ts';
import { byPath } from '../sources/source.ts';
import type { PastTreeRecord, Skipped, TreeRecord } from '../store/manifest.ts';
import type { ProjectSpec, Rules } from '../store/rules.ts';
import { sameStamp, sourceBytesOf } from '../store/shard-format.ts';
import { isGitUrl } from '../store/tree-facts.ts';
import { type PlannedFile, stampToStore } from './planned-file.ts';
import type { PreviousIndex } from './previous-index.ts';

/** What the next index will have of a tree. */
export interface TreePlan {
  /** All but its `files`, and the refusals that reading will add to `skipped`. */
  record: Omit<TreeRecord, 'files'>;
  files: PlannedFile[];
  /** Whether the last index has nothing of this tree. */
  isNew: boolean;
  /** Whether its source was listed. If not, it has at most what the last build had. */
  isListed: boolean;
  warnings: string[];
}

export interface TreeSpec extends ProjectSpec {
  past?: Pick<PastTreeRecord, 'parent' | 'kind'>;
}

export interface ListedHistory {
  /** Sorted by the short ids that name them. */
  commits: NamedCommit[];
  skipped: Skipped[];
  log: NonNullable<TreeRecord['log']>;
}

export interface NamedCommit {
  path: string;
  commit: AdmittedCommit | StoredCommit;
}

/** A commit that was not read again, since the last index has it as it would be. */
export interface StoredCommit {
  storedAs: string;
}

/** What came of asking a tree's source. */
export type SourceAnswer =
  | { kind: 'files'; listing: Listing; startedAt?: string }
  | ({ kind: 'commits'; facts: Listing['facts'] } & ListedHistory)
  /** The source is known to have just what the index has. */
  | { kind: 'unchanged' }
  /** The source could not be read, or was not asked. */
  | { kind: 'unlisted'; cause?: string };

/** `before` is the tree's record in the `previous` index. Without them, every file is to be read. */
export function planTree(
  spec: TreeSpec,
  answer: SourceAnswer,
  before?: TreeRecord,
  previous?: PreviousIndex,
): TreePlan {
  const cause = answer.kind === 'unlisted' ? answer.cause : undefined;
  let plan: TreePlan;
  if (answer.kind === 'files') plan = planFiles(spec, answer.listing, before, previous, answer.startedAt);
  else if (answer.kind === 'commits') plan = planCommits(spec, answer, before, previous);
  else plan = before ? keepLastText(spec, before, previous, cause) : withoutText(spec, cause);
  return { ...plan, record: { ...plan.record, host: spec.host, ...spec.past } };
}

/** The tree's record, once its files have been read and `refusals` are known. */
export function recordAfter({ record, files }: TreePlan, refusals: ReadonlyMap<PlannedFile, FileRefusal>): TreeRecord {
  const { skipped, ...rest } = record;
  const refused = files.flatMap((file) => {
    const refusal = refusals.get(file);
    return refusal ? [{ path: file.path, ...refusal }] : [];
  });
  return {
    ...rest,
    files: files.filter((file) => !refusals.has(file)).map(({ path }) => path),
    skipped: [...skipped, ...refused].sort(byPath),
  };
}

/** A file whose stamp is as in the last build is carried over, or stays skipped. Any other is to be read. */
function planFiles(
  spec: ProjectSpec,
  { files: listed, skipped: unlisted, facts, warnings }: Listing,
  before?: TreeRecord,
  previous?: PreviousIndex,
  builtAt?: string,
): TreePlan {
  const { name, rules } = spec;
  const skipped = [...unlisted];
  const canReuse = before !== undefined && isTextReusable(before, rules) && before.attributes === facts.attributes;
  const refusedBefore = new Map(canReuse ? before.skipped.map((entry) => [entry.path, entry]) : []);
  const files: PlannedFile[] = [];
  for (const { path, ...source } of listed) {
    // When a link in the root leads elsewhere, another file may have the same size and times.
    const isSamePlace = source.address.kind !== 'disk' || before?.realRoot === facts.realRoot;
    const stored = canReuse ? previous?.file(name, path) : undefined;
    const refused = refusedBefore.get(path);
    const file = { tree: name, path, rules };
    if (isSamePlace && stored && sameStamp(stored.from.stamp, source.stamp))
      files.push({ ...file, from: stored.from, bytes: stored.bytes });
    else if (isSamePlace && refused?.stamp && sameStamp(refused.stamp, source.stamp)) skipped.push(refused);
    else {
      const bytes = sourceBytesOf(source.stamp);
      const earlier = stored && sourceBytesOf(stored.from.stamp) === bytes ? stored.from : undefined;
      files.push({ ...file, from: { kind: 'source', ...source, earlier }, bytes });
    }
  }
  return { record: listedRecord(spec, facts, skipped, builtAt), files, isNew: !before, isListed: true, warnings };
}

/** A commit is carried over if it names the same files as in the last build. */
function planCommits(
  spec: ProjectSpec,
  { commits, skipped, facts, log }: Extract<SourceAnswer, { kind: 'commits' }>,
  before?: TreeRecord,
  previous?: PreviousIndex,
): TreePlan {
  const { name, rules } = spec;
  const canReuse = before !== undefined && isTextReusable(before, rules);
  const files = commits.map(({ path, commit }): PlannedFile => {
    if ('storedAs' in commit) {
      const stored = previous?.file(name, commit.storedAs);
      if (!stored) throw new Error(`The index lacks the commit ${path}.`);
      const from = commit.storedAs === path ? stored.from : { ...stored.from, isRenamed: true };
      return { tree: name, path, isCommit: true, rules, from, bytes: stored.bytes };
    }
    const from = { kind: 'commit', commit } as const;
    const stored = canReuse ? previous?.file(name, path) : undefined;
    const isStored = stored && sameStamp(stored.from.stamp, stampToStore(from));
    return { tree: name, path, isCommit: true, rules, ...(isStored ? stored : { from, bytes: commit.message.length }) };
  });
  const record = { ...listedRecord(spec, facts, skipped), log };
  return { record, files, isNew: !before, isListed: true, warnings: [] };
}

function listedRecord(
  { name, root, description, rules }: ProjectSpec,
  facts: Listing['facts'],
  skipped: Skipped[],
  builtAt = new Date().toISOString(),
): TreePlan['record'] {
  return { name, root, description, rules, ...facts, builtAt, analysis: ANALYSIS_REVISION, skipped, namesUnread: true };
}

/** A new project whose root cannot be read. It is listed as stale, and read once the root is there. */
function withoutText({ name, root, description, rules }: ProjectSpec, cause?: string): TreePlan {
  const builtAt = new Date().toISOString();
  const admitted = rules.files ?? (isGitUrl(root) ? 'tracked' : 'unignored');
  const unread = { realRoot: root, admitted, analysis: ANALYSIS_REVISION, skipped: [] };
  const record = { name, root, description, rules, builtAt, stale: cause, ...unread };
  return { record, files: [], isNew: true, isListed: false, warnings: [] };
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

/** Whether the index has every file of a tree as these rules give it, and none is due for another try. */
export function isFullyStored(before: TreeRecord, rules: Rules, previous: PreviousIndex): boolean {
  return (
    isTextReusable(before, rules) &&
    isSameRules(before.rules, rules) &&
    before.files.every((path) => previous.file(before.name, path)) &&
    !before.skipped.some(({ reason, stamp }) => reason === 'unreadable' || (reason === 'too-costly' && !stamp))
  );
}

export function isSameRules(a: Rules, b: Rules): boolean {
  // By way of JSON, which drops settings that are undefined.
  return isDeepStrictEqual(JSON.parse(JSON.stringify(a)), JSON.parse(JSON.stringify(b)));
}

const SHARD_DAMAGED: FileRefusal = { reason: 'unreadable', detail: 'its shard was damaged' };

/** The text stays, but rules that have grown stricter still apply to it. */
function keepLastText(spec: ProjectSpec, before: TreeRecord, previous?: PreviousIndex, cause?: string): TreePlan {
  const { name, description, rules } = spec;
  const refusalOf = storedFileFilter(before, rules);
  const maskAgain = needsMaskingAgain(before, rules);
  // The files of a history are commits, to which rules on paths do not apply.
  const isAllKept = before.kind === 'history' || (isSameRules(before.rules, rules) && !maskAgain);
  const skipped = [...before.skipped];
  const files: PlannedFile[] = [];
  for (const path of before.files) {
    const stored = previous?.file(name, path);
    const refusal = isAllKept ? undefined : refusalOf(path, stored ? sourceBytesOf(stored.from.stamp) : 0);
    if (refusal || !stored) skipped.push({ path, ...(refusal ?? SHARD_DAMAGED) });
    else files.push({ tree: name, path, rules, from: { ...stored.from, maskAgain }, bytes: stored.bytes });
  }
  const rereadAll = !isTextReusable(before, rules) || undefined;
  const remoteRefs = isAllKept && files.length === before.files.length ? before.remoteRefs : undefined;
  const { files: _, ...record } = { ...before, remoteRefs, namesUnread: isAllKept && before.namesUnread };
  return {
    record: { ...record, description, rules, analysis: ANALYSIS_REVISION, rereadAll, skipped, stale: cause },
    files,
    isNew: false,
    isListed: false,
    warnings: [],
  };
}
