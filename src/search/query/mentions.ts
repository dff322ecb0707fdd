import type { Tree } from '../../store/snapshot.ts';

/** Where a query names a project. */
export interface Mention {
  project: Tree;
  start: number;
  end: number;
}

/** `web-shop` is also named by "Web Shop". The length stays the same. */
const fold = (text: string): string => text.toLowerCase().replace(/[-_]/g, ' ');

/** The first mention of each project. A longer word that holds its name is none, nor is a longer project's name. */
export function mentionsIn(query: string, projects: readonly Tree[]): Mention[] {
  const text = fold(query);
  const splitsWord = (at: number): boolean => /\w\w/.test(query.charAt(at - 1) + query.charAt(at));
  const mentions = projects.flatMap((project) => {
    const name = fold(project.name.normalize('NFKC'));
    for (let start = text.indexOf(name); start >= 0; start = text.indexOf(name, start + 1)) {
      const end = start + name.length;
      if (!splitsWord(start) && !splitsWord(end)) return [{ project, start, end }];
    }
    return [];
  });
  return mentions.filter(
    ({ start, end }) =>
      !mentions.some((other) => other.start <= start && end <= other.end && other.end - other.start > end - start),
  );
}
