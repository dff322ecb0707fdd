/** Reads ignore and attributes files as git does, and finds the folders above a root whose files apply to it. */
import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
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
export function foldersFromTop(top: string, root: string): { folder: string; base: string; up: string }[] {
  const depth = prefixWithin(top, root).split('/').length - 1;
  return Array.from({ length: depth }, (_, at) => {
    const up = '../'.repeat(depth - at);
    return { folder: join(root, up), base: prefixWithin(top, join(root, up)), up };
  });
}
