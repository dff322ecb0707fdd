/** Takes apart the paths within a tree, which have `/` between their steps on every platform. */

/** Empty for a file at the top. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** The folder that holds a file or a folder, with its closing `/`. Empty at the top. */
export function parentPrefix(path: string): string {
  return path.slice(0, path.lastIndexOf('/', path.length - 2) + 1);
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** `a/b/c`, `a/b` and `a`. */
export function pathStarts(path: string): string[] {
  return [...path.matchAll(/\/|$/g)].map(({ index }) => path.slice(0, index)).reverse();
}

/** A file's own folder first, and the top last. */
export function foldersAbove(path: string): string[] {
  return [...pathStarts(path).slice(1), ''];
}

/** Whether `path` is one of `places`, or is in a folder that is. */
export function isWithin(path: string, places: readonly string[]): boolean {
  return places.some((place) => path === place || path.startsWith(`${place}/`));
}
