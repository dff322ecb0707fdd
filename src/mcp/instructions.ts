import type { Library } from '../tools/library.ts';
import { someOf } from '../tools/remarks.ts';

/** Codex shows a model this much of the first line, and nothing else, until the model asks for the tools. */
const MAX_CHARS = 250;

/** One line that names the projects, says when to use them, and says whose docs to search in Japanese. */
export function instructionsFor(library: Library): string {
  const [names, japanese] = [library.projectNames(), library.japaneseProjectNames()];
  for (let shown = Math.min(names.length, 30); ; shown--) {
    const which = shown > 0 ? ` (${someOf(names, shown)})` : '';
    const whose = japanese.length === names.length ? 'all' : shown > 0 ? someOf(japanese, shown) : 'some';
    const language = japanese.length > 0 ? ` Docs in Japanese: ${whose}.` : '';
    const line = `Docs and code of other projects${which}. When a task involves them, use search_files, then read_file.${language}`;
    if (line.length <= MAX_CHARS) return line;
  }
}
