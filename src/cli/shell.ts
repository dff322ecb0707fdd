import { fileURLToPath } from 'node:url';

/** Every chunk of the bundle lies beside the entry point. */
export const CLI_PATH = fileURLToPath(new URL('./cli.js', import.meta.url));

/** A command line to paste into this platform's shell. */
export function commandLine(words: readonly string[]): string {
  return words.map(process.platform === 'win32' ? quoteForWindows : quoteForPosix).join(' ');
}

function quoteForPosix(word: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function quoteForWindows(word: string): string {
  return /^[\p{L}\p{N}_+=:./\\-]+$/u.test(word) ? word : `"${word}"`;
}
