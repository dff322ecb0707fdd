import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fastGlob from 'fast-glob';
import { DEFAULT_FILE_BYTES } from '../../src/limits.ts';

/** Short enough that few passages are the same in two copies. */
const MARKED_EVERY_LINES = 20;

/** The file's number on its first line, and the copy's on every twentieth. */
function altered(bytes: Buffer, copy: number, file: number): Buffer {
  const lines = bytes.toString('latin1').split('\n');
  lines[0] += ` /* ${file} */`;
  for (let at = 0; at < lines.length; at += MARKED_EVERY_LINES) lines[at] += ` /* ${copy} */`;
  return Buffer.from(lines.join('\n'), 'latin1');
}

/**
 * Writes an altered copy of a tree as `projects` folders, each with as many consecutive paths, and returns them. A copy
 * that is already there is kept.
 */
export function writeCopy(tree: string, copy: number, projects: number, into: string): string[] {
  const folder = join(into, `copy-${copy}`);
  const roots = Array.from({ length: projects }, (_, at) =>
    join(folder, `linux-${copy}-${String(at).padStart(3, '0')}`),
  );
  const done = join(folder, `written-as-${projects}`);
  if (existsSync(done)) return roots;
  rmSync(folder, { recursive: true, force: true });
  const files = fastGlob
    .sync('**', { cwd: tree, dot: true, followSymbolicLinks: false })
    .filter((file) => statSync(join(tree, file)).size <= DEFAULT_FILE_BYTES)
    .sort();
  for (const [at, file] of files.entries()) {
    const path = join(roots[Math.floor((at * projects) / files.length)], file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, altered(readFileSync(join(tree, file)), copy, at));
  }
  writeFileSync(done, '');
  return roots;
}
