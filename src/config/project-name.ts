import { basename } from 'node:path';
import { hasControls } from '../text/printable.ts';

const MAX_NAME_CHARS = 100;

/** A name opens every path and every hit, so it must not look like a path, a line number or a remark. */
export function nameProblem(name: string): string | undefined {
  if (name.trim() !== name || /^\.{0,2}$/.test(name)) return 'is empty, only dots, or has a space at one end';
  if (/[/\\:]/.test(name) || hasControls(name)) return 'has one of / \\ : or a control character';
  if (name.startsWith('[')) return 'starts with [';
  return name.length > MAX_NAME_CHARS ? `is longer than ${MAX_NAME_CHARS} characters` : undefined;
}

export function defaultName(root: string, nameOf: (path: string) => string = basename): string {
  return nameOf(root)
    .normalize('NFC')
    .replace(/^\[(.*?)\]/, '($1)');
}
