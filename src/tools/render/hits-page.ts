/** Fits a search's findings to the reply limit: it shortens excerpts, drops hits from the end, and titles the rest. */
import { EXCERPT_LINE_BYTES, WHOLE_HIT_TOKENS } from '../../limits.ts';
import type { Certainty, Explanation, Total } from '../../search/searcher.ts';
import { bytesOf, bytesOfLines, clipEnd, clipLine, tokensOfNumbered } from '../../text/clip.ts';
import { fileLineOf } from '../../text/page.ts';
import { TRAIL_SEPARATOR } from '../../text/section.ts';
import type { SearchArguments } from '../arguments.ts';
import type { Copies, FileSpan } from '../reply/remark.ts';
import type {
  Findings,
  FoundFile,
  FoundLine,
  FoundPassage,
  MatchGroup,
  NumberedLine,
  SearchReply,
} from '../reply/reply.ts';
import { spanText, TITLE_BYTES, trailTitle, withTitle } from './labels.ts';
import { bytesOfRemarks, type WordedRemark, wordRemark } from './remark-words.ts';
import { routeTitle } from './route-words.ts';

interface HitLine extends NumberedLine {
  /** It is shown for standing near a match. */
  context?: true;
}

interface Hit extends FileSpan {
  title: string;
  lines: HitLine[];
  also?: Copies;
  explanation?: Explanation;
  certainty?: Certainty;
}

/** What a search shows: hits, or with `files_only` files. */
interface HitList {
  hits: Hit[];
  files?: FoundFile[];
  /** As in `SearchReply`. */
  unsureLines?: number;
}

export interface HitsPage extends HitList {
  kind: 'hits';
  total?: Total;
  absent?: string[];
  remarks: WordedRemark[];
  more?: WordedRemark;
  /** The arguments of the call that continues this one. */
  next: SearchArguments | null;
}

const TOTAL_SHARE_OF_REPLY = 0.35;
/** The factors by which the room for each excerpt shrinks, step by step. */
const SCALES = [1, 0.7, 0.5, 0.35, 0.25];
/** The first ranked hits are the likeliest to answer, so they get the most room. */
const EXCERPT_BYTES = [640, 360, 220, 160];
/** The share of their room that the other hits give up, at most, to those that are shown whole. */
const GIVEN_TO_WHOLE = 0.6;
const LEAST_EXCERPT_BYTES = 48;
/** What a line's number and line end cost. */
const NUMBER_BYTES = 8;

export function fitHits(reply: SearchReply, maxBytes: number): HitsPage {
  const { args, page, total, absent, namesEveryGroup = false } = reply;
  const remarks = reply.remarks.map((remark) => wordRemark(remark));
  const lastPage = { kind: 'hits', total, absent, remarks, next: null } as const;
  const found = countFindings(reply.findings);
  if (found === 0) return { ...lastPage, ...listHits(reply, 0, 1) };

  const totals = total ? [wordRemark({ kind: 'total', total, namesEveryGroup }, maxBytes * TOTAL_SHARE_OF_REPLY)] : [];
  const longestMore = wordRemark({ kind: 'more', position: { offset: page.offset + page.limit } });
  const wanted = reply.hasMore && found === page.limit ? found - (page.spare ?? 0) : found;
  const { list, count } = shrinkToFit(reply, wanted, maxBytes - bytesOfRemarks([...remarks, ...totals, longestMore]));
  if (count === found && !reply.hasMore) return { ...lastPage, ...list };
  const position = { offset: page.offset + count };
  const more = wordRemark({ kind: 'more', position });
  return { ...lastPage, ...list, remarks: [...totals, ...remarks], more, next: { ...args, ...position } };
}

/** Where code was parsed, what stands before `[unsure: …]` is sure, so that line is there even if nothing follows it. */
export function hitsLines({ hits, files = [], unsureLines }: HitList): string[] {
  const entries = [
    ...hits.map((hit) => ({ certainty: hit.certainty, lines: hitLines(hit) })),
    ...files.map(({ path, count, certainty }) => ({ certainty, lines: [withTitle(path, String(count ?? ''))] })),
  ];
  if (unsureLines === undefined || entries.length === 0) return entries.flatMap(({ lines }) => lines);
  const linesBetween = (start: number, end?: number): string[] =>
    entries.slice(start, end).flatMap(({ lines }) => lines);
  const firstOf = (...wanted: Certainty[]): number =>
    [...entries.map(({ certainty }) => certainty), wanted[0]].findIndex((each) => each && wanted.includes(each));
  const [unsure, others] = [firstOf('unsure', 'other'), firstOf('other')];
  return [
    ...linesBetween(0, unsure),
    wordRemark({ kind: 'unsure', count: unsureLines, isOnPage: unsure < others }).line,
    ...linesBetween(unsure, others),
    ...(others < entries.length ? [wordRemark({ kind: 'others begin' }).line, ...linesBetween(others)] : []),
  ];
}

function hitLines(hit: Hit): string[] {
  const { title, lines, also, explanation } = hit;
  return [
    withTitle(spanText(hit), title),
    ...lines.map(({ number, text, context }) => `${number}${context ? '-' : ':'} ${text}`),
    ...(also ? [wordRemark({ kind: 'copies', copies: also }).line] : []),
    ...(explanation ? [wordRemark({ kind: 'score', explanation }).line] : []),
  ];
}

/** In the unit of `limit` and `offset`: passages, matching lines or files. */
function countFindings(findings: Findings): number {
  if (findings.kind === 'matches') return findings.groups.reduce((sum, { matches }) => sum + matches.length, 0);
  return findings.kind === 'passages' ? findings.passages.length : findings.files.length;
}

/** Excerpts shrink before anything is dropped. One finding is always shown, if need be with nothing around it. */
function shrinkToFit(reply: SearchReply, wanted: number, room: number): { list: HitList; count: number } {
  for (let count = wanted, step = 0; ; step < SCALES.length - 1 ? step++ : count--) {
    const list = listHits(reply, count, SCALES[step]);
    if (bytesOfLines(hitsLines(list)) <= room) return { list, count };
    if (count > 1 || step < SCALES.length - 1) continue;
    const hits = list.hits.map(({ also: _, ...hit }) => ({
      ...hit,
      lines: hit.lines.filter(({ context }) => !context),
    }));
    return { list: { ...list, hits }, count };
  }
}

/** The first `count` findings, with `scale` times the usual room for each excerpt. */
function listHits({ findings, page, args, unsureLines }: SearchReply, count: number, scale: number): HitList {
  switch (findings.kind) {
    case 'files':
      return { hits: [], files: findings.files.slice(0, count), unsureLines };
    case 'passages': {
      const whole = scale === 1 ? findings.passages.slice(0, count).flatMap((passage) => passage.whole ?? []) : [];
      const share =
        scale - GIVEN_TO_WHOLE * Math.min(1, tokensOfNumbered(whole.map(({ text }) => text)) / WHOLE_HIT_TOKENS);
      const hits = findings.passages.slice(0, count).map((passage, at) => {
        const usual = EXCERPT_BYTES[Math.min(page.offset + at, EXCERPT_BYTES.length - 1)];
        return passageHit(passage, Math.max(LEAST_EXCERPT_BYTES, usual * share), scale === 1);
      });
      return { hits };
    }
    case 'matches': {
      let left = count;
      const hits = findings.groups.flatMap((group) => {
        const matches = group.matches.slice(0, left);
        left -= matches.length;
        // Indentation says nothing about a line that stands alone under its definition's name.
        const shown = group.usage && !args.context ? matches.map(withoutIndentation) : matches;
        return shown.length > 0 ? [matchesHit(group, shown, EXCERPT_LINE_BYTES.exact * scale)] : [];
      });
      return { hits, unsureLines };
    }
  }
}

/** A passage whole, or with as many of its best lines as fit in `bytes`. A table's row comes with the table's header. */
function passageHit(passage: FoundPassage, bytes: number, mayBeWhole: boolean): Hit {
  const { path, first, last, trail, whole, header, copies, explanation } = passage;
  const lines = whole && mayBeWhole ? dedent(whole) : excerptLines(passage, bytes);
  if (header && !lines.some(({ number }) => number === header.number)) {
    lines.push({ ...header, text: clipLine(header.text, 0, Math.min(EXCERPT_LINE_BYTES.ranked, bytes)) });
  }
  lines.sort((a, b) => a.number - b.number);
  return { path, first, last, title: trailTitle(trail), lines: inFileLines(lines, passage), also: copies, explanation };
}

function excerptLines(passage: FoundPassage, bytes: number): HitLine[] {
  const lines: HitLine[] = [];
  let room = bytes;
  for (const { number, text, focus } of passage.lines) {
    if (lines.length > 0 && room < Math.min(bytesOf(text), EXCERPT_LINE_BYTES.least)) continue;
    const shown = clipLine(text, focus, Math.min(EXCERPT_LINE_BYTES.ranked, room));
    lines.push({ number, text: shown });
    room -= bytesOf(shown) + NUMBER_BYTES;
  }
  return lines;
}

/** Takes off the indentation that all the lines share. The rest has meaning, as in Python and YAML. */
function dedent(lines: readonly NumberedLine[]): HitLine[] {
  const shared = Math.min(...lines.map(({ text }) => text.search(/\S/)).filter((depth) => depth >= 0));
  return lines.map(({ number, text }) => ({ number, text: text.slice(shared).trimEnd() }));
}

/** A paragraph of an HTML page may span many lines of the file. A part of one has the number of the line with its match. */
function inFileLines(shown: HitLine[], { page, lines }: FoundPassage): HitLine[] {
  if (!page) return shown;
  return shown.map(({ number, text }) => {
    const focus = text.startsWith('…') ? lines.find((line) => line.number === number)?.focus : 0;
    return { number: fileLineOf(page, number, focus), text };
  });
}

function matchesHit(
  { path, isDocument, usage, route }: MatchGroup,
  matches: readonly FoundLine[],
  lineBytes: number,
): Hit {
  const lines: HitLine[] = matches.map(({ number, text, focus }) => ({
    number,
    text: clipLine(text, focus, lineBytes),
  }));
  // Neighbouring matches share lines of context.
  const around = new Map(matches.flatMap(({ context }) => context.map(({ number, text }) => [number, text])));
  for (const [number, text] of around) lines.push({ number, text: clipLine(text, 0, lineBytes), context: true });
  lines.sort((a, b) => a.number - b.number);
  const ends = [lines[0].number, lines[lines.length - 1].number, ...(usage ? [usage.first, usage.last] : [])];
  const title = route ? routeTitle(route) : isDocument ? documentTitle(matches) : sectionsTitle(matches);
  return { path, first: Math.min(...ends), last: Math.max(...ends), title, lines, certainty: usage?.certainty };
}

function withoutIndentation({ text, focus, ...line }: FoundLine): FoundLine {
  const bare = text.trimStart();
  return { ...line, text: bare, focus: Math.max(0, focus - (text.length - bare.length)) };
}

/** Names the sections that hold the matches, so that the reader can ask for one of them. */
function sectionsTitle(matches: readonly FoundLine[]): string {
  const firsts = [...firstMatchByTitle(matches).values()];
  // A lone section is named with the one around it, as a method is with its class. So are those that share a name.
  const names = firsts.map(({ trail }) => {
    const namesakes = firsts.filter((other) => other.trail.at(-1) === trail.at(-1));
    return trail.slice(firsts.length === 1 || namesakes.length > 1 ? -2 : -1).join(TRAIL_SEPARATOR);
  });
  return clipEnd([...new Set(names.filter(Boolean))].join('; '), TITLE_BYTES);
}

/** A document's line numbers mean nothing to a person, so its hit names the sheets, slides or pages, and the columns. */
function documentTitle(matches: readonly FoundLine[]): string {
  const firsts = [...firstMatchByTitle(matches)];
  const names = firsts.map(([title, { number }]) => (firsts.length > 1 ? `${title} (from ${number})` : title));
  // Sheets that are made from one template have the same header.
  const [{ header }] = matches;
  const columns = header && matches.every((match) => match.header === header) ? [`header ${header}`] : [];
  return clipEnd([...names, ...columns].filter(Boolean).join('; '), 2 * EXCERPT_LINE_BYTES.exact);
}

function firstMatchByTitle(matches: readonly FoundLine[]): Map<string, FoundLine> {
  const firsts = new Map<string, FoundLine>();
  for (const match of matches) {
    const title = trailTitle(match.trail);
    if (!firsts.has(title)) firsts.set(title, match);
  }
  return firsts;
}
