import { execFileSync } from 'node:child_process';
import { applyPatch } from 'diff';
import { isDocument, isSvg } from '../../src/gate/documents/formats.ts';
import { createMasker } from '../../src/gate/secrets/mask.ts';
import { decodeFile } from '../../src/gate/text-rules.ts';
import { locateIndex } from '../../src/store/location.ts';
import { readManifest } from '../../src/store/manifest-file.ts';
import { printableText } from '../../src/text/printable.ts';
import { Server } from '../support/program.ts';

/** Compares every text of the project `p`'s versions with git, and every comparison and diff of neighbouring ones. */
export async function checkAgainstGit(root: string, index: string): Promise<void> {
  const git = (...args: string[]): Buffer => execFileSync('git', ['-C', root, ...args], { maxBuffer: 1 << 28 });
  const versions = readManifest(locateIndex(index))?.hiddenProjects.filter(({ kind }) => kind === 'version') ?? [];
  const server = new Server('--index', index);
  await server.open();
  const read = async (path: string): Promise<string> => {
    let text = '';
    for (let start_line = 1, total = 1; start_line <= total; ) {
      const [heading, ...lines] = (await server.call('read_file', { path, start_line })).split('\n');
      const [, first, last, all] = (/:(\d+)-(\d+) of (\d+)/.exec(heading) ?? []).map(Number);
      for (const line of lines.slice(0, last - first + 1)) text += `${line}\n`;
      [start_line, total] = [last + 1, all];
    }
    return text;
  };
  const counts = { texts: [0, 0], comparisons: [0, 0], diffs: [0, 0] };
  const note = (what: keyof typeof counts, agrees: boolean, path: string): void => {
    counts[what][0] += Number(agrees);
    counts[what][1]++;
    if (!agrees) console.log(`differs: ${path}`);
  };

  const mask = createMasker([]);
  for (const { name, commit, files } of versions) {
    for (const path of files.filter((path) => !isDocument(path) && !isSvg(path))) {
      const file = decodeFile(path, git('show', `${commit}:./${path}`));
      const expected = 'text' in file && (await mask(path, printableText(file.text))).text;
      note('texts', expected === (await read(`${name}/${path}`)), `${name}/${path}`);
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
    note('comparisons', sorted(expected) === sorted(listed), name);
    for (const [, status, path] of listed) {
      const before = status === 'A' ? '' : await read(`${from.name}/${path}`);
      const after = status === 'D' ? '' : await read(`${to.name}/${path}`);
      const diff = await read(`${name}/${path}`);
      note('diffs', (diff.includes('\n@@') ? applyPatch(before, diff) : before) === after, `${name}/${path}`);
    }
  }
  await server.close();
  for (const [what, [right, all]] of Object.entries(counts)) console.log(`${right} of ${all} ${what} agree with git.`);
  if (Object.values(counts).some(([right, all]) => right < all)) process.exitCode = 1;
}
