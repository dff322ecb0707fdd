/**
 * Tells from git's patch, which is neither decoded nor masked, whether its lines could match a search once they are
 * served. It must never say no wrongly. Otherwise a search for `MASKED|guess` would find a masked line only where the
 * guess is right, and so spell out the secret.
 */

import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import type { PatchTest } from '../sources/git/patches.ts';
import { decodeText } from '../text/decode.ts';
import { escapeRegExp, everySpelling } from '../text/escapes.ts';
import { MASK } from './secrets/rule-helpers.ts';

/** The texts that a line must have for a search to match it. */
interface RequiredText {
  literals: readonly string[];
  /** Whether a match is possible in a text, given which of the literals it has. */
  isMet(has: (literal: string) => boolean): boolean;
  mayIgnoreCase: boolean;
}

/** Those of the Encoding Standard that have ASCII's bytes and no shifts. */
const LEGACY_ENCODINGS = ['shift_jis', 'euc-jp', 'gb18030', 'big5', 'euc-kr', 'koi8-r', 'koi8-u', 'ibm866', 'macintosh']
  .concat([874, 1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257, 1258].map((page) => `windows-${page}`))
  .concat([2, 3, 4, 5, 6, 7, 8, 10, 13, 14, 15, 16].map((part) => `iso-8859-${part}`));
/** What stands in served text for a control character, or for a byte that could not be decoded. */
const STAND_INS = /[\u2400-\u241f\uFFFD]/;
/** The markup of a draw.io diagram, which any XML file may be. It is served as text that its own lines need not have. */
const DIAGRAM = /<\/?(?:diagram|mxCell)\b|;mxfile/;
const NOT_ASCII = /[^\0-\x7f]/gu;

export function createPatchTest({ literals, isMet, mayIgnoreCase }: RequiredText): PatchTest {
  const fold = (text: string): string => (mayIgnoreCase ? text.replace(/[A-Z]+/g, (run) => run.toLowerCase()) : text);
  const finderOf = (part: string): RegExp => new RegExp(escapeRegExp(part), mayIgnoreCase ? 'i' : '');
  const finders = new Map(literals.map((literal) => [literal, unalteredParts(literal, fold).map(finderOf)]));
  const isMetAsWritten = (text: string): boolean =>
    isMet((literal) => finders.get(literal)?.every((finder) => finder.test(text)) ?? true);
  const isMetIn = (text: string): boolean => everySpelling(text).some(isMetAsWritten) || DIAGRAM.test(text);
  const characters = literals.join('').match(NOT_ASCII) ?? [];
  if (characters.length === 0) return isMetIn;

  let encodings: string[] | undefined;
  return (patch) => {
    const bytes = Buffer.from(patch, 'latin1');
    const text = bytes.toString();
    if (isMetIn(text)) return true;
    if (patch.includes('\x1b') && isMetIn(decodeText(bytes, 'iso-2022-jp'))) return true;
    if (text.length === patch.length && isUtf8(bytes)) return false;
    // A line in a legacy encoding can be valid UTF-8 by chance, but not with several long sequences.
    if (isUtf8(bytes) && /(?:[\xe0-\xef][\x80-\xbf]{2}){3}/.test(patch)) return false;
    encodings ??= LEGACY_ENCODINGS.filter((encoding) => characters.some((one) => canWrite(encoding, one)));
    return encodings.some((encoding) => isMetIn(decodeText(bytes, encoding)));
  };
}

/** The parts of a literal that the file itself must have, since the gate cannot have put them there. */
function unalteredParts(literal: string, fold: (text: string) => string): string[] {
  const [text, mask] = [fold(literal), fold(MASK)];
  const isAltered = new Uint8Array(text.length);
  for (let start = 1 - mask.length; start < text.length; start++) {
    const [from, to] = [Math.max(0, start), Math.min(text.length, start + mask.length)];
    if (text.slice(from, to) === mask.slice(from - start, to - start)) isAltered.fill(1, from, to);
  }
  const marked = literal.replace(/[\s\S]/g, (character, at: number) => (isAltered[at] ? '\uFFFD' : character));
  return marked.split(STAND_INS).filter((part) => part !== '');
}

function canWrite(encoding: string, character: string): boolean {
  return iconv.decode(iconv.encode(character, encoding), encoding) === character;
}
