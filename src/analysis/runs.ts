/** Reads a run of text that has no spaces between its words, such as Japanese, as a row of letters. */
import { doubled } from '../collections.ts';
import { classOf, HIRAGANA, KANJI, KATAKANA, LONG_VOWEL, SEPARATOR } from './character-classes.ts';
import {
  B_ROW,
  COUNTED,
  COUNTER,
  foldKatakana,
  INNER_OKURIGANA,
  KATAKANA_JOINERS,
  kanjiTables,
  VOWELS,
  Vowel,
  vowelOf,
} from './spelling.ts';

/** The letters of the run that was read last. */
export abstract class Run {
  count = 0;
  codes = new Int32Array(256);
  types = new Uint8Array(256);
  starts = new Int32Array(256);
  ends = new Int32Array(256);
  /** 1 if spaces, a line break or a dot stand between it and the letter before. */
  followsGap = new Uint8Array(256);
  /** For a kanji, how many of the letters before it are the okurigana of another kanji. */
  okurigana = new Uint8Array(256);

  /** Whether one katakana with a long vowel, such as キー, is a word. */
  abstract readonly hasShortWords: boolean;

  /** `units` is text in NFKC, of that `length` and with a space after it. Returns where the run ends. */
  abstract read(units: Uint16Array, start: number, length: number): number;

  protected push(code: number, type: number, start: number, end: number): number {
    if (this.count === this.codes.length) this.grow();
    const at = this.count++;
    this.codes[at] = code;
    this.types[at] = type;
    this.starts[at] = start;
    this.ends[at] = end;
    return at;
  }

  private grow(): void {
    this.codes = doubled(this.codes);
    this.types = doubled(this.types);
    this.starts = doubled(this.starts);
    this.ends = doubled(this.ends);
    this.followsGap = doubled(this.followsGap);
    this.okurigana = doubled(this.okurigana);
  }
}

function codePointAt(units: Uint16Array, at: number): number {
  const isPair = (units[at] & 0xfc00) === 0xd800 && (units[at + 1] & 0xfc00) === 0xdc00;
  return isPair ? 0x10000 + ((units[at] & 0x3ff) << 10) + (units[at + 1] & 0x3ff) : units[at];
}

/** For `words-bigrams-1`. It only drops the long vowel mark. */
export class PlainRun extends Run {
  readonly hasShortWords = false;

  read(units: Uint16Array, start: number): number {
    this.count = 0;
    for (let at = start; ; ) {
      const type = classOf(units[at]);
      if (type <= SEPARATOR) return at;
      const code = codePointAt(units, at);
      const end = at + (code > 0xffff ? 2 : 1);
      if (code !== LONG_VOWEL) this.push(code, type, at, end);
      else if (this.types[this.count - 1] === KATAKANA) this.ends[this.count - 1] = end;
      at = end;
    }
  }
}

const codesOf = (text: string): number[] => [...text].map((character) => character.charCodeAt(0));
const [SPACE, TAB, NEWLINE, REPEAT, VU, YA] = codesOf(' \t\n々ヴヤ');
const [A, I, U, E, O] = codesOf(VOWELS);
const [KA, COUNTER_KANJI] = codesOf(COUNTER.hiragana + COUNTER.kanji);
const [JOINERS, COUNTER_KANA, COUNTED_KANJI, INNER] = [
  KATAKANA_JOINERS,
  COUNTER.katakana,
  COUNTED,
  INNER_OKURIGANA,
].map(codesOf);
/** The lead surrogate of the ideographic variation selectors. */
const SELECTOR_LEAD = 0xdb40;

/** Thai and Korean are read in runs too, but their spaces mean something. */
export function isJapanese(code: number): boolean {
  return (code >= 0x3000 && code < 0xa000) || code >= 0xd800;
}

/** Gives the spellings of a word the same letters. docs/japanese.md lists the rules. */
export class FoldedRun extends Run {
  readonly hasShortWords = true;
  /** The vowel of the last letter, if that is katakana. */
  private vowel: number = Vowel.none;
  private isLong = false;

  read(units: Uint16Array, start: number, length: number): number {
    const kanji = kanjiTables();
    this.count = 0;
    let gap = 0;
    for (let at = start; ; ) {
      const unit = units[at];
      const type = classOf(unit);
      const last = this.count - 1;
      if (type <= SEPARATOR || unit === LONG_VOWEL) {
        const width =
          unit === SELECTOR_LEAD && at + 1 < length ? 2 : Number(unit === LONG_VOWEL || (unit & 0xfff0) === 0xfe00);
        const next = width > 0 ? at + width : this.skipGap(units, at, length);
        if (next === at) return at;
        if (width === 0) gap = 1;
        else if (last >= 0) this.ends[last] = next;
        if (unit === LONG_VOWEL) this.isLong = true;
        at = next;
        continue;
      }
      let code = type === KANJI ? codePointAt(units, at) : unit;
      const end = at + (code > 0xffff ? 2 : 1);
      if (type === KATAKANA) {
        // Padding leaves each letter alone. After any other gap, a new word may begin.
        const goesOn = last >= 0 && this.types[last] === KATAKANA;
        if (!goesOn || (gap && classOf(units[end]) === KATAKANA)) this.vowel = Vowel.none;
        const isCounter = !goesOn && classOf(units[end]) === KANJI && COUNTER_KANA.includes(unit);
        code = isCounter ? COUNTER_KANJI : this.foldKatakana(units, at);
      } else if (type === KANJI) {
        code = code === REPEAT && last >= 0 && this.types[last] === KANJI ? this.codes[last] : kanji.fold(code);
      } else if (code === KA && COUNTED_KANJI.includes(units[end])) code = COUNTER_KANJI;
      if (code === 0) this.ends[last] = end;
      else {
        const letter = this.push(code, code === COUNTER_KANJI ? KANJI : type, at, end);
        this.followsGap[letter] = gap;
        this.okurigana[letter] = type === KANJI ? this.okuriganaBefore(letter) : 0;
      }
      gap = 0;
      at = end;
    }
  }

  /** How many of the letters before `end` are okurigana that a compound may leave out. */
  okuriganaBefore(end: number): number {
    const { codes, types } = this;
    if (end < 2 || types[end - 1] !== HIRAGANA || !kanjiTables().mayBeOkurigana(codes[end - 1])) return 0;
    const length = end > 2 && types[end - 2] === HIRAGANA && INNER.includes(codes[end - 2]) ? 2 : 1;
    const verb = end - 1 - length;
    if (types[verb] !== KANJI) return 0;
    return kanjiTables()
      .okuriganaOf(codes[verb])
      .includes(String.fromCharCode(codes[end - 1]))
      ? length
      : 0;
  }

  /** Returns 0 for a kana that only changes the letter before it. */
  private foldKatakana(units: Uint16Array, at: number): number {
    const { vowel, isLong } = this;
    let code = foldKatakana(units[at]);
    if (vowel !== Vowel.none && units[at - 1] === VU && code >= A && code <= O) {
      this.vowel = vowelOf(code);
      this.codes[this.count - 1] = B_ROW.charCodeAt(this.vowel);
      return 0;
    }
    // メイン is メーン and ウィンドウ is ウィンドー, but the ウ of ソフトウェア begins a syllable.
    const lengthens =
      code === I
        ? vowel === Vowel.e
        : code === U && vowel === Vowel.o && ![I, E, O].includes(foldKatakana(units[at + 1]));
    if (lengthens && !isLong) {
      this.isLong = true;
      return 0;
    }
    // ダイヤログ is ダイアログ.
    if (code === YA && (vowel === Vowel.i || vowel === Vowel.e)) code = A;
    this.vowel = vowelOf(code);
    this.isLong = false;
    return code;
  }

  /**
   * Where the run goes on after a gap inside it, or else `start`. Forms pad their labels with spaces, and a wrapped line
   * may break anywhere in a word.
   */
  private skipGap(units: Uint16Array, start: number, length: number): number {
    const last = this.count - 1;
    if (last < 0 || !isJapanese(this.codes[last])) return start;
    const isJoiner = this.types[last] === KATAKANA && JOINERS.includes(units[start]);
    let at = isJoiner ? start + 1 : start;
    while (at < length && units[at] === SPACE) at++;
    if (at < length && units[at] === NEWLINE) {
      do at++;
      while (at < length && (units[at] === SPACE || units[at] === TAB));
    }
    if (at === start || at >= length) return start;
    const type = classOf(units[at]);
    return (isJoiner ? type === KATAKANA : type > SEPARATOR && isJapanese(units[at])) ? at : start;
  }
}
