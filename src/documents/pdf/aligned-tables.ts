/**
 * Reads the tables that have no lines between their columns, by how their text lines up. Only a table with empty cells
 * is taken out of the running text, where full rows come out right as text side by side.
 */
import { type Fragment, fragmentsOf, type Piece } from './fragments.ts';
import type { PageTable } from './layout.ts';

export interface Span {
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

const overlap = (a: Span, b: Span) => a.left < b.right && b.left < a.right;
const widthOf = ({ left, right }: Span) => right - left;
const isProse = (phrase: Phrase) => widthOf(phrase) > phrase.size * PROSE_WIDTH;
const stepOf = (above: Line, below: Line) => (below[0].baseline - above[0].baseline) / below[0].size;
const columnOf = (columns: Span[], phrase: Span) => columns.findIndex((column) => overlap(column, phrase));

export function findAlignedTables(pieces: Piece[], before?: Span[]) {
  const tables: PageTable[] = [];
  const taken = new Set<Piece>();
  let lastColumns: Span[] | undefined;
  for (const lines of flowsOf(phrasesOf(pieces)).map(linesOf)) {
    for (let start = 0; start < lines.length; start++) {
      const continued = before && start < MARGIN_LINES ? continuation(lines, start, before) : undefined;
      const found = continued ?? tableAt(lines, start);
      if (!found) continue;
      const { body, columns } = found;
      const rows = rowsOf(body, columns);
      start += body.length - 1;
      if (start >= lines.length - MARGIN_LINES) lastColumns = columns;
      if (rows.every((row) => row.every((cell) => cell.length > 0))) continue;
      const inside = body.flat().flatMap((phrase) => phrase.pieces);
      for (const piece of inside) taken.add(piece);
      const cells = rows.map((row) => row.map((cell) => fragmentsOf(cell.flatMap((phrase) => phrase.pieces))));
      tables.push({ rows: cells, isContinued: continued !== undefined, order: inside[0].order });
    }
  }
  return { tables, rest: pieces.filter((piece) => !taken.has(piece)), lastColumns };
}

function phrasesOf(pieces: Piece[]): Phrase[] {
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
function flowsOf(phrases: Phrase[]): Phrase[][] {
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

function linesOf(phrases: Phrase[]): Line[] {
  const lines: Line[] = [];
  for (const phrase of phrases.toSorted((a, b) => a.baseline - b.baseline)) {
    const line = lines.at(-1);
    if (line && phrase.baseline - line[0].baseline < phrase.size * 0.35) line.push(phrase);
    else lines.push([phrase]);
  }
  return lines.map((line) => line.sort((a, b) => a.left - b.left));
}

/** The table whose header is the line at `start`. The header names every column, except perhaps the first. */
function tableAt(lines: Line[], start: number) {
  const header = lines[start];
  if (header.length < MIN_COLUMNS - 1 || header.some(isProse) || !header.slice(1).every(({ text }) => WORD.test(text)))
    return undefined;
  let columns: Span[] = header.map(({ left, right }) => ({ left, right }));
  // Under an empty corner, a row has a label to the left of the header, and a value under its first name.
  const corner = lines.slice(start + 1, start + 12).find(([label, value], at, below) => {
    const isClose = below.slice(0, at + 1).every((line, up) => stepOf(lines[start + up], line) < MAX_ROW_STEP);
    return isClose && value && label.right < header[0].left && nearestColumn(columns, value) === 0;
  })?.[0];
  if (corner) columns = [{ left: corner.left, right: corner.right }, ...columns];
  if (columns.length < MIN_COLUMNS) return undefined;
  const found = linesUnder(lines, start, columns);
  const rows = found.body.filter((line) => line.length > 1);
  // One row is little evidence, so each of its cells must be right under a name.
  const linesUp = rows.length === 2 && !corner && rows[1].every((phrase) => columnOf(header, phrase) >= 0);
  return (rows.length > 2 || linesUp) && isTable(found.body) && isAligned(found.body, found.columns)
    ? found
    : undefined;
}

/** The rest of a table from the page before, if it has no header of its own. */
function continuation(lines: Line[], start: number, before: Span[]) {
  const first = lines[start];
  if (first.length < 2 || first.length >= before.length - 1 + Number(columnOf(before, first[0]) === 0))
    return undefined;
  const found = linesUnder(lines, start, before);
  const linesUp = found.body.flat().every((phrase) => columnOf(before, phrase) >= 0);
  return found.body.length > 0 && linesUp && isTable(found.body) ? found : undefined;
}

function nearestColumn(columns: Span[], { left, right }: Span): number {
  const distances = columns.map((column) => Math.max(column.left - right, left - column.right));
  return distances.indexOf(Math.min(...distances));
}

/** Takes lines for as long as each phrase fits one column, and widens the columns to hold them. */
function linesUnder(lines: Line[], start: number, seed: Span[]) {
  let columns = seed;
  let settled = { length: 0, columns };
  for (let index = start; index < lines.length; index++) {
    const line = lines[index];
    const step = index > start ? stepOf(lines[index - 1], line) : 0;
    if (step > MAX_ROW_STEP || Math.abs(line[0].size / lines[start][0].size - 1) > 0.3) break;
    const places = line.map((phrase) => nearestColumn(columns, phrase));
    // Two phrases in one column are a column that the header does not name, unless they are one spaced-out label.
    if (places.some((place, at) => place === places[at - 1] && line[at].left - line[at - 1].right > line[0].size * 2))
      break;
    const wider = columns.map((column) => ({ ...column }));
    for (const [at, { left, right }] of line.entries()) {
      const column = wider[places[at]];
      Object.assign(column, { left: Math.min(column.left, left), right: Math.max(column.right, right) });
    }
    if (wider.some((column, at) => at > 0 && column.left < wider[at - 1].right)) break;
    columns = wider;
    // A lone phrase at the end is a row only if it is in a later column, and close enough not to be a page number.
    if (
      line.length > 1 ||
      (places[0] > 0 && index > start + 1 && step <= stepOf(lines[start], lines[start + 1]) * 1.2)
    ) {
      settled = { length: index + 1 - start, columns };
    }
  }
  return { body: lines.slice(start, start + settled.length), columns: settled.columns };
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
function isAligned([header, ...rows]: Line[], columns: Span[]): boolean {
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
  return body.length < 3 || body[0].every(({ index }) => index < last[0].index);
}

/** The phrases of each cell of each row. */
function rowsOf(body: Line[], columns: Span[]): Phrase[][][] {
  const rows: Phrase[][][] = [];
  const byRows = isDrawnByRows(body);
  for (const [index, line] of body.entries()) {
    const row = rows.at(-1);
    const step = index > 0 ? stepOf(body[index - 1], line) : 0;
    const follows = (phrase: Phrase) => {
      const column = columnOf(columns, phrase);
      const above = row?.[column].at(-1);
      return column > 0 && above && widthOf(above) > Math.max(widthOf(columns[column]) * 0.7, above.size * 6);
    };
    // A cell's second line is drawn before the next cell. In the last cell, it only follows a full line closely.
    const isDrawnWithin = byRows && row?.flat().some((phrase) => line.some((own) => own.index < phrase.index));
    const goesOn = row && (step < 0.9 || isDrawnWithin || (step < MAX_WRAP_STEP && line.every(follows)));
    const cells = goesOn ? row : columns.map((): Phrase[] => []);
    if (!goesOn) rows.push(cells);
    for (const phrase of line) cells[nearestColumn(columns, phrase)].push(phrase);
  }
  return rows;
}
