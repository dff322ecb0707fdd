import { UsageProblem } from '../../problem.ts';
import { isHistory, isTop, lookUp, splitRange, tidyPath } from '../../search/paths.ts';
import type { ComparisonPath, FileInfo, Place, Searcher } from '../../search/searcher.ts';
import type { ReadArguments } from '../arguments.ts';
import type { Call } from '../index-access.ts';
import { noFileMatches } from '../not-found.ts';
import { extractedRemarks, TIMED_OUT } from '../remarks.ts';
import { titleOf } from '../title.ts';
import { comparisonOf } from '../versions/comparison.ts';
import { commitList, HISTORY_SECTION } from '../versions/history.ts';
import { HELP, HELP_PATH } from './help.ts';
import { pageWithLeftOut } from './left-out.ts';
import { folderListing, projectList } from './listings.ts';
import { OUTLINE_SECTION, outlineLines } from './outline.ts';
import { overviewOf } from './overview.ts';
import { type Page, pageOf, type Range, type Readable } from './page.ts';
import { needsOneFile, pathList } from './path-lists.ts';
import { cutOutlineRemarks, findSection, outlineRemarks } from './sections.ts';

/** The share of a reply that the outline of a long file may take. */
const OUTLINE_SHARE = 0.12;
/** A pasted `path:41` means "about there". */
const LINES_AROUND = { before: 10, after: 30 };

export async function read(call: Call, args: ReadArguments): Promise<Page> {
  const { path, lines } = splitRange(tidyPath(args.path ?? ''));
  const show = (readable: Readable, pasted: Place['lines']): Page => {
    if (args.section !== undefined) {
      throw new UsageProblem("section needs a file's path. To find the file, give the name to search_files.");
    }
    return pageOf(readable, rangeOf(args, pasted), call.maxReplyBytes);
  };
  if (path === HELP_PATH) return show(HELP, lines);
  if (isTop(path)) return show(await projectList(call), lines);
  const { searcher } = call;
  const located = searcher.locate(args.path ?? '');
  const sides = located ? undefined : searcher.locateComparison(path);
  if (sides) {
    await assertComparable(searcher, sides);
    return show(await comparisonOf(call, sides, rangeOf(args, lines).start_line), lines);
  }
  const endings = located ? [] : searcher.locateByEnd(args.path ?? '');
  const place = endings.length === 1 ? endings[0] : located;
  if (!place) {
    const list = await pathList(searcher, path, endings);
    if (args.section !== undefined) throw needsOneFile(list);
    // A range that came with a file's name is one of its lines, not of this list.
    return show(
      { ...list, remarks: [...(list.remarks ?? []), ...(call.pacer.timedOut ? [TIMED_OUT] : [])] },
      endings.length > 0 ? undefined : lines,
    );
  }
  if (isHistory(place.project) && place.kind !== 'file') return show(await commitList(call, place), place.lines);
  if (args.section?.trim() === HISTORY_SECTION) {
    return sectionPage(call, await commitList(call, place), rangeOf(args, undefined), HISTORY_SECTION);
  }
  if (place.kind === 'project') return show(await overviewOf(call, place), place.lines);
  if (place.kind === 'folder') return show(folderListing(place), place.lines);
  const [file] = searcher.list(place);
  if (args.section?.trim() === OUTLINE_SECTION) return readOutline(call, file, rangeOf(args, undefined));
  return readFile(call, file, args.section, rangeOf(args, args.section ? undefined : place.lines));
}

/** A file that one side could not read would pass for one that was added or removed. */
async function assertComparable(searcher: Searcher, { from, to, inside }: ComparisonPath): Promise<void> {
  for (const side of [from, to]) {
    const path = `${side.name}/${inside}`;
    const isUnread = !lookUp(side, inside) && (await searcher.unreadFiles(path)).some((file) => file.path === path);
    if (isUnread) throw await noFileMatches(searcher, path);
  }
}

/** Arguments win over a range that was pasted with the path. */
function rangeOf({ start_line, end_line, start_column }: ReadArguments, pasted: Place['lines']): Range {
  if (!pasted) return { start_line, end_line, start_column };
  const first = Math.max(1, pasted.last === undefined ? pasted.first - LINES_AROUND.before : pasted.first);
  const last = pasted.last ?? pasted.first + LINES_AROUND.after;
  return {
    start_line: start_line ?? first,
    end_line: end_line ?? ((start_line ?? 0) > last ? undefined : last),
    start_column,
  };
}

function readOutline(call: Call, file: FileInfo, range: Range): Page {
  const lines = outlineLines(call.searcher, file);
  const remarks = [...cutOutlineRemarks(call.searcher.details(file).outline), ...extractedRemarks([file])];
  const readable = { path: file.path, title: 'outline', lines, remarks };
  return sectionPage(call, readable, range, OUTLINE_SECTION);
}

/** A page whose next one needs the same `section`. */
function sectionPage(call: Call, readable: Readable, range: Range, section: string): Page {
  const page = pageOf(readable, range, call.maxReplyBytes);
  return { ...page, next: page.next && { ...page.next, section } };
}

async function readFile(call: Call, file: FileInfo, name: string | undefined, asked: Range): Promise<Page> {
  const lines = call.searcher.lines(file);
  const { outline, leftOut = [] } = call.searcher.details(file);
  const found = name === undefined ? undefined : await findSection(call.searcher, file, name);
  const range = {
    ...asked,
    start_line: asked.start_line ?? found?.section.first,
    end_line: asked.end_line ?? found?.section.last,
  };
  const { start_line: first = 1, end_line: last = lines.length } = range;
  const isWhole = range.start_line === undefined && range.end_line === undefined;
  const isFirstPage = asked.start_column === undefined && (asked.start_line === undefined || asked.start_line === 1);
  const readable = {
    path: file.path,
    lines,
    title: isWhole ? '' : titleOf(outline, first, Math.min(last, lines.length)),
    remarks: [...(found?.remarks ?? []), ...extractedRemarks([file])],
    remarksIfCut: isFirstPage ? outlineRemarks(outline, first, last, call.maxReplyBytes * OUTLINE_SHARE) : [],
  };
  return pageWithLeftOut(readable, leftOut, range, call.maxReplyBytes);
}
