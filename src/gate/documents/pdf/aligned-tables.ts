/**
 * Reads the tables that have no lines between their columns, by how their text lines up. Only a table with empty cells
 * is taken out of the running text, where full rows come out right as text side by side.
 */

import { type Fragment, joinPieces, type PageTable, type Piece } from './fragments.ts';

export interface HorizontalSpan {
  left: number;
  right: number;
}

/** Pieces on one line with no wide gap between them. */
interface Phrase extends Fragment {
  pieces: Piece[];
  angle: number;
  /** Its place among the page's phrases, in the order of drawing. */
  index: number;
}

type Line = Phrase[];

// In units of the font size.
const CELL_GAP = 0.8;
const OVERLAP_STEP = 0.9;
const MAX_ROW_STEP = 3.6;
const MAX_WRAP_STEP = 1.7;
const PROSE_WIDTH = 12;

const MIN_COLUMNS = 3;
/** A running header may come before the rest of a table, and a footer after its start. */
const MARGIN_LINES = 3;
const CODE = /[;{}]$|^(?:\/\/|\/\*|#\s|[:+]?=)|\w\(.*\)[;,]|\s=(?:\s|$)/;
const LEADER = /(?:[.・] ?){5}|[…‥]{3}/;
const WORD = /[\p{L}\p{N}]/u;
const PAGE_NUMBER = /(?:^|[\s.…・])(?:\d+|[ivx]+)$/;

const overlap = (a: HorizontalSpan, b: HorizontalSpan) => a.left < b.right && b.left < a.right;
const widthOf = ({ left, right }: HorizontalSpan) => right - left;
const isProse = (phrase: Phrase) => widthOf(phrase) > phrase.size * PROSE_WIDTH;
const stepOf = (above: Line, below: Line) => (below[0].baseline - above[0].baseline) / below[0].size;
const columnOf = (columns: HorizontalSpan[], phrase: HorizontalSpan) =>
  columns.findIndex((column) => overlap(column, phrase));

export function findAlignedTables(pieces: Piece[], before?: HorizontalSpan[]) {
  const tables: PageTable[] = [];
  const taken = new Set<Piece>();
  let lastColumns: HorizontalSpan[] | undefined;
  for (const lines of splitIntoFlows(joinPhrases(pieces)).map(groupIntoLines)) {
    for (let start = 0; start < lines.length; start++) {
      const continued = before && start < MARGIN_LINES ? continuation(lines, start, before) : undefined;
      const found = continued ?? tableAt(lines, start);
      if (!found) continue;
      const { body, columns } = found;
      const rows = arrangeRows(body, columns);
      start += body.length - 1;
      if (start >= lines.length - MARGIN_LINES) lastColumns = columns;
      if (rows.every((row) => row.every((cell) => cell.length > 0))) continue;
      const inside = body.flat().flatMap((phrase) => phrase.pieces);
      for (const piece of inside) taken.add(piece);
      const cells = rows.map((row) => row.map((cell) => joinPieces(cell.flatMap((phrase) => phrase.pieces))));
      tables.push({ rows: cells, isContinued: continued !== undefined, order: inside[0].order });
    }
  }
  return { tables, rest: pieces.filter((piece) => !taken.has(piece)), lastColumns };
}

function joinPhrases(pieces: Piece[]): Phrase[] {
  const phrases: Phrase[] = [];
  for (const piece of pieces) {
    const last = phrases.at(-1);
    const size = Math.max(piece.size, last?.size ?? 0);
    const gap = last ? (piece.left - last.right) / size : 0;
    if (last && Math.abs(piece.baseline - last.baseline) < size * 0.6 && gap > -1 && gap < CELL_GAP) {
      last.pieces.push(piece);
      last.text += piece.text;
      last.right = Math.max(last.right, piece.right);
    } else phrases.push({ ...piece, pieces: [piece], index: phrases.length });
  }
  return phrases;
}

/** Divides the page where the text turns, or goes back up past running text to start another column of the page. */
function splitIntoFlows(phrases: Phrase[]): Phrase[][] {
  const flows: Phrase[][] = [];
  for (const phrase of phrases) {
    const flow = flows.at(-1) ?? [];
    const last = flow.at(-1);
    const goesUp = last && last.baseline - phrase.baseline > phrase.size * PROSE_WIDTH;
    const passesProse = goesUp && flow.some((other) => other.baseline >= phrase.baseline && isProse(other));
    if (!last || passesProse || Math.cos(last.angle - phrase.angle) < 0.99) flows.push([phrase]);
    else flow.push(phrase);
  }
  return flows;
}

function groupIntoLines(phrases: Phrase[]): Line[] {
  const lines: Line[] = [];
  for (const phrase of phrases.toSorted((a, b) => a.baseline - b.baseline)) {
    const line = lines.at(-1);
    if (line && phrase.baseline - line[0].baseline < phrase.size * 0.35) line.push(phrase);
    else lines.push([phrase]);
  }
  return lines.map((line) => line.sort((a, b) => a.left - b.left));
}

/** The table whose header starts at a line. */
function tableAt(lines: Line[], start: number) {
  // Names that wrap may stand half a line above and below the others.
  const header = [...lines[start]];
  let end = start + 1;
  for (; end < Math.min(lines.length, start + 3) && stepOf(lines[end - 1], lines[end]) < OVERLAP_STEP; end++) {
    header.push(...lines[end].filter((phrase) => columnOf(header, phrase) < 0));
  }
  header.sort((a, b) => a.left - b.left);
  if (header.length < 2 || header.some(isProse) || !header.slice(1).every(({ text }) => WORD.test(text)))
    return undefined;

  let columns: HorizontalSpan[] = header;
  let found = linesUnder(lines, start, columns);
  // A column may have no name, as under an empty corner, or have it in an upper tier of the header.
  while (found.unnamed && columns.length < header.length * 1.5) {
    columns = [...columns, found.unnamed].sort((a, b) => a.left - b.left);
    const wider = linesUnder(lines, start, columns);
    if (wider.body.length <= found.body.length) break;
    found = wider;
  }
  const rows = found.body.slice(end - start).filter((line) => line.length > 1);
  // One row is little evidence, so each of its cells must be right under a name.
  const isEnough = rows.length > 1 || rows[0]?.every((phrase) => columnOf(header, phrase) >= 0);
  if (!isEnough || found.columns.length < MIN_COLUMNS) return undefined;
  return isTable(found.body) && isAligned(found.body, found.columns) ? found : undefined;
}

/** The rest of a table from the page before, if it has no header of its own. */
function continuation(lines: Line[], start: number, before: HorizontalSpan[]) {
  const first = lines[start];
  // A lone phrase is a running header, unless it is the top of a tall cell.
  const next = lines.at(start + 1);
  const isRow = first.length > 1 || (next && stepOf(first, next) < MAX_WRAP_STEP);
  const isHeader = before.slice(1).every((column) => columnOf(first, column) >= 0);
  if (!isRow || isHeader) return undefined;
  const found = linesUnder(lines, start, before);
  const linesUp = found.body.flat().every((phrase) => columnOf(before, phrase) >= 0);
  return found.body.length > 0 && linesUp && isTable(found.body) ? found : undefined;
}

const gapAcross = (a: HorizontalSpan, b: HorizontalSpan) => Math.max(a.left - b.right, b.left - a.right);

function nearestColumn(columns: HorizontalSpan[], phrase: HorizontalSpan): number {
  const distances = columns.map((column) => gapAcross(column, phrase));
  return distances.indexOf(Math.min(...distances));
}

/** Whether some of a line was drawn before the phrases above it were finished, as happens when a cell wraps. */
function isDrawnWithin(line: Line, above: Phrase[]): boolean {
  return line.some((own) => above.some(({ index }) => own.index < index));
}

/**
 * Takes lines for as long as each phrase fits one column, and widens the columns to hold them. `unnamed` is a phrase that
 * ended this by needing a column of its own.
 */
function linesUnder(
  lines: Line[],
  start: number,
  seed: HorizontalSpan[],
): { body: Line[]; columns: HorizontalSpan[]; unnamed?: HorizontalSpan } {
  let columns = seed;
  let settled = { length: 0, columns };
  let unnamed: HorizontalSpan | undefined;
  for (let index = start; index < lines.length; index++) {
    const line = lines[index];
    const step = index > start ? stepOf(lines[index - 1], line) : 0;
    if (step > MAX_ROW_STEP || Math.abs(line[0].size / lines[start][0].size - 1) > 0.3) break;
    const places = line.map((phrase) => nearestColumn(columns, phrase));
    // Two phrases that are close may be the characters of one spaced-out label.
    const second = places.findIndex(
      (place, at) =>
        place === places[at - 1] &&
        (gapAcross(line[at], line[at - 1]) > line[0].size * 2 || line[at - 1].text.length > 1),
    );
    if (second > 0) {
      const column = seed[places[second]];
      const [, farther] = line
        .slice(second - 1, second + 1)
        .sort((a, b) => gapAcross(column, a) - gapAcross(column, b));
      if (columnOf(seed, farther) < 0) unnamed = farther;
      break;
    }
    const wider = columns.map(({ left, right }) => ({ left, right }));
    for (const [at, { left, right }] of line.entries()) {
      const column = wider[places[at]];
      Object.assign(column, { left: Math.min(column.left, left), right: Math.max(column.right, right) });
    }
    if (wider.some((column, at) => at > 0 && column.left < wider[at - 1].right)) break;
    columns = wider;
    // A lone phrase at the end must be part of a row, or in a later column and too close to be a page number.
    const isClose = index > start + 1 && step <= stepOf(lines[start], lines[start + 1]) * 1.2;
    const isPart = index > start && isDrawnWithin(line, lines.slice(Math.max(start, index - 4), index).flat());
    if (line.length > 1 || isPart || (places[0] > 0 && isClose)) settled = { length: index + 1 - start, columns };
  }
  return { body: lines.slice(start, start + settled.length), columns: settled.columns, unnamed };
}

/** Code, a table of contents and the columns of a page line up too. */
function isTable(body: Line[]): boolean {
  const phrases = body.flat();
  if (body.filter((line) => line.some(({ text }) => CODE.test(text) || LEADER.test(text))).length >= body.length / 4)
    return false;
  const ends = body.filter((line) => line.length > 1).map((line) => line[line.length - 1].text);
  const pages = ends.map((text) => Number(text.match(/\d+$/)?.[0] ?? 0));
  if (ends.every((text, at) => PAGE_NUMBER.test(text) && pages[at] >= (pages[at - 1] ?? 0))) return false;
  const values = body.slice(1).flatMap((line) => line.slice(1));
  const areMarks = values.filter(({ text }) => text.length <= 3).length > values.length / 2;
  // The columns of a page are drawn one after the other. A matrix of marks may be as well.
  return (isDrawnByRows(body) || areMarks) && phrases.filter(isProse).length < phrases.length / 2;
}

/** The cells of a column share an edge or their middle, which the scattered labels of a diagram do not. */
function isAligned([header, ...rows]: Line[], columns: HorizontalSpan[]): boolean {
  const aligned = columns.flatMap((column) => {
    const cells = rows.flat().filter((phrase) => overlap(column, phrase));
    const others = [...cells, ...header];
    const sharesEdge = (a: Phrase, b: Phrase) => {
      const [left, right] = [a.left - b.left, a.right - b.right];
      return a !== b && [left, right, (left + right) / 2].some((shift) => Math.abs(shift) < a.size * 0.15);
    };
    return cells.length < 2 ? [] : cells.map((cell) => others.some((other) => sharesEdge(cell, other)));
  });
  return aligned.filter(Boolean).length >= aligned.length * 0.75;
}

function isDrawnByRows(body: Line[]): boolean {
  const last = body[body.length - 1];
  return body.length < 3 || !isDrawnWithin(last, body[0]);
}

/** The phrases of each cell of each row. */
function arrangeRows(body: Line[], columns: HorizontalSpan[]): Phrase[][][] {
  const rows: Phrase[][][] = [];
  const byRows = isDrawnByRows(body);
  const rowSteps = body.slice(1).flatMap((line, at) => (line.length > 1 ? stepOf(body[at], line) : []));
  const rowStep = rowSteps.reduce((widest, step) => Math.max(widest, step), 0);
  for (const [index, line] of body.entries()) {
    const row = rows.at(-1);
    const step = index > 0 ? stepOf(body[index - 1], line) : 0;
    const follows = (phrase: Phrase) => {
      const column = columnOf(columns, phrase);
      const above = row?.[column].at(-1);
      return above && widthOf(above) > Math.max(widthOf(columns[column]) * 0.7, above.size * 6);
    };
    // The order of drawing does not show that the last cell wraps, but its next line closely follows a full one.
    const hasLabel = columnOf(columns, line[0]) === 0;
    const wraps = step < MAX_WRAP_STEP && !hasLabel && line.every(follows);
    // A tall label may start above the rest of its row. Its lines are closer than the rows are.
    const isOnlyLabel = row?.slice(1).every((cell) => cell.length === 0);
    const labelWraps = isOnlyLabel && hasLabel && step < Math.min(rowStep * 0.85, MAX_WRAP_STEP) && follows(line[0]);
    const goesOn = row && (step < OVERLAP_STEP || wraps || labelWraps || (byRows && isDrawnWithin(line, row.flat())));
    const cells = goesOn ? row : columns.map((): Phrase[] => []);
    if (!goesOn) rows.push(cells);
    for (const phrase of line) cells[nearestColumn(columns, phrase)].push(phrase);
  }
  return rows;
}
