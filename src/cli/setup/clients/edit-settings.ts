/**
 * Changes one entry in a client's JSON settings, and keeps the rest of the text. The clients' own commands do not:
 * Copilot CLI's drops comments, and it and Gemini CLI's replace a symbolic link with a copy.
 */
import { isUtf8 } from 'node:buffer';
import { accessSync, constants, existsSync, readFileSync } from 'node:fs';
import { writeFileSync as writeAtomically } from 'atomically';
import { applyEdits, createScanner, findNodeAtLocation, modify, type Node, parseTree } from 'jsonc-parser';
import { errorCode, Problem } from '../../../problem.ts';

export type Setting = [path: string[], value: unknown];

export function putSettings(file: string, settings: Setting[]): void {
  editFile(file, (original) => {
    const formattingOptions = { insertSpaces: !/^\t/m.test(original), tabSize: 2 };
    // At the end of an object, a new property would come between the last one and its comment.
    const options = { formattingOptions, getInsertionIndex: () => 0 };
    return settings.reduce((text, [path, value]) => {
      const tree = parseTree(text);
      const parents = tree ? path.map((_, depth) => findNodeAtLocation(tree, path.slice(0, depth))) : [];
      const depth = parents.findIndex((node) => node && node.type !== 'object');
      if (depth >= 0) throw new Problem(`${file}: ${path[depth - 1] ?? 'the top level'} is not a JSON object.`);
      return applyEdits(text, modify(text, path, value, options));
    }, original);
  });
}

/** Cuts out one property and its comma. The library's own edit would take the neighbours' comments along. */
export function removeSetting(file: string, path: string[]): void {
  editFile(file, (text) => {
    const tree = parseTree(text);
    const property = tree && findNodeAtLocation(tree, path)?.parent;
    if (!property) return text;
    const end = property.offset + property.length;
    // Its line goes too, unless something else stands on it, which a `//` on the line above would then swallow.
    const endsLine = /^[ \t]*,?[ \t]*\r?\n/.test(text.slice(end));
    const start = endsLine ? text.slice(0, property.offset).replace(/\r?\n[ \t]*$/, '').length : property.offset;
    const siblings = property.parent?.children ?? [];
    const previous = siblings[siblings.indexOf(property) - 1];
    const comma = commaAfter(text, property) ?? (previous && commaAfter(text, previous));
    const isKept = (_: string, at: number): boolean => at !== comma && (at < start || at >= end);
    return text.split('').filter(isKept).join('');
  });
}

function commaAfter(text: string, { offset, length }: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset + length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function editFile(file: string, edit: (text: string) => string): void {
  const isNew = !existsSync(file);
  const bytes = isNew ? Buffer.from('{}\n') : readFileSync(file);
  if (!isUtf8(bytes)) throw new Problem(`${file} is not UTF-8, so an edit could garble it. Edit it by hand.`);
  const text = bytes.toString();
  const bom = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const edited = bom + edit(text.slice(bom.length));
  try {
    // A rename would replace even a file that its owner has made read-only.
    if (!isNew) accessSync(file, constants.W_OK);
    writeAtomically(file, edited, isNew ? { mode: 0o600 } : {});
  } catch (error) {
    throw new Problem(`${file} cannot be written (${errorCode(error)}). Check its permissions.`);
  }
}
