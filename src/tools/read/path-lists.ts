import { Problem } from '../../problem.ts';
import { isGlob, splitProjectPath } from '../../search/paths.ts';
import type { Place, Searcher } from '../../search/searcher.ts';
import { listWithin } from '../../text/phrases.ts';
import { noFileMatches, projectGlobRemarks } from '../not-found.ts';
import { remark } from '../remarks.ts';
import type { Readable } from './page.ts';

const LIST_BYTES = 700;

const pathOf = ({ project, path }: Place): string => `${project.name}/${path}`;

/** For a path that names no single thing: the files whose paths end with it, or else those that it matches as a glob. */
export async function pathList(searcher: Searcher, path: string, endings: readonly Place[]): Promise<Readable> {
  if (endings.length > 0) {
    return {
      path,
      lines: endings.map(pathOf),
      remarks: [remark('Several files end so. Read one of them.')],
    };
  }
  const lines = isGlob(path) ? await searcher.glob(path) : [];
  if (lines.length === 0) throw await noFileMatches(searcher, path);
  // A reply never spells out a root.
  const [reading] = /^([a-z]:)?\//i.test(path) ? splitProjectPath(searcher, path) : [];
  const shown = reading ? `${reading[0].name}/${reading[1]}` : path;
  return { path: shown, lines, remarks: await projectGlobRemarks(searcher, path) };
}

export function needsOneFile({ lines }: Readable): Problem {
  return new Problem(
    `section needs one file's path, such as: ${listWithin(lines.slice(0, lines.length), LIST_BYTES, 'one from this list')}`,
  );
}
