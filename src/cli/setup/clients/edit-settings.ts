/**
 * Changes one entry in a client's JSON settings, and keeps the rest of the text. The clients' own commands do not:
 * Copilot CLI's drops comments, and it and Gemini CLI's replace a symbolic link with a copy.
 */
import { isUtf8 } from 'node:buffer';
import { accessSync, constants, existsSync, readFileSync } from 'node:fs';
import { writeFileSync as writeAtomically } from 'atomically';
import { setValue } from '../../../config/jsonc-edit.ts';
import { errorCode, Problem } from '../../../problem.ts';

/** An undefined value removes the key. */
export type Setting = [path: string[], value: unknown];

export function editSettings(file: string, settings: Setting[]): void {
  const isNew = !existsSync(file);
  const bytes = isNew ? Buffer.alloc(0) : readFileSync(file);
  if (!isUtf8(bytes)) throw new Problem(`${file} is not UTF-8, so an edit could garble it. Edit it by hand.`);
  const original = bytes.toString();
  const bom = original.startsWith('\uFEFF') ? '\uFEFF' : '';
  try {
    const edited = settings.reduce((text, [path, value]) => setValue(text, path, value), original.slice(bom.length));
    // A rename would replace even a file that its owner has made read-only.
    if (!isNew) accessSync(file, constants.W_OK);
    writeAtomically(file, bom + edited, isNew ? { mode: 0o600 } : {});
  } catch (error) {
    if (error instanceof Problem) throw new Problem(`${file}: ${error.message}`);
    throw new Problem(`${file} cannot be written (${errorCode(error)}). Check its permissions.`);
  }
}
