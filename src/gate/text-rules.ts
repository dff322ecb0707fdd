/** Decodes a file, or refuses it for its content. Masking cannot see a secret in garbled text, so none is served. */

import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { looksLikeManifest } from '../store/location.ts';
import { bomEncoding, decodeText, encodingNamed, guessEncoding, hasJisEscape } from '../text/decode.ts';
import { withoutUnicodeEscapes } from '../text/escapes.ts';
import { fileTypeOf } from '../text/file-types.ts';
import type { FileRefusal } from './listing.ts';

const BYTES_PER_STRAY_NUL = 32;
/** How HTML, XML, JSP, CSS, Python and Ruby name their own encoding, near their start. */
const OWN_DECLARATION = /(?:<[?%m][^>]*?(?:encoding|charset)|@charset|^#.*?coding)[\s=:"']+([\w-]+)/im;
const DECLARATION_BYTES = 2048;

/** What a decoder leaves of a byte that is not of its encoding. */
const UNDECODED = /[\uFFFD\x80-\x9f]/;
/** What is left of a word that was decoded in the wrong encoding. A stray byte leaves just one replacement character. */
export const UNDECODED_WORD = /(?:[\uFFFD\x80-\x9f].?){3}/;

type Decoding =
  /** `hasStrayBytes` says that a few bytes became U+FFFD, and `isPlainUtf8` that the bytes are the text in UTF-8. */
  | { kind: 'text'; text: string; hasStrayBytes: boolean; isPlainUtf8: boolean }
  | { kind: 'refused'; refusal: FileRefusal };

/** A file's text, or why it is not served. `label` is the encoding that the config or git's attributes declare. */
export function decodeFile(path: string, bytes: Buffer, label?: string): Decoding {
  const bom = bomEncoding(bytes);
  const known = bom ?? (label && declaredEncoding(bytes, label));
  if (label && !known)
    return { kind: 'refused', refusal: { reason: 'encoding', detail: `"${label}" is not supported` } };
  const isWide = /^utf-(16|32)/.test(known ?? '');
  if (!isWide && isBinary(bytes, known !== undefined)) return { kind: 'refused', refusal: { reason: 'binary' } };
  const encoding = known || ownEncoding(bytes) || guessEncoding(bytes);
  const text = decodeText(bytes, encoding);
  const hasStrayBytes = !isWide && !isUtf8(bytes) && UNDECODED.test(text);
  // With a stray byte in the file, a guessed encoding is not trusted. A declared one is, unless it is Shift_JIS, in
  // which most bytes are valid.
  const isGarbled =
    (hasStrayBytes && (known ? UNDECODED_WORD.test(text) : text.includes('\uFFFD'))) ||
    ((!known || encoding === 'shift_jis') && hasTextInAnother(bytes, encoding));
  if (isGarbled) {
    return {
      kind: 'refused',
      refusal: { reason: 'encoding', detail: `it is not valid ${label ?? 'in any encoding that is recognised'}` },
    };
  }
  // Another index's manifest lists that index's files, which may be private.
  if (looksLikeManifest(text)) return { kind: 'refused', refusal: { reason: 'never indexed', detail: 'an index' } };
  const spelled = withoutUnicodeEscapes(text, fileTypeOf(path).format);
  const isPlainUtf8 = encoding === 'utf-8' && !bom && !hasStrayBytes && spelled === text;
  return { kind: 'text', text: spelled, hasStrayBytes, isPlainUtf8 };
}

/** One declaration covers many files, and some of them have been saved as UTF-8 since. */
function declaredEncoding(bytes: Buffer, label: string): string | undefined {
  const encoding = encodingNamed(label);
  if (!encoding || !isUtf8(bytes)) return encoding;
  // Every line end in UTF-16 has a NUL. No other encoding makes UTF-8's longer sequences by chance.
  const isPlainlyUtf8 = encoding.startsWith('utf-16')
    ? bytes.includes(0x0a) && !bytes.includes(0)
    : bytes.some((byte) => byte >= 0xe0);
  return isPlainlyUtf8 ? 'utf-8' : encoding;
}

/** What a file says of itself, if its bytes bear that out. A page often keeps the charset of its template. */
function ownEncoding(bytes: Buffer): string | undefined {
  if (isUtf8(bytes)) return undefined;
  const encoding = encodingNamed(OWN_DECLARATION.exec(bytes.toString('latin1', 0, DECLARATION_BYTES))?.[1] ?? '');
  if (!encoding || encoding.startsWith('utf-')) return undefined;
  return UNDECODED.test(decodeText(bytes, encoding)) || hasTextInAnother(bytes, encoding) ? undefined : encoding;
}

/**
 * The encodings that a stray byte could hide. A stretch of this many Japanese characters is seldom valid in them by
 * chance, whatever stands around it.
 */
const TELLING_STRETCH = { 'utf-8': 3, shift_jis: 60, 'euc-jp': 60 };
const TELLING_SHARE = 0.4;
const JAPANESE = /[\u3000-\u30ff\u4e00-\u9fff\uff01-\uff5e]/g;
const JAPANESE_WORD = /[\u3000-\u30ff\u4e00-\u9fff\uff01-\uff5e]{3}/;
/** Half-width kana do not count, since most single bytes are one in Shift_JIS. */
const MULTIBYTE = /[^\0-\x7f\uff61-\uff9f]/g;

/**
 * A stray byte rules a file's true encoding out, and the detector then settles on one that fits by chance. So it is
 * asked again about the longest stretch that is valid in each encoding that it passed over.
 */
function hasTextInAnother(bytes: Buffer, chosen: string): boolean {
  if (hasJisEscape(bytes)) return chosen !== 'iso-2022-jp';
  // EUC-JP is too strict to fit by chance.
  if (isUtf8(bytes) || chosen === 'euc-jp') return false;
  const count = (text: string, pattern: RegExp) => text.length - text.replace(pattern, '').length;
  return Object.entries(TELLING_STRETCH).some(([other, enough]) => {
    if (other === chosen) return false;
    const text = decodeText(bytes, other);
    let longest = { stretch: '', size: 1 };
    for (const stretch of text.split(/\uFFFD+/)) {
      const size = stretch.length > longest.size ? count(stretch, MULTIBYTE) : 0;
      if (size > longest.size) longest = { stretch, size };
    }
    const { stretch, size } = longest;
    const isMuchOfIt = stretch !== '' && size >= TELLING_SHARE * count(text, MULTIBYTE);
    if (!isMuchOfIt && count(stretch, JAPANESE) < enough) return false;
    // A few words of Shift_JIS are also Windows-1252, and only the hint tells them apart.
    const favourJapanese = other === 'shift_jis' && isMuchOfIt && JAPANESE_WORD.test(stretch);
    return guessEncoding(iconv.encode(stretch, other), favourJapanese) === other;
  });
}

/** Control characters are taken for text only where the encoding is certain. */
function isBinary(bytes: Buffer, isEncodingKnown: boolean): boolean {
  const isCertain = isEncodingKnown || isUtf8(bytes);
  if (bytes.includes(0)) return !(isCertain && hasOnlyStrayNuls(bytes));
  return !isCertain && bytes.some((byte) => byte < 0x08);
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
