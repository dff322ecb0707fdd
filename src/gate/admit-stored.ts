/** Decides which of a tree's stored files may stay when its source cannot be read, or is not looked at. */
import type { TreeRecord } from '../store/manifest.ts';
import { FILES_MODES, type Rules } from '../store/rules.ts';
import { ANALYSIS_REVISION } from './analysis-revision.ts';
import { mayHaveComments } from './documents/formats.ts';
import type { FileRefusal } from './listing.ts';
import { PathRules } from './path-rules.ts';

const TRACKING_UNKNOWN: FileRefusal = { reason: 'unreadable', detail: 'the stricter files setting needs the root' };
const HAS_COMMENTS: FileRefusal = { reason: 'unreadable', detail: 'leaving its comments out needs the root' };

/** Whether the stored text must pass the gate again, because there are masks that it has not met. */
export function needsMaskingAgain(before: TreeRecord, rules: Rules): boolean {
  return before.analysis !== ANALYSIS_REVISION || rules.mask.some((pattern) => !before.rules.mask.includes(pattern));
}

/** Rules that have grown stricter since the record `before` still apply. `size` is that of the file's source. */
export function storedFileFilter(
  before: TreeRecord,
  rules: Rules,
): (path: string, size: number) => FileRefusal | undefined {
  const pathRules = new PathRules(rules, [...before.files, ...before.skipped.map(({ path }) => path)]);
  // Only the root can tell what git tracks or ignores, so until it is back, any file may be one that should go.
  const admitsLess =
    rules.files !== before.rules.files &&
    FILES_MODES.indexOf(rules.files ?? 'tracked') < FILES_MODES.indexOf(before.admitted);
  const dropsComments = before.rules.comments && !rules.comments;
  return (path, size) =>
    pathRules.storedRefusal(path) ??
    pathRules.sizeRefusal(path, size) ??
    (dropsComments && mayHaveComments(path) ? HAS_COMMENTS : undefined) ??
    (admitsLess ? TRACKING_UNKNOWN : undefined);
}
