/** Escapes text for a regex, and spells out the `\uXXXX` escapes of a file. */
import type { Format } from './file-types.ts';

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

const IN_JSON = /[^"'\\\p{C}\p{Z}]|[ \u3000]/u;
/** The characters whose `\uXXXX` is spelled out. What would be invisible, or syntax, stays an escape. */
const UNESCAPED: Partial<Record<Format, RegExp>> = {
  properties: /[^\0-\x7f\p{C}\p{Z}]|\u3000/u,
  json: IN_JSON,
  'json-like': IN_JSON,
};

/** Java's property files spell all but Latin-1 as `\uXXXX`, and many programs write JSON so. */
export function withoutUnicodeEscapes(text: string, format: Format): string {
  const unescaped = UNESCAPED[format];
  if (!unescaped || !text.includes('\\u')) return text;
  return text.replace(/\\\\|\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|\\u[\da-f]{4}/gi, (sequence) => {
    if (!sequence.startsWith('\\u')) return sequence;
    const units = sequence.split(/\\u/i).slice(1);
    const character = String.fromCharCode(...units.map((unit) => Number.parseInt(unit, 16)));
    return unescaped.test(character) ? character : sequence;
  });
}

/** The text as it is, and as it would be served in each format that has such escapes. */
export function everySpelling(text: string): string[] {
  if (!text.includes('\\u')) return [text];
  return [text, ...(Object.keys(UNESCAPED) as Format[]).map((format) => withoutUnicodeEscapes(text, format))];
}
