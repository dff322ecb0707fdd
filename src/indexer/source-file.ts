import { isAscii } from 'node:buffer';
import { closeSync, constants, fstatSync, lstatSync, openSync, readFileSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { errorCode } from '../problem.ts';
import { looksLikeManifest } from '../store/manifest-signature.ts';
import type { Stamp } from '../store/shard-format.ts';
import { decodeText } from '../text/decode.ts';
import type { Refusal } from './skip-reasons.ts';

/** A file that the walk admitted, with the rules for reading it. */
export interface SourceFile {
  realRoot: string;
  diskPath: string;
  stamp: Stamp;
  sizeLimit: number;
  encoding?: string;
}

/** Non-blocking, in case a FIFO has taken the file's place. Windows has neither flag. */
const OPEN_FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);
/** Beside non-ASCII bytes, these make the decoder misjudge the encoding, and masking would then miss secrets. */
const MISLEADING_BYTES = [1, 2, 3, 4, 5, 6, 7, 0x1b];

/** Reads a file, unless it or a folder above it has become a link since the walk. */
export function readSource({ realRoot, diskPath, sizeLimit }: SourceFile): Buffer | Refusal {
  const path = join(realRoot, diskPath);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, OPEN_FLAGS);
    const opened = fstatSync(descriptor);
    if (!opened.isFile()) return { reason: 'not a regular file' };
    const real = realpathSync.native(path);
    if ((real !== path && relative(real, path) !== '') || lstatSync(real).ino !== opened.ino) return { reason: 'link' };
    return opened.size > sizeLimit ? { reason: 'too large' } : readFileSync(descriptor);
  } catch (error) {
    const code = errorCode(error);
    return code === 'ELOOP' ? { reason: 'link' } : { reason: 'unreadable', detail: code };
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The whitelist's last rule: the content must be text, and not a manifest, which lists another index's files. */
export function textOfSource(bytes: Buffer, { encoding, stamp }: SourceFile): string | Refusal {
  if (!isText(bytes, encoding)) return { reason: 'binary', stamp };
  const text = decodeText(bytes, encoding);
  return looksLikeManifest(text) ? { reason: 'never indexed', detail: 'an index', stamp } : text;
}

function isText(bytes: Buffer, encoding: string | undefined): boolean {
  if (encoding !== undefined) return !bytes.includes(0) || new TextDecoder(encoding).encoding.startsWith('utf-16');
  if ((bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] === 0xfe && bytes[1] === 0xff)) return true;
  return !bytes.includes(0) && (isAscii(bytes) || !MISLEADING_BYTES.some((byte) => bytes.includes(byte)));
}
