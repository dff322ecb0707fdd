/** Clients' settings files: JSON, often with comments. */
import { isUtf8 } from 'node:buffer';
import { accessSync, constants, readFileSync } from 'node:fs';
import { writeFileSync as writeAtomically } from 'atomically';
import { createScanner, findNodeAtLocation, type Node, type ParseError, parse, parseTree } from 'jsonc-parser';
import { errorCode, Problem } from '../../../problem.ts';
import { decodeText } from '../../../text/decode.ts';

export function valueAt(json: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (value, key) => (value instanceof Object && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined),
    json,
  );
}

/** A client's settings, which may have comments. Undefined if there is no such file. */
export function readSettings(file: string): unknown {
  let text: string;
  try {
    text = decodeText(readFileSync(file));
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw new Problem(`${file} cannot be read (${errorCode(error)}). Check its permissions.`);
  }
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length === 0) return settings;
  const line = text.slice(0, errors[0].offset).split('\n').length;
  throw new Problem(`${file}:${line}: not valid JSON. Mend it there; a path needs each backslash twice.`);
}

export function listIncludes(list: unknown, name: string): boolean {
  return Array.isArray(list) && list.includes(name);
}

/** Cuts out one property and its comma. The library's own edit would take the neighbours' comments along. */
export function removeSetting(file: string, path: string[]): void {
  const byHand = `Delete "${path.at(-1)}" from it by hand.`;
  const bytes = readFileSync(file);
  if (!isUtf8(bytes)) throw new Problem(`${file} is not UTF-8, so an edit could garble it. ${byHand}`);
  const text = bytes.toString();
  const tree = parseTree(text);
  const property = tree && findNodeAtLocation(tree, path)?.parent;
  if (!property) return;
  const end = property.offset + property.length;
  // Its line goes too, unless something else stands on it, which a `//` on the line above would then swallow.
  const endsLine = /^[ \t]*,?[ \t]*\r?\n/.test(text.slice(end));
  const start = endsLine ? text.slice(0, property.offset).replace(/\r?\n[ \t]*$/, '').length : property.offset;
  const siblings = property.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  const comma = commaAfter(text, property) ?? (previous && commaAfter(text, previous));
  const edited = text.split('').filter((_, at) => at !== comma && (at < start || at >= end));
  try {
    // A rename would replace even a file that its owner has made read-only.
    accessSync(file, constants.W_OK);
    writeAtomically(file, edited.join(''));
  } catch (error) {
    throw new Problem(`${file} cannot be written (${errorCode(error)}). ${byHand}`);
  }
}

function commaAfter(text: string, { offset, length }: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset + length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}
