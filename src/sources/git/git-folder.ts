/** What can be told of a repository from the files in and around its `.git`, without running git. */
import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { errorCode } from '../../problem.ts';
import { decodeText } from '../../text/decode.ts';

/** An ignore or attributes file. Empty if it is missing, or is a device or a FIFO, which may never end. */
export function readRulesBytes(file: string): Buffer {
  try {
    return statSync(file).isFile() ? readFileSync(file) : Buffer.alloc(0);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(errorCode(error) ?? '')) return Buffer.alloc(0);
    // To go on without rules that exist would serve what they keep back.
    throw error;
  }
}

/** The text of an attributes file. */
export function readRulesFile(file: string): string {
  return attributesText(readRulesBytes(file));
}

/** Git compares bytes, so a line that is UTF-8 holds whatever the encoding of the other lines is. */
export function attributesText(bytes: Buffer): string {
  const text = decodeText(bytes);
  if (isUtf8(bytes) || bytes.includes(0)) return text.normalize('NFC');
  const decoded = text.split('\n');
  const lines = linesOfBytes(bytes).map((line, at) => (isUtf8(line) ? line.toString() : (decoded[at] ?? '')));
  return lines.join('\n').normalize('NFC');
}

/** The lines of a rules file as git cuts them: after a UTF-8 BOM, at LF or CRLF, and each ending at its first NUL. */
export function linesOfBytes(bytes: Buffer): Buffer[] {
  const lines = bytes
    .toString('latin1')
    .replace(/^\xEF\xBB\xBF/, '')
    .split('\n');
  return lines.map((line) => Buffer.from(line.replace(/\r$/, '').split('\0', 1)[0], 'latin1'));
}

/** The way from the top of a checkout down to a folder in it: empty, or ending with `/`. */
export function prefixWithin(top: string, folder: string): string {
  return relative(top, folder).normalize('NFC').replaceAll(sep, '/').replace(/.$/, '$&/');
}

/** The folders from the top of a checkout down to the parent of `root`, each with its way from the top and from the root. */
export function foldersAbove(top: string, root: string): { folder: string; base: string; up: string }[] {
  const depth = prefixWithin(top, root).split('/').length - 1;
  return Array.from({ length: depth }, (_, at) => {
    const up = '../'.repeat(depth - at);
    return { folder: join(root, up), base: prefixWithin(top, join(root, up)), up };
  });
}

function firstLine(file: string): string | undefined {
  try {
    return statSync(file).isFile() ? readFileSync(file, 'utf8').split('\n', 1)[0].trim() : undefined;
  } catch {
    return undefined;
  }
}

/** Also true of the `.git` folder of a checkout. */
export function isBareRepository(folder: string): boolean {
  return (
    ['objects', 'refs', 'HEAD'].every((name) => existsSync(join(folder, name))) && !existsSync(join(folder, '.git'))
  );
}

/** Where a checkout keeps its HEAD and its index. In a worktree or a submodule, `.git` is a file that says where. */
export function gitFolderOf(checkout: string): string {
  if (isBareRepository(checkout)) return checkout;
  return resolve(checkout, firstLine(join(checkout, '.git'))?.replace(/^gitdir: /, '') ?? '.git');
}

/** Where it keeps what all worktrees share. */
export function commonGitFolderOf(checkout: string): string {
  const folder = gitFolderOf(checkout);
  return resolve(folder, firstLine(join(folder, 'commondir')) ?? '.');
}

export function isLinkedWorktree(checkout: string): boolean {
  return /[\\/]worktrees[\\/][^\\/]+$/.test(gitFolderOf(checkout));
}

/** False only if there are none for sure. It saves running git in a repository with no remote. */
export function mayHaveRemoteBranches(checkout: string): boolean {
  const common = commonGitFolderOf(checkout);
  return ['refs/remotes', 'packed-refs', 'reftable'].some((name) => existsSync(join(common, name)));
}
