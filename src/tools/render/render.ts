/**
 * The renderer's entry. It fits a reply to the size limit, and gives what is left in each form that leaves the program:
 * text, `--json` and the call log. This folder holds all the words of replies and refusals.
 */
import { MIN_REPLY_BYTES } from '../../limits.ts';
import { bytesOf } from '../../text/clip.ts';
import type { FileSpan, SourceRemark } from '../reply/remark.ts';
import { type PartName, withNoLines } from '../reply/remark.ts';
import type { Reply } from '../reply/reply.ts';
import { fitHits, type HitsPage, hitsLines } from './hits-page.ts';
import { fitLines, type LinesPage, pageLines } from './lines-page.ts';
import { bytesOfRemarks, type WordedRemark, wordSourceRemarks } from './remark-words.ts';

/** The part of a reply that fits the limit. */
export type ReplyPage = HitsPage | LinesPage;

/** A reply in each form that leaves the program. */
export interface Rendered {
  text: string;
  data: object;
  served: FileSpan[];
  /** Of a batch, the parts that got no answer. */
  failed?: (PartName & { error: string })[];
  /** Whether that is all of them. */
  isError?: boolean;
}

/**
 * The remarks on sources name only the files that the page shows, so they are asked for once those are known. If they
 * do not fit beside the page, the page is laid out in the room that they leave.
 */
export async function fitReply(
  reply: Reply,
  maxBytes: number,
  checkSources: (shownPaths: string[]) => Promise<SourceRemark[]>,
): Promise<ReplyPage> {
  const fit = (bytes: number): ReplyPage => (reply.kind === 'search' ? fitHits(reply, bytes) : fitLines(reply, bytes));
  const whole = fit(maxBytes);
  const remarks = wordSourceRemarks(await checkSources(shownPaths(whole)), maxBytes);
  if (remarks.length === 0) return whole;
  const room = maxBytes - bytesOfRemarks(remarks);
  const page = bytesOf(pageText(whole)) <= room ? whole : fit(room);
  return { ...page, remarks: [...page.remarks, ...remarks] };
}

/** The lines that follow a refusal. With them it fits the lowest limit that can be set. */
export function linesAfterRefusal(remarks: readonly SourceRemark[]): string[] {
  return wordSourceRemarks(remarks, MIN_REPLY_BYTES).map(({ line }) => line);
}

export function renderPage(page: ReplyPage): Rendered {
  return { text: pageText(page), data: pageJson(page), served: servedSpans(page) };
}

export function pageText(page: ReplyPage): string {
  return [...(page.kind === 'hits' ? hitsLines(page) : pageLines(page)), ...remarkLines(page)].join('\n');
}

/** What `--json` prints. Scripts depend on its keys. */
function pageJson(page: ReplyPage): object {
  const remarks = remarkLines(page);
  if (page.kind === 'hits') {
    const { hits, files, total, absent, next } = page;
    return { hits, files, total, absent, remarks, next };
  }
  const { path, total, first, next, last, text } = page;
  return { path, total, first, remarks, next, last, text };
}

/** For the call log. */
function servedSpans(page: ReplyPage): FileSpan[] {
  const spans = page.kind === 'hits' ? page.hits : [page];
  const named = page.kind === 'hits' ? (page.files ?? []) : [];
  return [
    ...spans.map(({ path, first, last }) => ({ path, first, last })),
    ...named.map(({ path }) => withNoLines(path)),
  ];
}

function shownPaths(page: ReplyPage): string[] {
  const places =
    page.kind === 'hits'
      ? [...page.hits.flatMap((hit) => [hit, ...(hit.also?.places ?? [])]), ...(page.files ?? [])]
      : [page];
  return [...new Set(places.map(({ path }) => path))];
}

/** `[more: …]` is always the last line. */
function remarkLines({ remarks, more }: { remarks: WordedRemark[]; more?: WordedRemark }): string[] {
  return [...remarks, ...(more ? [more] : [])].map(({ line }) => line);
}
