/** Turns a text into a regex for all of its spellings, by the rules that the tokenizer folds them with. */

import { classOf, HIRAGANA, KANJI, KATAKANA, LONG_VOWEL, SEPARATOR } from '../../analysis/character-classes.ts';
import { FoldedRun, isJapanese } from '../../analysis/runs.ts';
import {
  B_ROW,
  COUNTER,
  INNER_OKURIGANA,
  KATAKANA_FORMS,
  KATAKANA_JOINERS,
  kanjiTables,
  VOWELS,
  Vowel,
  vowelOf,
} from '../../analysis/spelling.ts';
import { escapeRegExp } from '../../text/escapes.ts';

interface SpellingPattern {
  /** No two of its paths match the same text, so it needs no backtracking to speak of. */
  source: string;
  /** Each match has a literal of every list, or is the text itself. */
  literals: string[][];
}

interface Piece {
  /** What the text may have here. */
  forms: string[];
  /** A regex for what may or must follow. */
  tail: string;
}

const PADDING = '[ \u00a0\u3000]*';
const SELECTOR = '(?:[\uFE00-\uFE0F]|\uDB40[\uDD00-\uDDEF])?';
const JOINER = `[${KATAKANA_JOINERS.replace('-', '\\-')}･＝－]`;
const DASH = '[-‐–—―−－─]';
/** A long vowel this early tells words apart, as in パス and パース. Later on, it is a matter of style. */
const FIXED_LENGTH_KANA = 2;
/** From this many letters on, ディ is デ: ディジタル, but not ディスク. */
const LONG_WORD = 4;
/** A longer text varies only in width and signs. Each letter adds over a millisecond to making the regex. */
const MOST_CHARS = 100;

export function spellingPattern(text: string): SpellingPattern {
  const normal = text.normalize('NFKC');
  const isJapaneseText = [...normal].some((character) => startsRun(character.charCodeAt(0)));
  const pieces =
    isJapaneseText && normal.length <= MOST_CHARS
      ? splitJapanese(normal.trim())
      : [{ forms: formsOf(normal), tail: '' }];
  const source = pieces.map(({ forms, tail }) => anyOf(forms) + tail).join('');
  return { source: `(?:${source}|${escapeRegExp(text)})`, literals: pieces.map(({ forms }) => forms) };
}

const startsRun = (code: number): boolean => classOf(code) > SEPARATOR && isJapanese(code) && code !== LONG_VOWEL;
const anyOf = (forms: readonly string[]): string => `(?:${forms.map(escapeRegExp).join('|')})`;

function splitJapanese(text: string): Piece[] {
  const units = Uint16Array.from(`${text} `.split(''), (unit) => unit.charCodeAt(0));
  const run = new FoldedRun();
  const pieces: Piece[] = [];
  for (let at = 0; at < text.length; ) {
    const isRun = startsRun(units[at]);
    if (isRun) {
      at = run.read(units, at, text.length);
      pieces.push(...piecesOfRun(run, text, at === text.length));
    } else {
      // Each word and each sign has a width of its own.
      const [word] = /^(\w+|.)/su.exec(text.slice(at)) ?? [''];
      pieces.push({ forms: formsOf(word), tail: '' });
      at += word.length;
    }
    const spaces = /^ */.exec(text.slice(at))?.[0].length ?? 0;
    at += spaces;
    // Some writers put a space between Japanese and anything else.
    if (at < text.length && (spaces > 0 || isRun || startsRun(units[at]))) pieces[pieces.length - 1].tail += PADDING;
  }
  return pieces;
}

function piecesOfRun(run: FoldedRun, text: string, endsText: boolean): Piece[] {
  const { codes, types, count } = run;
  const pieces: Piece[] = [];
  let followsKanji = false;
  for (let at = 0; at < count; ) {
    const letter = String.fromCodePoint(codes[at]);
    const { taken = 0, ...piece }: Piece & { taken?: number } =
      types[at] === KANJI
        ? kanjiPiece(run, at, followsKanji, endsText)
        : types[at] === KATAKANA
          ? katakanaPiece(run, at, text)
          : { forms: formsOf(letter), tail: '' };
    // Only katakana have long vowels. Elsewhere the mark is typed for a dash.
    if (types[at] !== KATAKANA && text[run.ends[at + taken] - 1] === 'ー') piece.tail += `(?:[ーｰ]|${DASH})?`;
    followsKanji = types[at] === KANJI;
    at += 1 + taken;
    pieces.push(at < count ? { ...piece, tail: piece.tail + PADDING } : piece);
  }
  return pieces;
}

/** `taken` is how many of the kana after it are okurigana, which its tail stands for. */
function kanjiPiece(run: FoldedRun, at: number, followsKanji: boolean, endsText: boolean): Piece & { taken: number } {
  const { codes, types, count } = run;
  const written = kanjiTables().formsOf(codes[at]);
  const forms = written.flatMap((form) => [form, ...(compatibilityForms().get(form) ?? [])]);
  if (codes[at] === codes[at - 1]) forms.push('々');
  if (written[0] === COUNTER.kanji && at + 1 < count)
    forms.push(...[...COUNTER.katakana, COUNTER.hiragana].flatMap(formsOf));

  const endings = kanjiTables().okuriganaOf(codes[at]);
  const taken = [1, 2].find((length) => at + length < count && run.okuriganaBefore(at + 1 + length) === length) ?? 0;
  const next = at + 1 + taken;
  if (endings !== '' && (followsKanji || (next < count && types[next] === KANJI))) {
    const kana = taken > 0 ? [String.fromCharCode(codes[next - 1])] : [...endings];
    const okurigana = `${anyOf([...INNER_OKURIGANA].flatMap(formsOf))}?${anyOf(kana.flatMap(formsOf))}`;
    const hasInner = '(?<=[ぁ-ん].)';
    // 取扱 ends as 取り扱い but not as 取扱い, which has it as it is. And 申し込み is not in 申し込む.
    const atEnd = taken > 0 ? `(?:${okurigana}|(?!${hasInner}[ぁ-ん]))` : `(?:${hasInner}${okurigana})?`;
    return { forms, taken, tail: SELECTOR + (next === count && endsText ? atEnd : `(?:${PADDING}${okurigana})?`) };
  }
  // 行う is also 行なう, and 終わる is 終る.
  const kana = String.fromCodePoint(...codes.subarray(at + 1, Math.min(count, at + 3)));
  const [, inner] = (types[at + 1] === HIRAGANA && /^([なわ]?)[ういっるりれすし]/.exec(kana)) || [];
  return { forms, taken: inner?.length ?? 0, tail: SELECTOR + (inner === undefined ? '' : `[${inner || 'なわ'}]?`) };
}

const katakanaForms = (kana: string): string[] =>
  [...(KATAKANA_FORMS.split(' ').find((group) => group[0] === kana) ?? kana)].flatMap(formsOf);

function katakanaPiece({ codes, types, starts, ends, count }: FoldedRun, at: number, text: string): Piece {
  const letter = String.fromCharCode(codes[at]);
  const vowel = vowelOf(codes[at]);
  let [first, last] = [at, at];
  while (types[first - 1] === KATAKANA) first--;
  while (last + 1 < count && types[last + 1] === KATAKANA) last++;

  const forms = katakanaForms(letter);
  if (B_ROW.includes(letter)) {
    forms.unshift(...formsOf('ヴ').flatMap((vu) => katakanaForms(VOWELS[vowel]).map((kana) => vu + kana)));
  }
  const before = at > first ? vowelOf(codes[at - 1]) : Vowel.none;
  if (letter === 'ア' && (before === Vowel.i || before === Vowel.e)) forms.push(...katakanaForms('ヤ'));

  const isLongWord = last - first + 1 >= LONG_WORD;
  // A dash in the text itself may be a long vowel.
  const isFree = starts[at] - starts[first] >= FIXED_LENGTH_KANA || new RegExp(DASH).test(text.charAt(ends[at]));
  const written = text.slice(starts[at], ends[at]).replace(/^ヴ[ァ-オ]|^.| /g, '');
  const length = lengthPattern(vowel, written, { isFree, isLongWord, isLast: at === last });
  return { forms, tail: length + (at < last ? `(?:${PADDING}${JOINER})?` : '') };
}

/** What may follow a katakana for the length of its vowel, given what is `written` there. */
function lengthPattern(
  vowel: number,
  written: string,
  { isFree, isLongWord, isLast }: Record<'isFree' | 'isLongWord' | 'isLast', boolean>,
): string {
  const [large, small] = vowel === Vowel.e ? ['イｲ', 'ィｨ'] : vowel === Vowel.o ? ['ウｳ', 'ゥｩ'] : ['', ''];
  const anyOfKana = (kana: string): string => `${PADDING}[${kana}][ーｰ]?`;
  if (isFree) return written === '' && isLast ? '[ーｰ]?' : `(?:${anyOfKana(`ーｰ${large}${small}`)})?`;
  if (/^[ィゥ]/.test(written)) return `(?:${anyOfKana(large + small)})${isLongWord && written === 'ィ' ? '?' : ''}`;
  if (written !== '') return `(?:${anyOfKana(`ーｰ${large}`)}|${DASH})`;
  return isLongWord && vowel === Vowel.e ? '[ィｨ]?' : '';
}

let compatibility: Map<string, string[]> | undefined;

/** What NFKC replaces with each character: the radicals that PDFs give for kanji, duplicate kanji, half-width kana. */
function compatibilityForms(): Map<string, string[]> {
  if (compatibility) return compatibility;
  compatibility = new Map();
  for (const [first, last] of [
    [0x2e80, 0x2fdf],
    [0xf900, 0xfaff],
    [0xff61, 0xff9f],
  ]) {
    for (let code = first; code <= last; code++) {
      const form = String.fromCharCode(code);
      const normal = form.normalize('NFKC');
      if (normal !== form) compatibility.set(normal, [...(compatibility.get(normal) ?? []), form]);
    }
  }
  return compatibility;
}

const FULL_WIDTH_SHIFT = 0xfee0;
/** Each group's first sign, and those that stand for it. Windows and other systems map Shift_JIS to different ones. */
const SIGNS = ["'’", '~〜～', '-−－‐ー', '—―', '‖∥'];

/** Every combination of these is a form. */
const REWRITES: ((text: string) => string[])[] = [
  ...SIGNS.map(
    ([sign, ...others]) =>
      (text: string) =>
        others.map((other) => text.replaceAll(sign, other)),
  ),
  (text) => [text.replace(/[!-~]/g, (ascii) => String.fromCharCode(ascii.charCodeAt(0) + FULL_WIDTH_SHIFT))],
  (text) => [text.normalize('NFD')],
  (text) => [
    text.replace(/[、。「」ァ-ー]/g, (kana) =>
      [...kana.normalize('NFD')].map((part) => compatibilityForms().get(part)?.[0] ?? part).join(''),
    ),
  ],
];

/** A text in NFKC, in each width and with each style of its signs. */
function formsOf(text: string): string[] {
  const plain = SIGNS.reduce((all, signs) => all.replace(new RegExp(`[${signs}]`, 'g'), signs[0]), text);
  const forms = new Set([plain, text]);
  for (const rewrite of REWRITES) for (const form of [...forms].flatMap(rewrite)) forms.add(form);
  return [...forms];
}
