import { MAX_TOTAL_LINES } from '../../limits.ts';
import type { SearchContext } from '../context.ts';
import type { Scope } from '../scope.ts';

export interface Total {
  lines: number;
  files: number;
  /** Counting stopped early, so the numbers are lower bounds. */
  isPartial: boolean;
  /** Files by project, or by top folder where the scope is one project. The largest group comes first. */
  groups: { name: string; files: number }[];
}

/** The files with matching lines, in the order in which they were met, and how many each has. */
export class LineCounts {
  readonly byFile: { file: number; count: number }[] = [];
  lines = 0;

  add(file: number, count = 1): void {
    const last = this.byFile.at(-1);
    if (last?.file === file) last.count += count;
    else this.byFile.push({ file, count });
    this.lines += count;
  }

  /** Whether a total is worth counting further. */
  get isUnderLimit(): boolean {
    return this.lines <= MAX_TOTAL_LINES;
  }

  total({ view: { snapshot }, pacer }: SearchContext, scope: Scope, wasStopped: boolean): Total {
    const counts = new Map<string, number>();
    for (const { file } of this.byFile) {
      const { name, files, firstFile } = snapshot.projectOf(file);
      const group = scope.projects.length > 1 ? name : (/^[^/]+(?=\/)/.exec(files[file - firstFile])?.[0] ?? '.');
      counts.set(group, (counts.get(group) ?? 0) + 1);
    }
    return {
      lines: this.lines,
      files: this.byFile.length,
      isPartial: wasStopped || pacer.timedOut,
      groups: [...counts].map(([name, files]) => ({ name, files })).sort((a, b) => b.files - a.files),
    };
  }
}
