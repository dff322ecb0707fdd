/**
 * Edits JSON with comments, and never deletes a comment. The library's `modify` drops those inside a value that it
 * replaces and beside one that it removes, and of two equal keys it edits the first, which every reader ignores.
 */
import { isDeepStrictEqual } from 'node:util';
import { diffArrays } from 'diff';
import { createScanner, type Node, parse, parseTree, visit } from 'jsonc-parser';
import { Problem } from '../problem.ts';

/** Spaces and comments, up to the end of a line. */
const REST_OF_LINE = /^(?:[ \t]|\/\*(?:(?!\*\/)[\s\S])*\*\/)*(?:\/\/.*)?(?=\r?\n)/;

/** An undefined value removes the key. */
export type SettingEdit = [path: string[], value: unknown];

export function setValues(text: string, edits: readonly SettingEdit[]): string {
  return edits.reduce((edited, [path, value]) => setValue(edited, path, value), text);
}

/** Gives the key at `path` this value, or removes it if the value is undefined. Only what differs is rewritten. */
export function setValue(text: string, path: string[], value: unknown): string {
  if (parseTree(text)) return setAt(text, path, value);
  const eol = lineEnding(text);
  return setAt(`${text}${/[^\n]$/.test(text) ? eol : ''}{}${eol}`, path, value);
}

function setAt(text: string, path: string[], value: unknown): string {
  const [parentPath, key] = [path.slice(0, -1), path[path.length - 1]];
  const parent = nodeAt(text, parentPath);
  if (!parent) return value === undefined ? text : setAt(text, parentPath, { [key]: value });
  if (parent.type !== 'object') throw new Problem(`${parentPath.at(-1) ?? 'the top level'} is not a JSON object.`);
  const node = childAt(parent, key);
  if (!node?.parent) return value === undefined ? text : insert(text, parent, childrenOf(parent).length, value, key);
  // An earlier key of the same name would come into force, so it goes too.
  if (value === undefined) return setAt(remove(text, node.parent), path, undefined);

  const old: unknown = parse(text.slice(node.offset, endOf(node)));
  if (isDeepStrictEqual(old, value)) return text;
  if (Array.isArray(old) && Array.isArray(value)) return setItems(text, path, old, value);
  if (isObject(old) && isObject(value)) {
    const keys = new Set([...Object.keys(value), ...Object.keys(old)]);
    return [...keys].reduce((edited, each) => setAt(edited, [...path, each], value[each]), text);
  }
  const replacement = commentsIn(text, node) + spell(text, value, indentAt(text, node.offset));
  return text.slice(0, node.offset) + replacement + text.slice(endOf(node));
}

function setItems(original: string, path: string[], old: unknown[], items: unknown[]): string {
  let text = original;
  let index = 0;
  for (const { added, removed, value } of diffArrays(old, items, { comparator: isDeepStrictEqual })) {
    for (const item of value) {
      const array = nodeAt(text, path);
      if (array && removed) text = remove(text, childrenOf(array)[index]);
      if (array && added) text = insert(text, array, index, item);
      if (!removed) index++;
    }
  }
  return text;
}

/** Adds an item to an array, or a property to an object. A comment at the end of a line stays with that line. */
function insert(text: string, parent: Node, index: number, value: unknown, key?: string): string {
  const siblings = childrenOf(parent);
  const previous: Node | undefined = siblings[index - 1];
  const comma = previous && commaAfter(text, previous);
  const opening = comma !== undefined ? comma + 1 : previous ? endOf(previous) : parent.offset + 1;
  const before = text.slice(0, opening) + (previous && comma === undefined ? ',' : '');
  const after = text.slice(opening);
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  const ownComma = comma !== undefined || index < siblings.length ? ',' : '';

  const [restOfLine] = REST_OF_LINE.exec(after) ?? [];
  if (restOfLine === undefined && siblings.length > 0) {
    return `${before}${previous ? ' ' : ''}${label}${JSON.stringify(value)}${ownComma}${after}`;
  }
  const [eol, outer] = [lineEnding(text), indentAt(text, parent.offset)];
  const isOnOwnLine = siblings.length > 0 && text.slice(parent.offset, siblings[0].offset).includes('\n');
  const indent = isOnOwnLine ? indentAt(text, siblings[0].offset) : outer + indentStep(text);
  const line = eol + indent + label + spell(text, value, indent) + ownComma;
  return restOfLine === undefined
    ? before + line + eol + outer + after.trimStart()
    : before + restOfLine + line + after.slice(restOfLine.length);
}

/** Cuts out an item or a property, and its comma. */
function remove(text: string, node: Node): string {
  const siblings = childrenOf(node.parent);
  const previous: Node | undefined = siblings[siblings.indexOf(node) - 1];
  const comma = commaAfter(text, node) ?? (previous && commaAfter(text, previous));
  const without = (start: number, end: number): string =>
    comma !== undefined && comma >= start && comma < end
      ? text.slice(start, comma) + text.slice(comma + 1, end)
      : text.slice(start, end);
  const [before, after] = [without(0, node.offset) + commentsIn(text, node), without(endOf(node), text.length)];
  // Its line goes too, unless something else stands on it, which a `//` on the line above would then swallow.
  return /^[ \t]*\r?\n/.test(after) ? before.replace(/\r?\n[ \t]*$/, '') + after : before + after;
}

function nodeAt(text: string, path: string[]): Node | undefined {
  return path.reduce((node, key) => node && childAt(node, key), parseTree(text));
}

/** Of equal keys, the last is in force. A name that was pasted from a macOS path may be decomposed. */
function childAt(parent: Node, key: string): Node | undefined {
  if (parent.type !== 'object') return undefined;
  const properties = childrenOf(parent).map(childrenOf);
  return properties.findLast(([name]) => String(name.value).normalize('NFC') === key.normalize('NFC'))?.[1];
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** The comments inside a node, a line for each, to stand where the node began. */
function commentsIn(text: string, node: Node): string {
  const own = text.slice(node.offset, endOf(node));
  const comments: string[] = [];
  visit(node.type === 'property' ? `{${own}}` : ` ${own}`, {
    onComment: (offset, length) => void comments.push(own.slice(offset - 1, offset - 1 + length)),
  });
  return comments.map((comment) => comment + lineEnding(text) + indentAt(text, node.offset)).join('');
}

/** A value as JSON, in the style of the text. */
function spell(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentStep(text)).replaceAll('\n', lineEnding(text) + indent);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

const indentStep = (text: string): string => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
const lineEnding = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
const childrenOf = (node?: Node): Node[] => node?.children ?? [];
const endOf = ({ offset, length }: Node): number => offset + length;

function isObject(value: unknown): value is Record<string, unknown> {
  return value instanceof Object && !Array.isArray(value);
}
