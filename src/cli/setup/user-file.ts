/** Reads and replaces a file of the user's own, such as a client's settings, and keeps its links and permissions. */
import { accessSync, constants, lstatSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { writeFileSync as writeAtomically } from 'atomically';
import { errorCode, Problem } from '../../problem.ts';

/** Undefined if there is no such file. */
export function readUserFile(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw new Problem(`${file} cannot be read (${errorCode(error)}). Check its permissions.`);
  }
}

export function writeUserFile(file: string, content: Buffer | string): void {
  try {
    const target = statSync(file, { throwIfNoEntry: false });
    // A rename would replace even a file that its owner has made read-only.
    if (target) accessSync(file, constants.W_OK);
    // It would also part a file from its hard links, and replace a symbolic link whose target is yet to be made.
    if (target ? target.nlink > 1 : isLink(file)) writeFileSync(file, content, { mode: 0o600 });
    else writeAtomically(file, content, target ? {} : { mode: 0o600 });
  } catch (error) {
    throw new Problem(`${file} cannot be written (${errorCode(error)}). Check its permissions.`);
  }
}

/** Whether the file is a symbolic link, or one of several names. */
export function isLink(file: string): boolean {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  return stats !== undefined && (stats.isSymbolicLink() || stats.nlink > 1);
}
