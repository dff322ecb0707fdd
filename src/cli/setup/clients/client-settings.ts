/** Reads and edits the settings files of clients, which are JSON, often with comments. */
import { isUtf8 } from 'node:buffer';
import { type ParseError, parse } from 'jsonc-parser';
import type { SettingEdit } from '../../../config/jsonc-edit.ts';
import { setValues } from '../../../config/jsonc-edit.ts';
import { valueAt } from '../../../json.ts';
import { Problem } from '../../../problem.ts';
import { decodeText } from '../../../text/decode.ts';
import { launchIn } from '../launch.ts';
import { remoteIn } from '../remote.ts';
import { readUserFile, writeUserFile } from '../user-file.ts';
import { type Registration, TOOL_NAMES } from './client.ts';

/** A client's settings, which may have comments. Undefined if there is no such file. */
export function readSettings(file: string): unknown {
  const bytes = readUserFile(file);
  if (!bytes) return undefined;
  const text = decodeText(bytes);
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length === 0) return settings;
  const line = text.slice(0, errors[0].offset).split('\n').length;
  throw new Problem(`${file}:${line}: not valid JSON. Mend it there; a path needs each backslash twice.`);
}

export function listIncludes(list: unknown, name: string): boolean {
  return Array.isArray(list) && list.includes(name);
}

/** Whether a rule in which `*` is any text covers this name. */
export function matchesWildcard(pattern: string, name: string): boolean {
  return new RegExp(`^${pattern.replace(/[^\w*-]/g, '\\$&').replace(/\*+/g, '.*')}$`).test(name);
}

/** If an entry's list of the tools to offer, or of those to hide, keeps one of ours from the model: how to mend it. */
export function howToOffer({ entry, file }: Registration, offered: string, hidden?: string): string | undefined {
  const list = valueAt(entry, offered);
  const missing = Array.isArray(list) && !list.includes('*') && TOOL_NAMES.find((tool) => !list.includes(tool));
  if (missing) return `Add ${missing} to "${offered}" in its entry in ${file}.`;
  const excluded = hidden && TOOL_NAMES.find((tool) => listIncludes(valueAt(entry, hidden), tool));
  return excluded && `Remove ${excluded} from "${hidden}" in its entry in ${file}.`;
}

/**
 * Changes one entry in a client's JSON settings, and keeps the rest of the text. The clients' own commands do not:
 * Copilot CLI's drops comments, and it and Gemini CLI's replace a symbolic link with a copy.
 */
export function editSettings(file: string, settings: SettingEdit[]): void {
  editText(file, (text) => setValues(text, settings));
}

/** Changes the text of a settings file, and keeps its BOM. */
export function editText(file: string, edit: (text: string) => string): void {
  const bytes = readUserFile(file) ?? Buffer.alloc(0);
  if (!isUtf8(bytes)) throw new Problem(`${file} is not UTF-8, so an edit could garble it. Edit it by hand.`);
  const original = bytes.toString();
  const bom = original.startsWith('\uFEFF') ? '\uFEFF' : '';
  let edited: string;
  try {
    edited = edit(original.slice(bom.length));
  } catch (error) {
    throw error instanceof Problem ? new Problem(`${file}: ${error.message}`) : error;
  }
  writeUserFile(file, bom + edited);
}

export function jsonSnippet(key: string, name: string, entry: object): string {
  return JSON.stringify({ [key]: { [name]: entry } }, null, 2);
}

export function readRegistration(file: string, jsonPath: string[]): Registration | undefined {
  const entry = valueAt(readSettings(file), ...jsonPath);
  if (entry === undefined) return undefined;
  const [off] = Object.entries({ enabled: false, disabled: true }).filter(([key, off]) => valueAt(entry, key) === off);
  const howToEnable = off && `Remove "${off[0]}": ${off[1]} from its entry in ${file}.`;
  return { launch: launchIn(entry), remote: remoteIn(entry), entry, file, jsonPath, howToEnable };
}
