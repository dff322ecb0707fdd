/**
 * The facts of Japanese spelling that the tokenizer and the patterns of a scan share. All take text in NFKC. They decide
 * the terms of `words-bigrams-2`, so a change here needs a new tokenizer.
 */
import { KANJI_FORMS, OKURIGANA } from './kanji-tables.ts';

/** Each group is a katakana, and then the others that are written for it. ヴ is バ to ボ by the vowel after it. */
export const KATAKANA_FORMS =
  'アァ イィヰ ウゥ エェヱ オォ ツッ ヤャ ユュ ヨョ ワヮ カヵ ケヶ ジヂ ズヅ ブヴ バヷ ビヸ ベヹ ボヺ';

export const VOWELS = 'アイウエオ';
export const Vowel = { none: -1, a: 0, i: 1, u: 2, e: 3, o: 4 } as const;
/** By vowel. */
export const B_ROW = 'バビブベボ';
const ROWS = [
  'アカガサザタダナハバパマヤラワ',
  'イキギシジチニヒビピミリ',
  'ウクグスズツヌフブプムユル',
  'エケゲセゼテデネヘベペメレ',
  'オコゴソゾトドノホボポモヨロヲ',
];

/** Between katakana these part words, or stand for a long vowel: the middle dot, the double hyphen and the dashes. */
export const KATAKANA_JOINERS = '・·゠=-‐‒–—―−─';

/** The counter 箇 is also written as a kana: 3ヶ月, 一か所. `COUNTED` has what follows it where that kana is か. */
export const COUNTER = { kanji: '箇', katakana: 'ヶヵケカ', hiragana: 'か' };
export const COUNTED = '月所年国条';

/** What may stand between a verb's kanji and its last kana: the わ of 合わせ, the も of 積もり. */
export const INNER_OKURIGANA = 'かがたなばまもやらわとこ';

const FIRST_KATAKANA = 0x30a0;
const usualKatakana = Uint16Array.from({ length: 0x60 }, (_, at) => FIRST_KATAKANA + at);
for (const group of KATAKANA_FORMS.split(' ')) {
  for (const form of group) usualKatakana[form.charCodeAt(0) - FIRST_KATAKANA] = group.charCodeAt(0);
}
const vowels = Int8Array.from(usualKatakana, (code) =>
  ROWS.findIndex((row) => row.includes(String.fromCharCode(code))),
);

const isInBlock = (code: number): boolean => code >= FIRST_KATAKANA && code < FIRST_KATAKANA + usualKatakana.length;

export function foldKatakana(code: number): number {
  return isInBlock(code) ? usualKatakana[code - FIRST_KATAKANA] : code;
}

export function vowelOf(katakana: number): number {
  return isInBlock(katakana) ? vowels[katakana - FIRST_KATAKANA] : Vowel.none;
}

const codeOf = (character: string): number => character.codePointAt(0) ?? 0;

/** The tables of kanji by code point. They are unpacked on first use, which English text never comes to. */
class Kanji {
  private readonly forms = new Map<number, string[]>();
  /** A Map is too slow to ask for every kanji of a build. */
  private readonly isVariant = new Uint8Array(0x10000);
  private readonly endings = new Map<number, string>();
  private readonly isEnding = new Uint8Array(0x100);

  constructor() {
    for (const group of KANJI_FORMS.split(/\s/).map((forms) => [...forms])) {
      for (const form of group) this.forms.set(codeOf(form), group);
      for (const form of group.slice(1)) this.isVariant[codeOf(form) & 0xffff] = 1;
    }
    for (const [kana, ...verbs] of OKURIGANA.replaceAll('\n', '').split(/(?=[ぁ-ん])/)) {
      this.isEnding[codeOf(kana) & 0xff] = 1;
      for (const verb of verbs) this.endings.set(codeOf(verb), this.okuriganaOf(codeOf(verb)) + kana);
    }
  }

  fold(code: number): number {
    const forms = this.isVariant[code & 0xffff] ? this.forms.get(code) : undefined;
    return forms ? codeOf(forms[0]) : code;
  }

  formsOf(code: number): string[] {
    return this.forms.get(code) ?? [String.fromCodePoint(code)];
  }

  /** Whether a hiragana is the okurigana of any kanji. Most that stand before a kanji are particles. */
  mayBeOkurigana(hiragana: number): boolean {
    return this.isEnding[hiragana & 0xff] === 1;
  }

  /** The kana that may end its verb inside a compound, and may be left out there. */
  okuriganaOf(code: number): string {
    return this.endings.get(code) ?? '';
  }
}

let tables: Kanji | undefined;

export function kanjiTables(): Kanji {
  tables ??= new Kanji();
  return tables;
}
