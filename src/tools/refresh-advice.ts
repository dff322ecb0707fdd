import { basename, isAbsolute, relative, sep } from 'node:path';
import type { Project } from '../store/snapshot.ts';
import { bytesOf, clipEnd } from '../text/clip.ts';

const MAX_BYTES = 200;

export interface BuildCommand {
  /** The flags, with absolute paths, that make `build` refresh the index that is served. */
  flags: [flag: '--config' | '--index', file: string][];
  /** Quotes words for the user's shell. */
  commandLine(words: string[]): string;
}

/** How to refresh the index, in words that never spell out a root, nor name a project that the caller may not see. */
export function refreshAdvice(
  { flags, commandLine }: BuildCommand,
  all: readonly Project[],
  visibleNames?: readonly string[],
): string {
  const visible = all.filter(({ name }) => visibleNames?.includes(name) ?? true);
  const command = (spell: (file: string) => string): string =>
    commandLine(['project-index', 'build', ...flags.flatMap(([flag, file]) => [flag, spell(file)])]);
  const roots = all.flatMap(({ root, realRoot }) => [root.toLowerCase(), realRoot.toLowerCase()]);
  const spellsRoot = flags.some(([, file]) => roots.some((root) => file.toLowerCase().includes(root)));
  const fromInside = (): string[] =>
    visible.flatMap(({ name, root, realRoot }) =>
      [root, realRoot]
        .filter((folder) => flags.every(([, file]) => isInside(folder, file)))
        .map((folder) => `To refresh, in the folder of ${name}: ${command((file) => relative(folder, file))}`),
    );
  const exact = spellsRoot ? fromInside() : [`To refresh: ${command((file) => file)}`];
  return (
    exact.find((advice) => bytesOf(advice) <= MAX_BYTES) ??
    clipEnd(`To refresh, in the folder of that file: ${command(basename)}`, MAX_BYTES)
  );
}

function isInside(folder: string, file: string): boolean {
  const path = relative(folder, file);
  return !isAbsolute(path) && !path.startsWith(`..${sep}`);
}
