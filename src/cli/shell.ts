/** Spells the commands that we print for the user to run, with the quotes that this platform's shell needs. */
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { resolveLinks } from '../config/user-input.ts';

/** Every chunk of the bundle lies beside the entry point. */
export const CLI_PATH = fileURLToPath(new URL('./cli.js', import.meta.url));

/** A command line to paste into this platform's shell. */
export function commandLine(words: readonly string[]): string {
  return words.map(process.platform === 'win32' ? quoteForWindows : quoteForPosix).join(' ');
}

/** A command of this program. One that is run from a clone has no `project-index` on the PATH. */
export function ownCommand(args: readonly string[]): string {
  return commandLine([...(isOnPath() ? ['project-index'] : ['node', CLI_PATH]), ...args]);
}

/** Each name as a flag: with its value, once for each of a list, alone if it is true, and not at all if it is unset. */
export function flagWords(flags: Record<string, string | readonly string[] | boolean | undefined>): string[] {
  return Object.entries(flags).flatMap(([name, given]) =>
    given === true ? `--${name}` : [given || []].flat().flatMap((value) => [`--${name}`, value]),
  );
}

function isOnPath(): boolean {
  // npx and `npm run` add such folders for one command only.
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => !folder.includes('node_modules'));
  return folders.some((folder) =>
    process.platform === 'win32'
      ? existsSync(join(folder, 'project-index.cmd'))
      : resolveLinks(join(folder, 'project-index')) === CLI_PATH,
  );
}

function quoteForPosix(word: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function quoteForWindows(word: string): string {
  return /^[\p{L}\p{N}_+=:./\\-]+$/u.test(word) ? word : `"${word}"`;
}
