import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { locateIndex } from '../../src/store/location.ts';
import type { Manifest } from '../../src/store/manifest.ts';

export const CORPORA = fileURLToPath(new URL('../../.cache/corpora', import.meta.url));

const TREES = {
  go: { debian: 'golang-1.19-src', unpack: 'true', folder: 'usr/share/go-1.19/src' },
  linux: { debian: 'linux-source-6.1', unpack: 'tar -xf usr/src/*.tar.xz', folder: 'linux-source-6.1' },
};

/** The folder that the user gave, or else the tree from Debian, which is downloaded once. */
export function treeOf(name: keyof typeof TREES, given: string | undefined): string {
  if (given) return resolve(process.env.INIT_CWD ?? '.', given);
  const { debian, unpack, folder } = TREES[name];
  const cwd = join(CORPORA, name);
  if (!existsSync(join(cwd, 'unpacked'))) {
    mkdirSync(cwd, { recursive: true });
    execFileSync('sh', ['-c', `apt-get download ${debian} && dpkg-deb -x *.deb . && ${unpack} && touch unpacked`], {
      cwd,
    });
  }
  return join(cwd, folder);
}

/** Copies the files into `count` folders, as many consecutive paths in each, and returns the folders. */
export function splitTree(root: string, files: readonly string[], count: number, into: string): string[] {
  const folders = Array.from({ length: count }, (_, at) => join(into, `part-${String(at).padStart(3, '0')}`));
  for (const [at, file] of files.entries()) {
    const copy = join(folders[Math.floor((at * count) / files.length)], file);
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(join(root, file), copy);
  }
  return folders;
}

export function bytesOf(folder: string, files: readonly string[]): number {
  return files.reduce((sum, file) => sum + statSync(join(folder, file)).size, 0);
}

export function indexBytes(index: string): number {
  const { shards } = locateIndex(index);
  return statSync(index).size + bytesOf(shards, readdirSync(shards));
}

export function manifestOf(index: string): Manifest {
  return JSON.parse(readFileSync(index, 'utf8'));
}
