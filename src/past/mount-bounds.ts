/** What a mount of a version or a package takes: the files that a path or a glob may stand for, if one call can hold them. */
import { tally } from '../collections.ts';
import { isDocument } from '../gate/documents/formats.ts';
import { MAX_MOUNTED_BYTES, MAX_MOUNTED_FILES } from '../limits.ts';
import { isGlob } from '../search/paths.ts';
import type { SourceFile } from '../sources/source.ts';
import type { Oversize } from './past-refusal.ts';

const MAX_DOCUMENT_TEXT_BYTES = 256 * 1024;

/** The file or folder that all the matches of a path or a glob are in, and how one of their steps must end. */
export function boundsOf(inside: string): { place: string; ending: string } {
  const steps = inside.split('/').filter((step) => step !== '' && step !== '.');
  const firstGlob = steps.findIndex(isGlob);
  // A glob that ends as `*.md` does can match only a file, or a folder, with that ending.
  const ending = firstGlob < 0 ? '' : (/\*([^*?[\]{},]+)$/.exec(steps[steps.length - 1])?.[1] ?? '');
  return { place: steps.slice(0, firstGlob < 0 ? undefined : firstGlob).join('/'), ending };
}

/** Whether the file, or a folder above it, has the `ending` that `boundsOf` gave. */
export function hasEnding(path: string, ending: string): boolean {
  return `${path}/`.includes(`${ending}/`);
}

/** Undefined if one call may mount these files of a tree. */
export function findOversize(files: SourceFile[], tree: string): Oversize | undefined {
  const bytes = estimateText(files);
  // One file is within the project's own limit on size.
  if (files.length <= 1 || (files.length <= MAX_MOUNTED_FILES && bytes <= MAX_MOUNTED_BYTES)) return undefined;
  return { files: files.length, bytes, folders: largestFolders(files).map((folder) => `${tree}/${folder}`) };
}

/** The folders at the first depth where these files part, with the most files first. */
function largestFolders(files: readonly SourceFile[], above = ''): string[] {
  const largest = tally(files.map(({ path }) => path.slice(0, path.indexOf('/', above.length) + 1)).filter(Boolean));
  return largest[0]?.[1] === files.length ? largestFolders(files, largest[0][0]) : largest.map(([folder]) => folder);
}

/** About the bytes of text that these files have. Most of a large document is pictures. */
function estimateText(files: readonly SourceFile[]): number {
  return files.reduce(
    (sum, { path, stamp: [size] }) => sum + (isDocument(path) ? Math.min(size, MAX_DOCUMENT_TEXT_BYTES) : size),
    0,
  );
}
