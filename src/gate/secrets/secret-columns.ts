/** Finds the values that a label or a column's name marks as secrets, in tables and in SQL `INSERT` statements. */

import type { Format } from '../../text/file-types.ts';
import { wraps } from './calls.ts';
import { isPasswordLike } from './literals.ts';
import { isAscii, isAsciiWord, isDigits, lineEnd, lineStart, matchAt, type SecretSpan } from './rule-helpers.ts';
import type { SecretName } from './secret-names.ts';
import { isExpression, isNamedAfterSecret, isSecret, JUDGED_LENGTH } from './values.ts';

interface Cell {
  start: number;
  /** Without blanks, quotes, backticks or bold marks around it. */
  text: string;
  column: number;
}

interface Row {
  cells: Cell[];
  /** The cells of the line before. */
  above: Cell[];
  names: SecretName[];
  /** Whether the format marks it as the heading row. */
  isFirst: boolean;
}

interface Label {
  name: SecretName;
  /** Whether a plain word counts as its value too. */
  takesWords: boolean;
}

const CELLS: Readonly<Record<string, RegExp>> = {
  '|': /([^|]*(?:(?<=\\)\|[^|]*){0,100})(?:\||$)/y,
  '||': /([^|]*)(?:\|\|?|$)/y,
  '\t': /([^\t]*)(?:\t|$)/y,
  ',': /( ?"[^"]*(?:""[^"]*){0,100}"|[^,]*)(?:,|$)/y,
  ';': /( ?"[^"]*(?:""[^"]*){0,100}"|[^;]*)(?:;|$)/y,
};
const SHEET_RANGE = /^([A-Z]{1,3})\d+(?::[A-Z]{1,3}\d+)?$/;
const MARKDOWN_RULE = /^[ |:]*-[ |:-]*$/;
const ACCOUNT_HEADING =
  /user|login|account|mail|host|server|url|(?:\b|_)id\b|ユーザ|アカウント|ログイン|メール|ホスト|サーバ|接続先|環境|氏名|名前|ＩＤ/i;
const SPECIFICATION = /必須|任意|文字|桁|^(?:string|text|n?(?:var)?char.*|required|optional|[○〇◯×])$/i;
const NO_VALUE = /^(?:[-－―]|同左|なし)$/;
const CHECK_BOX = /^[☐☑]/;
const BRACKETED = /(?<=[(（])[^()（）]+(?=[)）])/g;
const DATE_OR_RANGE = /^\d+(?:[-/.~～〜]\d+)+$/;

/** Finds the cell beside a password's label, and the cells below a password's heading. */
export function findTableSecrets(format: Format, text: string, names: readonly SecretName[]): SecretSpan[] {
  const separator = format === 'csv' ? csvSeparator(text) : format === 'tsv' ? '\t' : undefined;
  const spans: SecretSpan[] = [];
  let next = 0;
  let from = 0;
  // Each line is read once: a table is followed from the first name in it for as long as it has a secret column.
  for (const first of names) {
    if (first.start < from) continue;
    const headings = new Map<number, Label>();
    from = lineStart(text, first.start);
    const aboveStart = lineStart(text, Math.max(0, from - 1));
    let above: Cell[] | undefined;
    do {
      const end = lineEnd(text, from);
      const inLine: SecretName[] = [];
      for (let name = names[next]; name && name.start < end; name = names[++next]) inLine.push(name);
      const cells = splitRow(text.slice(from, end), from, separator);
      if (cells.length === 0 && !separator) headings.clear();
      if (cells.length > 0) {
        above ??= from > 0 ? splitRow(text.slice(aboveStart, from - 1), aboveStart, separator) : [];
        const isFirst = (separator && from === 0) || MARKDOWN_RULE.test(text.slice(end + 1, lineEnd(text, end + 1)));
        readRow({ cells, above, names: inLine, isFirst: Boolean(isFirst) }, headings, spans);
      }
      above = cells;
      from = end + 1;
    } while (headings.size > 0 && from < text.length);
  }
  return spans;
}

/** Adds the row's secrets to `spans`, and notes in `headings` the secret columns that it opens. */
function readRow(
  { cells: all, above, names, isFirst: isFirstRow }: Row,
  headings: Map<number, Label>,
  spans: SecretSpan[],
) {
  const cells = all.filter((cell) => cell.text !== '');
  // A lone cell in another column may be the title of the next table, whose headings are plain words.
  if (all.length === 1 && cells.length === 1 && !isDigits(cells[0].text[0]) && !headings.has(cells[0].column)) {
    for (const heading of headings.values()) heading.takesWords = false;
  }
  const labels = findLabels(cells, names);
  if (labels.size === 0 && headings.size === 0) return;
  const others = cells.filter((cell) => !labels.has(cell));
  const isSpecification = others.some((cell) => SPECIFICATION.test(cell.text));
  const namesAccounts = others.some((cell) => ACCOUNT_HEADING.test(cell.text));
  const hasValues = others.some((cell) => isAsciiWord(cell.text) && isPasswordLike(cell.text, ''));
  const isField = !isFirstRow && others.length > 0 && isInListOfFields(cells, above, labels);
  const isSurelyHeading =
    labels.size > 0 && (isFirstRow || (namesAccounts && !isSpecification && !hasValues && !isField));
  if (isSurelyHeading) headings.clear();
  const mayBeHeading = !isSpecification && headings.size === 0 && (others.length === 0 || others[0] === cells[0]);

  const mask = (cell: Cell | undefined, label: Label | undefined) => {
    const value =
      cell && label && !labels.has(cell) && valueIn(cell.text, label.name, label.takesWords && !isSpecification);
    if (value) spans.push({ start: cell.start, end: cell.start + value.length, rule: `${label.name.strength}-table` });
    return Boolean(value);
  };
  for (const [index, cell] of cells.entries()) {
    mask(cell, headings.get(cell.column));
    const name = labels.get(cell);
    if (!name) continue;
    // Beside a Japanese label, even a plain Latin word is a value and not the next heading.
    const takesWords = !isSurelyHeading || (!isFirstRow && isJapaneseName(name));
    // In a row of results, `pass` is a verdict.
    const label = name.text === 'pass' && index === 1 ? { ...name, strength: 'possible' as const } : name;
    // In a form, check boxes may stand between a label and its value, or hold the value in brackets.
    let next = index + 1;
    for (; CHECK_BOX.test(cells[next]?.text ?? ''); next++) {
      const { start, text, column } = cells[next];
      for (const { 0: remark, index: at } of text.matchAll(BRACKETED)) {
        mask({ start: start + at, text: remark, column }, { name: label, takesWords: false });
      }
    }
    if (mask(cells[next], { name: label, takesWords })) {
      // A row may go on with one value for each environment.
      const rest = { name, takesWords: false };
      for (let at = next + 1; mask(cells[at], rest) || NO_VALUE.test(cells[at]?.text ?? ''); at++);
    } else if (isSurelyHeading || mayBeHeading) {
      headings.set(cell.column, {
        name: isField ? { ...name, strength: 'possible' } : name,
        takesWords: isSurelyHeading && name.strength !== 'possible',
      });
      // A merged heading leaves empty cells over its other columns.
      for (let column = cell.column + 1; column < (cells[index + 1]?.column ?? 0); column++) {
        headings.set(column, { name: { ...name, strength: 'possible' }, takesWords: false });
      }
    }
  }
}

const ROW_NUMBER = /^\d{1,3}$/;
const FIELD_NAME = /^[a-z][A-Za-z_]+$/;

/** Whether a row with a label is one entry of a list: it is numbered, or the label has a field's name above it. */
function isInListOfFields(cells: Cell[], above: Cell[], labels: Map<Cell, SecretName>): boolean {
  const [label] = labels.keys();
  const cellAbove = above.find(({ column }) => column === label?.column)?.text ?? '';
  return (
    ROW_NUMBER.test(cells[0]?.text ?? '') ||
    (FIELD_NAME.test(label?.text.slice(0, 2) ?? '') && FIELD_NAME.test(cellAbove))
  );
}

/** Excel writes semicolons where the decimal mark is a comma. */
function csvSeparator(text: string): string {
  const [firstLine] = text.slice(0, 2000).split('\n', 1);
  const count = (separator: string) => firstLine.split(separator).length;
  return [';', '\t'].find((separator) => count(separator) > count(',')) ?? ',';
}

const WORDS_BEFORE_LABEL = /^(?:[\w .-]* )?[A-Za-z_./\u0080-\uffff-]*$/;
const NUMBERED_WORD = /[a-z]-?\d/i;
const REMARK_AFTER_LABEL = /^\s?(?:[(（【[].*[)）】\]]|[※*＊].*)?[:：]?$/;
const WORDS_AFTER_LABEL = /^(?:[(（]|\s?[^!-~]|s$)[^。、]{0,16}$/;

/** The cells that hold a secret's name and little else, such as `DB password` or `パスワード（本番）`. */
function findLabels(cells: Cell[], names: SecretName[]): Map<Cell, SecretName> {
  const labels = new Map<Cell, SecretName>();
  let next = 0;
  for (const cell of cells) {
    const end = cell.start + cell.text.length;
    for (let name = names[next]; name && name.start < end; name = names[++next]) {
      if (['key', 'keys'].includes(cell.text.toLowerCase()) || name.start - cell.start > 20 || cell.text.length > 60)
        continue;
      const before = cell.text.slice(0, Math.max(0, name.start - cell.start));
      const after = cell.text.slice(name.end - cell.start);
      // `password1` and `Top$ecretPassword` are values.
      const isWords = (isJapaneseName(name) || WORDS_BEFORE_LABEL.test(before)) && !NUMBERED_WORD.test(name.text);
      if (isWords && REMARK_AFTER_LABEL.test(after)) labels.set(cell, name);
      else if (isWords && WORDS_AFTER_LABEL.test(after) && !labels.has(cell)) {
        labels.set(cell, { ...name, strength: 'possible' });
      }
    }
  }
  return labels;
}

const VALUE_BEFORE_REMARK = /^[!-~！-＇＊-～]{4,}(?=$|\s?[（※]| \()/;
const ANY_WORD = /^[A-Za-z][a-z][A-Za-z_-]+$/;
const UNCAPITALISED_WORD = /^[a-z][A-Za-z_-]+$|^[A-Z]\w*[a-z][A-Z]/;

/** The secret that a cell holds, less a remark after it. */
function valueIn(cell: string, name: SecretName, takesWords: boolean): string | undefined {
  const value = VALUE_BEFORE_REMARK.exec(cell)?.[0];
  if (!value) return undefined;
  const head = value.slice(0, JUDGED_LENGTH).normalize('NFKC');
  if (DATE_OR_RANGE.test(head) || isExpression(head) || !isSecret(head, name.text, name.strength)) return undefined;
  // Beside a Latin label, a capitalised word is the next heading.
  const word = isJapaneseName(name) ? ANY_WORD : UNCAPITALISED_WORD;
  return isPasswordLike(head, '') || (takesWords && word.test(head) && !isNamedAfterSecret(head)) ? value : undefined;
}

const isJapaneseName = (name: SecretName) => !isAscii(name.text);

const CELL_BAR = /(?:^| )\|(?!\|)/;
const CELL_TAB = /\S\t/;

function splitRow(line: string, offset: number, separator: string | undefined): Cell[] {
  // Jira and Confluence double the bars of a heading row.
  const bars = line.startsWith('||') ? '||' : CELL_BAR.test(line) && '|';
  const pattern = CELLS[separator ?? (bars || (CELL_TAB.test(line) ? '\t' : ''))];
  if (!pattern) return [];
  const cells: Cell[] = [];
  let column = 0;
  pattern.lastIndex = 0;
  while (pattern.lastIndex < line.length) {
    const index = pattern.lastIndex;
    const raw = pattern.exec(line)?.[1];
    if (raw === undefined) break;
    const trimmed = raw.trim();
    const mark = ['**', '`', '"'].find(
      (mark) => trimmed.length > 2 * mark.length && trimmed.startsWith(mark) && trimmed.endsWith(mark),
    );
    const text = mark ? trimmed.slice(mark.length, -mark.length) : trimmed;
    // A sheet's row opens with its range, which says in which column its cells start.
    const letters = index === 0 && !separator ? SHEET_RANGE.exec(text)?.[1] : undefined;
    if (letters) column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
    else cells.push({ start: offset + index + raw.indexOf(trimmed) + (mark?.length ?? 0), text, column: column++ });
  }
  return cells;
}

const COLUMNS_AFTER = /[\w\s,"`[\]]{0,600}\)\s{0,40}values\s{0,40}(?=\()/iy;
const COLUMNS_BEFORE = /(?<=\(([\w\s,"`[\]]{0,600}))/y;
const SQL_TOKEN = /'((?:[^'\\\n]|''|\\.){0,2000})'|[(),]|[^'(),;]{1,200}/y;
const BETWEEN_ROWS = /^[\s,]+$/;

/** Finds the values that an `INSERT` puts in a secret's column. */
export function findInsertedSecrets(text: string, names: readonly SecretName[]): SecretSpan[] {
  const spans: SecretSpan[] = [];
  let list = 0;
  let columns = new Map<number, SecretName>();
  const readRows = () => {
    let depth = 0;
    let column = 0;
    let [previous, isWrapped] = ['', false];
    for (let piece = matchAt(SQL_TOKEN, text, list); piece; piece = SQL_TOKEN.exec(text)) {
      const [mark, literal] = piece;
      const name = columns.get(column);
      const isValue = depth === 1 || (depth === 2 && isWrapped);
      [previous, isWrapped] = [mark, mark === '(' && depth === 1 && columns.has(column) && wraps(previous.trim())];
      if (mark === '(' && depth++ === 0) column = 0;
      else if (mark === ')') depth--;
      else if (mark === ',' && depth === 1) column++;
      else if (depth <= 0 && !BETWEEN_ROWS.test(mark)) break;
      else if (name && literal && isValue && isSecret(literal, name.text, name.strength)) {
        spans.push({ start: piece.index + 1, end: piece.index + 1 + literal.length, rule: `${name.strength}-insert` });
      } else if (mark.toLowerCase().includes('values') && !literal) break;
    }
  };
  for (const name of names) {
    if (name.strength === 'key' || !matchAt(COLUMNS_AFTER, text, name.end)) continue;
    if (COLUMNS_AFTER.lastIndex !== list) {
      if (columns.size > 0) readRows();
      [list, columns] = [COLUMNS_AFTER.lastIndex, new Map()];
    }
    const before = matchAt(COLUMNS_BEFORE, text, name.start)?.[1];
    if (before !== undefined) columns.set(before.split(',').length - 1, name);
  }
  if (columns.size > 0) readRows();
  return spans;
}
