/** Outlines JSON, YAML and TOML by their keys. */

import type { Section } from '../text/section.ts';
import { TOML_SYNTAX } from './code/lexical-syntax.ts';
import { SourceLines } from './code/source-lines.ts';
import { clippedLines } from './prose/heading-levels.ts';
import { MAX_EXAMINED, tidyName } from './section-names.ts';

/** Deep enough to reach an OpenAPI operation's `responses` and a schema's `properties`. */
const MAX_KEY_DEPTH = 4;
const MAX_NESTED_KEYS = 2000;

interface Key extends Omit<Section, 'kind'> {
  /** 0 for a top-level key. */
  depth: number;
}

/** Keeps top-level keys, and as many whole levels of keys that span several lines as fit the limit. */
function selectKeys(keys: Key[]): Section[] {
  const candidates = keys.filter(({ depth, line, last }) => depth === 0 || last > line);
  const counts = new Array<number>(MAX_KEY_DEPTH).fill(0);
  for (const { depth } of candidates) counts[depth]++;
  let deepest = 0;
  let room = MAX_NESTED_KEYS;
  while (deepest + 1 < MAX_KEY_DEPTH && counts[deepest + 1] <= room) room -= counts[++deepest];

  return candidates
    .filter(({ depth }) => depth <= deepest)
    .map(({ name, first, line, last }): Section => ({ kind: 'key', name: tidyName(name), first, line, last }))
    .filter(({ name }) => name !== '');
}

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

const YAML_KEY = /^(?:"([^"]*)"|'([^']*)'|([^\s"'[{|>%?].*?)) ?:(?:\s+(.*))?$/;
/** What may follow a key whose value is a nested block: an anchor, a tag, a comment. */
const NO_VALUE = /^(?:[&!]\S*(?:\s+|$)){0,2}(?:#.*)?$/;

export function yamlOutline(text: string): Section[] {
  const keys: Key[] = [];
  const open: { indent: number; key: Key }[] = [];
  // Lines indented past this belong to a scalar or a list item.
  let opaqueIndent = Number.POSITIVE_INFINITY;
  let commentFirst = 0;

  clippedLines(text).forEach((source, index) => {
    const line = index + 1;
    const content = source.trimStart();
    const indent = source.length - content.length;
    if (content === '' || (content[0] === '#' && indent <= opaqueIndent)) {
      commentFirst = content === '' ? 0 : commentFirst || line;
      return;
    }
    if (indent <= opaqueIndent) {
      // A list, or the bracket that ends one, may sit at the indent of its key.
      const continues = /^(?:-(?:\s|$)|[\]}])/.test(content);
      while (open.length > 0 && open[open.length - 1].indent >= indent + Number(continues)) open.pop();
      const match = continues || open.length === MAX_KEY_DEPTH ? null : YAML_KEY.exec(content);
      if (match) {
        const name = match[1] ?? match[2] ?? match[3];
        const key = { name, depth: open.length, first: commentFirst || line, line, last: line };
        keys.push(key);
        open.push({ indent, key });
      }
      const nests = match ? NO_VALUE.test(match[4] ?? '') : content.startsWith('---');
      opaqueIndent = nests ? Number.POSITIVE_INFINITY : indent;
    }
    commentFirst = 0;
    for (const { key } of open) key.last = line;
  });
  return selectKeys(keys);
}

const TOML_TABLE = /^\[\[?([^[\]]+)\]\]?$/;
const TOML_KEY = /^("[^"]*"|'[^']*'|[^\s="'[\]{},]+)\s*=/;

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
    const header = brackets === 0 ? TOML_TABLE.exec(code) : null;
    const match = header ?? (brackets === 0 ? TOML_KEY.exec(code) : null);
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
