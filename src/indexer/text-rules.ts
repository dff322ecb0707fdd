/** The whitelist's last rules, on a file's content. Masking cannot see a secret in garbled text, so none is served. */
import { isAscii, isUtf8 } from 'node:buffer';
import { looksLikeManifest } from '../store/manifest-signature.ts';
import { decodeText, recognisedEncoding } from '../text/decode.ts';
import type { Refusal } from './skip-reasons.ts';

/** Beside non-ASCII bytes, these make the decoder misjudge the encoding. */
const MISLEADING_BYTES = [1, 2, 3, 4, 5, 6, 7, 0x1b];
const BYTES_PER_STRAY_NUL = 32;

// The next three match bytes, read as Latin-1.
/** A BOM, two kana, three kanji or a full-width sign. Text in another encoding all but never has these bytes. */
const JAPANESE_IN_UTF8 =
  /^\xef\xbb\xbf|(?:\xe3[\x80-\x83][\x80-\xbf]){2}|(?:[\xe3-\xe9][\x80-\xbf]{2}){3}|\xef\xbc[\x80-\xbf]/;
const KANA_IN_EUC = /(?:\xa4[\xa2-\xf3]|\xa5[\xa2-\xf6]){3}/;
/** A control character, an accent in UTF-8, or signs and letters that alternate as they do in two-byte characters. */
const NOT_LATIN1 = /[\x80-\x9f]|[\xc2\xc3][\xa0-\xbf]|(?:[\xa1-\xbf][\xc0-\xfe]+){2}|(?:[\xc0-\xfe][\xa1-\xbf]+){2}/;

/** What a decoder leaves of a byte that is not of its encoding. */
const UNDECODED = /[\uFFFD\x80-\x9f]/;
/** What is left of a word that was decoded in the wrong encoding. A stray byte leaves just one replacement character. */
export const UNDECODED_WORD = /(?:[\uFFFD\x80-\x9f].?){3}/;

export interface DecodedFile {
  text: string;
  /** A few bytes were not of the encoding, and became U+FFFD. */
  hasStrayBytes: boolean;
}

/** A file's text, or why it is not served. `encoding` is the label that the config or git's attributes give it. */
export function textOf(path: string, bytes: Buffer, encoding?: string): DecodedFile | Refusal {
  const label = hasUtf16Mark(bytes) && /^utf-?(16|32)/i.test(encoding ?? '') ? undefined : encoding;
  const refusal = label === undefined ? refusalIfRecognised(bytes) : refusalIfNamed(bytes, label);
  if (refusal) return refusal;
  // Left to itself, the decoder takes a NUL for a sign of UTF-16.
  const text = decodeText(bytes, label ?? (bytes.includes(0) && isUtf8(bytes) ? 'utf-8' : undefined));
  const hasStrayBytes = !isUtf8(bytes) && !hasUtf16Mark(bytes) && UNDECODED.test(text);
  if (hasStrayBytes && UNDECODED_WORD.test(text)) return garbled(label);
  // A manifest lists another index's files.
  if (looksLikeManifest(text)) return { reason: 'never indexed', detail: 'an index' };
  return { text: /\.(properties(\.\w+)?|prefs)$/i.test(path) ? withoutUnicodeEscapes(text) : text, hasStrayBytes };
}

function garbled(label?: string): Refusal {
  return { reason: 'encoding', detail: `it is not valid ${label ?? 'in any encoding that is recognised'}` };
}

function hasUtf16Mark(bytes: Buffer): boolean {
  return (bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] === 0xfe && bytes[1] === 0xff);
}

function refusalIfRecognised(bytes: Buffer): Refusal | undefined {
  if (hasUtf16Mark(bytes)) return undefined;
  if (bytes.includes(0) && !(isUtf8(bytes) && hasOnlyStrayNuls(bytes))) return { reason: 'binary' };
  if (isAscii(bytes)) return undefined;
  if (MISLEADING_BYTES.some((byte) => bytes.includes(byte))) return { reason: 'binary' };
  if (isUtf8(bytes)) return undefined;
  // One stray byte is enough for the decoder to pass over the file's encoding, and settle on one that fits by chance.
  const raw = bytes.toString('latin1');
  const isMisread = {
    'euc-jp': () => false,
    shift_jis: () => JAPANESE_IN_UTF8.test(raw) || KANA_IN_EUC.test(raw),
    latin1: () => JAPANESE_IN_UTF8.test(raw) || KANA_IN_EUC.test(raw) || NOT_LATIN1.test(raw),
    other: () => true,
  }[recognisedEncoding(bytes)];
  return isMisread() ? garbled() : undefined;
}

function refusalIfNamed(bytes: Buffer, label: string): Refusal | undefined {
  let encoding: string;
  try {
    encoding = new TextDecoder(label).encoding;
  } catch {
    return { reason: 'encoding', detail: `"${label}" is not supported` };
  }
  if (encoding.startsWith('utf-16')) {
    // Every line end in UTF-16 has a NUL.
    return bytes.includes(0x0a) && !bytes.includes(0) && isUtf8(bytes) ? garbled(label) : undefined;
  }
  if (bytes.includes(0) && !hasOnlyStrayNuls(bytes)) return { reason: 'binary' };
  if (encoding === 'utf-8' || isAscii(bytes)) return undefined;
  const raw = bytes.toString('latin1');
  const isAnother =
    (isUtf8(bytes) && JAPANESE_IN_UTF8.test(raw)) || (encoding === 'shift_jis' && KANA_IN_EUC.test(raw));
  return isAnother ? garbled(label) : undefined;
}

/** As in source code with a raw NUL in a string: a few of them, in lines, with no other sign of binary data. */
function hasOnlyStrayNuls(bytes: Buffer): boolean {
  let nuls = 0;
  let hasPlainLineEnd = false;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === 0) nuls++;
    else if (byte === 0x0a) hasPlainLineEnd ||= bytes[at - 1] !== 0 && bytes[at + 1] !== 0;
    else if (byte < 0x09) return false;
  }
  const isOneLine = !bytes.includes(0x0a) && bytes.length >= BYTES_PER_STRAY_NUL / 2;
  return (hasPlainLineEnd || isOneLine) && nuls <= Math.ceil(bytes.length / BYTES_PER_STRAY_NUL);
}

/** Java's property files spell all but Latin-1 as `\uXXXX`. What would be invisible, or syntax, stays an escape. */
function withoutUnicodeEscapes(text: string): string {
  return text.replace(/\\\\|\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|\\u[\da-f]{4}/gi, (sequence) => {
    if (!sequence.startsWith('\\u')) return sequence;
    const units = sequence.split(/\\u/i).slice(1);
    const character = String.fromCharCode(...units.map((unit) => Number.parseInt(unit, 16)));
    return character > '\x7f' && /[^\p{C}\p{Z}]|\u3000/u.test(character) ? character : sequence;
  });
}
