import { execFileSync } from 'node:child_process';
import { applyPatch } from 'diff';
import { isDocument, isSvg } from '../../src/gate/documents/formats.ts';
import { manifestOf } from '../speed/corpora.ts';
import { Agreement, servedText } from '../support/agreement.ts';
import { openServer } from '../support/program.ts';

/** Compares every text of the project `p`'s versions with git, and every comparison and diff of neighbouring ones. */
export async function checkAgainstGit(root: string, index: string): Promise<void> {
  const git = (...args: string[]): Buffer => execFileSync('git', ['-C', root, ...args], { maxBuffer: 1 << 28 });
  const versions = manifestOf(index).hiddenProjects.filter(({ kind }) => kind === 'version');
  const server = await openServer(index);
  const read = async (path: string): Promise<string> => {
    const text = await server.readAll(path);
    if (text === undefined) throw new Error(`${path} cannot be read.`);
    return text;
  };
  const agreement = new Agreement();
  for (const { name, commit, files } of versions) {
    for (const path of files.filter((path) => !isDocument(path) && !isSvg(path))) {
      const expected = await servedText(path, git('show', `${commit}:./${path}`));
      agreement.note('texts', expected === (await read(`${name}/${path}`)), `${name}/${path}`);
    }
  }

  const pairs = versions.map((to, at) => [versions[(at + 1) % versions.length], to]);
  for (const [from, to] of pairs) {
    const name = `${from.name}..${to.ref}`;
    const served = new Set([...from.files, ...to.files]);
    const listing = git('diff', '--name-status', '--no-renames', '--relative', '-z', `${from.commit}..${to.commit}`);
    const expected = [...listing.toString().matchAll(/(\w)\0([^\0]*)\0/g)].filter(([, , path]) => served.has(path));
    const listed = [...(await read(name)).matchAll(/^([AMD]) (.*) {2}\+\d+ -\d+$/gm)];
    const sorted = (matches: string[][]): string =>
      matches
        .map(([, status, path]) => status + path)
        .sort()
        .join();
    agreement.note('comparisons', sorted(expected) === sorted(listed), name);
    for (const [, status, path] of listed) {
      const before = status === 'A' ? '' : await read(`${from.name}/${path}`);
      const after = status === 'D' ? '' : await read(`${to.name}/${path}`);
      const diff = await read(`${name}/${path}`);
      agreement.note('diffs', (diff.includes('\n@@') ? applyPatch(before, diff) : before) === after, `${name}/${path}`);
    }
  }
  await server.close();
  if (!agreement.report()) process.exitCode = 1;
}
