import type { Section } from '../../text/section.ts';
import { MAX_EXAMINED } from '../names.ts';
import { type Key, MAX_KEY_DEPTH, selectKeys } from './select-keys.ts';

/** The position of the quote that ends the string opened at `start`, or of the last character of its line. */
function stringEnd(text: string, start: number): number {
  let position = start + 1;
  for (; position < text.length && text[position] !== '"'; position++) {
    if (text[position] === '\n') return position - 1;
    if (text[position] === '\\' && text[position + 1] !== '\n') position++;
  }
  return position;
}

function keyName(literal: string): string {
  try {
    return String(JSON.parse(literal));
  } catch {
    return literal.slice(1, -1);
  }
}

/** Reads JSON with or without comments. Keys inside arrays are data, not sections. */
export function jsonOutline(text: string): Section[] {
  if (!text.trim().includes('\n')) return [];
  const keys: Key[] = [];
  /** The key whose value is being read, at each depth. */
  const open: (Key | undefined)[] = [];
  let depth = -1;
  let arrays = 0;
  let line = 1;
  let tokenLine = 0;
  let commentFirst = 0;
  let inBlockComment = false;

  for (let position = 0; position < text.length; position++) {
    const character = text[position];
    if (character === ' ' || character === '\t') continue;
    if (character === '\n') {
      line++;
    } else if (inBlockComment) {
      inBlockComment = !(character === '/' && text[position - 1] === '*');
    } else if (character === '/') {
      if (tokenLine < line) commentFirst ||= line;
      inBlockComment = text[position + 1] === '*';
      if (!inBlockComment) position = (text.indexOf('\n', position) + 1 || text.length) - 2;
      if (position === text.length - 2) break;
    } else {
      const isTracked = arrays === 0 && depth >= 0 && depth < MAX_KEY_DEPTH;
      if (isTracked && (character === ',' || character === '}')) {
        const key = open[depth];
        if (key) key.last = tokenLine;
        open[depth] = undefined;
      }
      if (character === '"') {
        const end = stringEnd(text, position);
        // A key that shares its line with an earlier one would overlap it.
        const ownsLine = tokenLine < line || keys.length === 0;
        const hasParent = depth === 0 || open[depth - 1] !== undefined;
        if (isTracked && ownsLine && hasParent && !open[depth] && /^ *:/.test(text.slice(end + 1, end + 40))) {
          const name = keyName(text.slice(position, Math.min(end + 1, position + MAX_EXAMINED)));
          const key = { name, depth, first: commentFirst || line, line, last: line };
          keys.push(key);
          open[depth] = key;
        }
        position = end;
      } else if (character === '[') arrays++;
      else if (character === ']') arrays = Math.max(0, arrays - 1);
      else if (arrays === 0 && character === '{') depth++;
      else if (arrays === 0 && character === '}') depth = Math.max(-1, depth - 1);
      tokenLine = line;
      commentFirst = 0;
    }
  }
  for (const key of open) if (key) key.last = tokenLine;
  return selectKeys(keys);
}
