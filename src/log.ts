/** Writes to the terminal: messages to stderr, and a command's report to stdout. */
import { printableLine } from './text/printable.ts';

/** File names, git's messages and configs all end up on a terminal, and none of them may drive it. */
function printable(text: string): string {
  return `${text.split('\n').map(printableLine).join('\n')}\n`;
}

/** Progress, warnings and errors. Always stderr: a stdio server's stdout is for JSON-RPC alone. */
export function log(text: string): void {
  process.stderr.write(printable(text));
}

/** A command's own report, on stdout. */
export function report(lines: readonly string[]): void {
  process.stdout.write(printable(lines.join('\n')));
}
