/** What a read of an HTML page of prose has that others lack: a section comes as text, and lines as markup. */
import type { FileInfo, Searcher } from '../search/searcher.ts';
import { namedSections } from '../text/page.ts';
import { type NestedSection, TRAIL_SEPARATOR } from '../text/section.ts';
import type { Remark } from './reply/remark.ts';
import type { ReadRange, ReadReply } from './reply/reply.ts';

/** Undefined unless the sections are a page's. As with an outline, the lines that are asked for count the text. */
export function readPageSection(
  searcher: Searcher,
  file: FileInfo,
  name: string,
  [{ section, inText, trail }, ...others]: readonly NestedSection[],
  range: ReadRange,
): ReadReply | undefined {
  if (!inText) return undefined;
  const inFile = { first: section.first, last: section.last };
  const isFirstPage = range.start_column === undefined && (range.start_line ?? 1) === 1;
  const inside = namedSections(searcher.details(file)).filter(
    (other) => other.inText && other.inText.first > inText.first && other.inText.last <= inText.last,
  );
  const sameNamed: Remark[] = others.length > 0 ? [{ kind: 'same-named sections', sections: others }] : [];
  return {
    kind: 'read',
    path: file.path,
    content: { kind: 'file', lines: searcher.readRanked(file, inText.first, inText.last), trail, leftOut: [], inFile },
    range,
    section: name,
    remarks: [...sameNamed, { kind: 'text of a page', ...inFile }],
    remarksIfCut: isFirstPage && inside.length > 1 ? [{ kind: 'sections in range', sections: inside }] : [],
  };
}

/** Names the smallest section that has all the text of these lines of markup, since that costs far less to read. */
export function pageTextRemarks(searcher: Searcher, file: FileInfo, first: number, last: number): Remark[] {
  const details = searcher.details(file);
  const origins = details.page?.origins ?? [];
  const from = origins.findIndex((origin) => origin[origin.length - 1] >= first) + 1;
  const to = origins.findLastIndex(([start]) => start <= last) + 1;
  if (from === 0 || to < from) return [];
  const sections = namedSections(details);
  const touching = sections.filter(({ inText }) => inText && inText.first <= to && from <= inText.last);
  const around = touching.findLast(({ inText }) => inText && inText.first <= from && to <= inText.last);
  const chosen = around ?? touching.at(0);
  if (!chosen) return [];
  const isOnlyOne = sections.filter(({ section }) => section.name === chosen.section.name).length === 1;
  return [{ kind: 'markup of a page', section: isOnlyOne ? chosen.section.name : chosen.trail.join(TRAIL_SEPARATOR) }];
}
