import { Problem } from '../problem.ts';
import { View } from '../search/view.ts';
import { someOf } from '../tools/remarks.ts';
import type { Library } from '../tools/tools.ts';

/** Codex shows a model this much of the first line, and nothing else, until the model asks for the tools. */
const MAX_CHARS = 250;

/** One line that names the projects and says when to use them. */
export function instructionsFor(library: Library): string {
  const names = projectNames(library);
  for (let shown = Math.min(names.length, 30); ; shown--) {
    const which = shown > 0 ? ` (${someOf(names, shown)})` : '';
    const line = `Docs and code of other projects${which}. When a task involves them, use search_files, then read_file.`;
    if (line.length <= MAX_CHARS) return line;
  }
}

function projectNames({ reader, projects, keeper }: Library): readonly string[] {
  try {
    const snapshot = reader.current();
    return snapshot
      ? new View(snapshot, projects).projects.map(({ name }) => name)
      : (projects ?? keeper?.projectNames ?? []);
  } catch (error) {
    // The server starts all the same, and each call names the cause.
    if (error instanceof Problem) return [];
    throw error;
  }
}
