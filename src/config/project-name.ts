import { basename } from 'node:path';
import { isGitUrl } from '../store/tree-facts.ts';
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
  const last = isGitUrl(root) ? root.replace(/\/+$/, '').replace(/.*[/:]/, '') : nameOf(root);
  // Git's own folder is named after its checkout, and `plug.git` is `plug`.
  const name = last === '.git' ? nameOf(root.replace(/[\\/]+\.git[\\/]*$/, '')) : last.replace(/\.git$/, '');
  return name.normalize('NFC').replace(/^\[(.*?)\]/, '($1)');
}
