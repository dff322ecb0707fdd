/** Compares what is read at call time with git, within the whitelist and the masks. */
import { applyPatch, parsePatch } from 'diff';
import { isDocument, isSvg } from '../../src/gate/documents/formats.ts';
import { Agreement, servedText } from '../support/agreement.ts';
import type { Change, Subject } from './subject.ts';

const SAMPLES = { commits: 30, files: 12, strings: 4 };
const PAGE = 50;

const shortIds = (text = ''): string[] =>
  [...text.matchAll(/^([0-9a-f]{9})(?:[0-9a-f]*$| {2}\d{4}-)/gm)].map(([, id]) => id);

/** Prints each disagreement, and the counts. Returns whether all agree. */
export async function checkPast(subject: Subject): Promise<boolean> {
  const agreement = new Agreement();
  for (const change of subject.sampleChanges(SAMPLES.commits)) {
    const { commit, path } = change;
    agreement.note(
      'texts',
      (await subject.server.readAll(`p@${commit}/${path}`)) === (await maskedText(subject, change)),
      `${commit} ${path}`,
    );
    agreement.note('patches', await patchAgrees(subject, commit), commit);
  }
  for (const { path, first, last } of subject.sampleLines(SAMPLES.files)) {
    const agrees = async (given: string, ...options: string[]): Promise<boolean> =>
      `${shortIds(await subject.server.readAll(`p/${given}`, ':history'))}` ===
      `${shortIds(subject.git('log', '--format=%H', '-s', ...options))}`;
    agreement.note('file histories', await agrees(path, '--follow', '--', path), path);
    const lines = `${path}:${first}-${last}`;
    agreement.note('line histories', await agrees(lines, `-L${first},${last}:${path}`), lines);
  }
  for (const text of subject.sampleStrings(SAMPLES.strings))
    agreement.note('searches of changes', await searchAgrees(subject, text), text);
  return agreement.report();
}

function maskedText(subject: Subject, { commit, path }: Change): Promise<string | undefined> {
  return servedText(path, subject.bytes('show', `${commit}:${path}`));
}

/** Each file's hunks turn git's old text into its new one, and no served file whose text changed is left out. */
async function patchAgrees(subject: Subject, commit: string): Promise<boolean> {
  const listing = subject.git('diff-tree', '-r', '-M', '--name-status', '--no-commit-id', commit);
  for (const line of listing.split('\n').slice(0, -1).slice(0, PAGE)) {
    const [status, from, to = from] = line.split('\t');
    const sideAt = async (at: string, path: string): Promise<string | undefined> =>
      (await subject.server.readAll(`p@${at}/${path}`)) === undefined
        ? undefined
        : maskedText(subject, { commit: at, path });
    if (isDocument(to) || isSvg(to)) continue;
    const before = status === 'A' ? '' : await sideAt(`${commit}^`, from);
    const after = status === 'D' ? '' : await sideAt(commit, to);
    if (before === undefined || after === undefined || before === after) continue;
    const [patch] = /^--- [\s\S]*/m.exec((await subject.server.readAll(`p@history/${commit}/${to}`)) ?? '') ?? [''];
    if (!parsePatch(patch).some((file) => applyPatch(before, file) === after)) return false;
  }
  return true;
}

/** The same files of the same commits, apart from those that are not served. */
async function searchAgrees(subject: Subject, query: string): Promise<boolean> {
  const found = new Set<string>();
  let [path, offset] = ['p@changes', 0];
  for (let goesOn = true; goesOn; ) {
    const reply = await subject.server.call('search_files', {
      query,
      mode: 'exact',
      path,
      offset,
      limit: PAGE,
      files_only: true,
    });
    for (const [, hit] of reply.matchAll(/^p@history\/(.*?)(?: {2}\d.*)?$/gm)) found.add(hit);
    const next = /(?:go on with path="(.*?)" |\[more: )offset=(\d+)/.exec(reply);
    [goesOn, path, offset] = [next !== null, next?.[1] ?? path, Number(next?.[2])];
  }
  let agrees = true;
  for (const entry of subject
    .git('log', `-G${query}`, '-M', '--name-only', '--format=%x00%H', ...subject.reach)
    .split('\0')) {
    const [commit, ...paths] = entry.split('\n').filter(Boolean);
    for (const file of paths) {
      if (found.delete(`${commit.slice(0, 9)}/${file}`)) continue;
      const patch = await subject.server.readAll(`p@history/${commit}/${file}`);
      agrees &&= !new RegExp(`^[-+].*${query}`, 'm').test(patch ?? '');
    }
  }
  return agrees && found.size === 0;
}
