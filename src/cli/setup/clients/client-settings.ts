/** Reads and edits the settings files of clients, which are JSON, often with comments. */
import { isUtf8 } from 'node:buffer';
import { accessSync, constants, existsSync, readFileSync } from 'node:fs';
import { writeFileSync as writeAtomically } from 'atomically';
import { type ParseError, parse } from 'jsonc-parser';
import { setValue } from '../../../config/jsonc-edit.ts';
import { errorCode, Problem } from '../../../problem.ts';
import { decodeText } from '../../../text/decode.ts';
import { launchIn } from '../launch.ts';
import type { Registration } from './client.ts';

export function valueAt(json: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (value, key) =>
      value && typeof value === 'object' && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined,
    json,
  );
}

/** A client's settings, which may have comments. Undefined if there is no such file. */
export function readSettings(file: string): unknown {
  let text: string;
  try {
    text = decodeText(readFileSync(file));
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw new Problem(`${file} cannot be read (${errorCode(error)}). Check its permissions.`);
  }
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length === 0) return settings;
  const line = text.slice(0, errors[0].offset).split('\n').length;
  throw new Problem(`${file}:${line}: not valid JSON. Mend it there; a path needs each backslash twice.`);
}

export function listIncludes(list: unknown, name: string): boolean {
  return Array.isArray(list) && list.includes(name);
}

/** An undefined value removes the key. */
export type SettingEdit = [path: string[], value: unknown];

/**
 * Changes one entry in a client's JSON settings, and keeps the rest of the text. The clients' own commands do not:
 * Copilot CLI's drops comments, and it and Gemini CLI's replace a symbolic link with a copy.
 */
export function editSettings(file: string, settings: SettingEdit[]): void {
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

export function jsonSnippet(key: string, name: string, entry: object): string {
  return JSON.stringify({ [key]: { [name]: entry } }, null, 2);
}

export function readRegistration(file: string, jsonPath: string[]): Registration | undefined {
  const entry = valueAt(readSettings(file), ...jsonPath);
  if (entry === undefined) return undefined;
  const [off] = Object.entries({ enabled: false, disabled: true }).filter(([key, off]) => valueAt(entry, key) === off);
  const howToEnable = off && `Remove "${off[0]}": ${off[1]} from its entry in ${file}.`;
  return { launch: launchIn(entry), file, jsonPath, howToEnable };
}
