import type { LeftOut } from '../../text/left-out.ts';
import { counted } from '../../text/phrases.ts';
import { remark } from '../remarks.ts';
import { type Page, pageOf, type Range, type Readable } from './page.ts';

/** A page of a file, with a remark on what the document has in those lines and the text does not show. */
export function pageWithLeftOut(readable: Readable, leftOut: LeftOut[], range: Range, maxBytes: number): Page {
  // Where the page ends depends on its remarks, so room is kept for the remark on the whole range.
  const [longest] = leftOutRemarks(leftOut, range.start_line ?? 1, range.end_line ?? Number.POSITIVE_INFINITY);
  if (!longest) return pageOf(readable, range, maxBytes);
  const page = pageOf({ ...readable, remarks: [...(readable.remarks ?? []), longest] }, range, maxBytes);
  // A document with only pictures has no lines.
  const exact = leftOutRemarks(leftOut, page.first, Math.max(page.last, 1));
  return { ...page, remarks: page.remarks.flatMap((each) => (each === longest ? exact : each)) };
}

function leftOutRemarks(leftOut: LeftOut[], first: number, last: number): string[] {
  const counts = new Map<string, number>();
  for (const { line, kind, count } of leftOut) {
    if (line >= first && line <= last) counts.set(kind, (counts.get(kind) ?? 0) + count);
  }
  const items = [...counts].map(([kind, count]) =>
    kind === 'title block' ? "title-block cells that repeat an earlier sheet's" : counted(count, kind),
  );
  return items.length > 0 ? [remark(`Left out of these lines: ${items.join(', ')}.`)] : [];
}
