/** Clients' settings files: JSON, often with comments. */
import { readFileSync } from 'node:fs';
import { type ParseError, parse } from 'jsonc-parser';
import { errorCode, Problem } from '../../../problem.ts';
import { decodeText } from '../../../text/decode.ts';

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
