import type { Section } from '../../text/section.ts';
import { SourceLines } from '../code/source-lines.ts';
import { TOML_SYNTAX } from '../code/syntax.ts';
import { type Key, selectKeys } from './select-keys.ts';

const TABLE = /^\[\[?([^[\]]+)\]\]?$/;
const KEY = /^("[^"]*"|'[^']*'|[^\s="'[\]{},]+)\s*=/;

function bracketBalance(code: string): number {
  const brackets = code.replace(/"(?:[^"\\]|\\.)*"?|'[^']*'?/g, '');
  return brackets.split(/[[{]/).length - brackets.split(/[\]}]/).length;
}

/** A table is one top-level section under its whole dotted name, since TOML does not keep subtables together. */
export function tomlOutline(text: string): Section[] {
  const lines = new SourceLines(text, TOML_SYNTAX);
  const keys: Key[] = [];
  let table: Key | undefined;
  let key: Key | undefined;
  let brackets = 0;
  let commentFirst = 0;

  for (let index = 0; index < lines.count; index++) {
    const line = index + 1;
    if (lines.isBlank(index) || lines.isComment(index)) {
      commentFirst = lines.isBlank(index) ? 0 : commentFirst || line;
      continue;
    }
    const code = lines.code(index);
    const header = brackets === 0 ? TABLE.exec(code) : null;
    const match = header ?? (brackets === 0 ? KEY.exec(code) : null);
    if (match) {
      const name = match[1].replace(/["']/g, '');
      key = { name, depth: table && !header ? 1 : 0, first: commentFirst || line, line, last: line };
      keys.push(key);
      if (header) table = key;
    }
    if (!lines.isClipped(index)) brackets = Math.max(0, brackets + bracketBalance(code));
    commentFirst = 0;
    if (key) key.last = line;
    if (table) table.last = line;
  }
  return selectKeys(keys);
}
