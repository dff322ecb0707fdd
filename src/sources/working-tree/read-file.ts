import { closeSync, constants, fstatSync, lstatSync, openSync, readFileSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Refusal } from '../../gate/skip-reasons.ts';
import { errorCode } from '../../problem.ts';
import type { DiskAddress } from '../source.ts';

/** Non-blocking, in case a FIFO has taken the file's place. Windows has neither flag. */
const OPEN_FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

/** Reads a file, unless it or a folder above it has become a link since the walk. */
export function readFile(address: DiskAddress, sizeLimit: number): Buffer | Refusal {
  const path = join(address.folder, address.path);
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
