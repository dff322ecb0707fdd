// Finds the values that an `INSERT` puts in a secret's column.
import { wraps } from './calls.ts';
import type { SecretName } from './secret-names.ts';
import { matchAt, type Span } from './span.ts';
import { isSecret } from './values.ts';

const COLUMNS_AFTER = /[\w\s,"`[\]]{0,600}\)\s{0,40}values\s{0,40}(?=\()/iy;
const COLUMNS_BEFORE = /(?<=\(([\w\s,"`[\]]{0,600}))/y;
const PIECE = /'((?:[^'\\\n]|''|\\.){0,2000})'|[(),]|[^'(),;]{1,200}/y;
const BETWEEN_ROWS = /^[\s,]+$/;

export function findInsertedSecrets(text: string, names: readonly SecretName[]): Span[] {
  const spans: Span[] = [];
  let list = 0;
  let columns = new Map<number, SecretName>();
  const readRows = () => {
    let depth = 0;
    let column = 0;
    let [previous, isWrapped] = ['', false];
    for (let piece = matchAt(PIECE, text, list); piece; piece = PIECE.exec(text)) {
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
