/** Turns a search's typed reply into what the page shows: its hits with their matches marked, its total and its notes. */

import { runsOf } from '../../collections.ts';
import type { Marker, Searcher } from '../../search/searcher.ts';
import { clipLine } from '../../text/clip.ts';
import { fileLineOf } from '../../text/page.ts';
import { definedName, type Section } from '../../text/section.ts';
import { routeTitle } from '../../tools/render/route-words.ts';
import type { FoundPassage, MatchGroup, SearchReply } from '../../tools/reply/reply.ts';
import { fileAt } from '../../tools/tree-paths.ts';
import type { Hit, HitLine, SearchView } from '../views.ts';
import { remarkNotes } from './remark-notes.ts';

/** A longer line is shortened around its match. */
const LINE_BYTES = 600;
const TITLE_SEPARATOR = ' › ';
const CHANGES_PATH = /^[^/]*@changes\b/;

export async function searchView(reply: SearchReply, searcher: Searcher): Promise<SearchView> {
  const { findings, args, page, total, hasMore } = reply;
  const view: SearchView = { hits: [], files: [], total, notes: remarkNotes(reply.remarks) };
  const searched = total && (await searcher.scope(args))?.projects;
  if (searched?.length === 1) view.onlyProject = searched[0].name;
  let count = 0;
  if (findings.kind === 'files') {
    view.files = findings.files;
    count = findings.files.length;
  } else if (findings.kind === 'passages') {
    const mark = await searcher.marker('ranked', args.query);
    view.hits = findings.passages.map((passage) => passageHit(passage, mark, searcher));
    count = findings.passages.length;
  } else {
    const marker = await searcher.marker(args.mode ?? 'exact', args.query);
    const mark = CHANGES_PATH.test(args.path ?? '') ? afterSign(marker) : marker;
    view.hits = findings.groups.flatMap((group) => groupHits(group, mark, searcher));
    count = findings.groups.reduce((sum, { matches }) => sum + matches.length, 0);
  }
  return { ...view, next: hasMore ? page.offset + count : undefined };
}

/** A changed line opens with `+` or `-`, which the search did not see. */
function afterSign(mark: Marker): Marker {
  return (line) => mark(line.slice(1)).map(([start, end]) => [start + 1, end + 1]);
}

function markedLine({ number, text, focus }: FoundPassage['lines'][number], mark: Marker): HitLine {
  const shown = clipLine(text, focus, LINE_BYTES);
  return { number, text: shown, marks: mark(shown) };
}

function shortened(text: string | undefined): string | undefined {
  return text && clipLine(text, 0, LINE_BYTES);
}

function passageHit(passage: FoundPassage, mark: Marker, searcher: Searcher): Hit {
  const { path, first, last, trail, header, copies, lines, page } = passage;
  // An HTML page is ranked as a reader sees it, and is shown by the lines of its file.
  const inFile = (number: number, focus = 0): number => (page ? fileLineOf(page, number, focus) : number);
  const marked = lines
    .toSorted((a, b) => a.number - b.number)
    .map((line) => ({ ...markedLine(line, mark), number: inFile(line.number, line.focus) }));
  const table =
    header &&
    (page?.outline ?? outlineOf(searcher, path)).find(({ kind, line }) => kind === 'table' && line === header.number);
  const title = trail.join(TITLE_SEPARATOR);
  return {
    path,
    first,
    last,
    title: { text: title, marks: mark(title) },
    copies,
    header: shortened(header?.text),
    table: table && { first: inFile(table.line), last: inFile(table.last) },
    lines: marked,
  };
}

/** A group of an exact or regex search is a whole file, and is parted here by section. */
function groupHits({ path, usage, route, matches }: MatchGroup, mark: Marker, searcher: Searcher): Hit[] {
  const runs = runsOf(matches, ({ trail, header }) => usage ?? JSON.stringify([trail, header]));
  return runs.map((run) => {
    // Neighbouring matches share lines of context. Matches may share a number: a removed line and an added one.
    const around = new Map(run.flatMap(({ context }) => context.map(({ number, text }) => [number, text])));
    const context = [...around].map(([number, text]) => ({
      number,
      text: clipLine(text, 0, LINE_BYTES),
      marks: [],
      isContext: true,
    }));
    const lines = [...context, ...run.map((match) => markedLine(match, mark))].sort((a, b) => a.number - b.number);
    const numbers = run.map(({ number }) => number);
    return {
      path,
      first: usage?.first ?? Math.min(...numbers),
      last: usage?.last ?? Math.max(...numbers),
      title: { text: route ? routeTitle(route) : run[0].trail.join(TITLE_SEPARATOR), marks: [] },
      header: shortened(run[0].header),
      certainty: usage?.certainty,
      isDefinition: usage && usage.certainty !== 'other' && definesMarked(outlineOf(searcher, path), lines),
      lines,
    };
  });
}

function outlineOf(searcher: Searcher, path: string): readonly Section[] {
  const file = fileAt(searcher, path);
  return file ? searcher.details(file).outline : [];
}

/** Whether one of the lines opens a definition of the very name that is marked in it. */
function definesMarked(outline: readonly Section[], lines: readonly HitLine[]): boolean {
  return outline.some((section) => {
    const line = lines.find(({ number }) => number === section.line);
    return line?.marks.some(([start, end]) => line.text.slice(start, end) === definedName(section));
  });
}
