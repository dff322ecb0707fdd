import type { Library } from '../tools/library.ts';
import { someOf } from '../tools/remarks.ts';

/** Codex shows a model this much of the first line, and nothing else, until the model asks for the tools. */
const MAX_CHARS = 250;

/** One line that names the projects and says when to use them. */
export function instructionsFor(library: Library): string {
  const names = library.projectNames();
  for (let shown = Math.min(names.length, 30); ; shown--) {
    const which = shown > 0 ? ` (${someOf(names, shown)})` : '';
    const line = `Docs and code of other projects${which}. When a task involves them, use search_files, then read_file.`;
    if (line.length <= MAX_CHARS) return line;
  }
}
