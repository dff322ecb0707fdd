const LATIN = 'abcdefghijklmnopqrstuvwxyz';
const KANJI_DIGITS = '〇一二三四五六七八九';
const AIUEO = 'アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン';
const IROHA = 'イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセスン';
const HALF_WIDTH_KANA = Array.from({ length: 56 }, (_, index) => String.fromCharCode(0xff66 + index));
const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

type Format = (count: number) => string | undefined;

const withDigits = (digits: string) => (count: number) =>
  String(count).replace(/\d/g, (digit) => digits[Number(digit)]);
const cycling = (series: string) => (count: number) => series[(count - 1) % series.length];
/** Twenty characters in a row, such as ① to ⑳. */
const enclosed = (first: string) => (count: number) =>
  count >= 1 && count <= 20 ? String.fromCharCode(first.charCodeAt(0) + count - 1) : undefined;

function halfWidth(kana: string): string {
  return kana.replace(/./g, (full) => HALF_WIDTH_KANA.find((half) => half.normalize('NFKC') === full) ?? full);
}

/** After z come aa, bb and cc. */
function letters(count: number): string | undefined {
  return LATIN[(count - 1) % 26]?.repeat(Math.ceil(count / 26));
}

function roman(count: number): string {
  let rest = count;
  let text = '';
  for (const [numeral, value] of ROMAN) for (; rest >= value; rest -= value) text += numeral;
  return text;
}

/** 21 is 二十一. `units` are for ones, tens, hundreds and thousands; legal numbers also spell out a 1 before them. */
function counting(digits: string, units: string[], spellsOne = false): Format {
  return (count) =>
    [...String(count)]
      .map((digit, index, all) => {
        const unit = units[all.length - 1 - index];
        if (digit === '0') return '';
        return digit === '1' && unit && !spellsOne ? unit : digits[Number(digit)] + unit;
      })
      .join('') || digits[0];
}

function ordinal(count: number): string {
  const isTeen = Math.floor(count / 10) % 10 === 1;
  return count + ((!isTeen && ['th', 'st', 'nd', 'rd'][count % 10]) || 'th');
}

/** By the names of ST_NumberFormat in ECMA-376. */
const FORMATS = new Map<string | undefined, Format>([
  ['none', () => ''],
  ['decimalZero', (count) => String(count).padStart(2, '0')],
  ['decimalFullWidth', withDigits('０１２３４５６７８９')],
  ['decimalFullWidth2', withDigits('０１２３４５６７８９')],
  ['decimalEnclosedCircle', enclosed('①')],
  ['decimalEnclosedParen', enclosed('⑴')],
  ['decimalEnclosedFullstop', enclosed('⒈')],
  ['numberInDash', (count) => `- ${count} -`],
  ['ordinal', ordinal],
  ['lowerLetter', letters],
  ['upperLetter', (count) => letters(count)?.toUpperCase()],
  ['lowerRoman', roman],
  ['upperRoman', (count) => roman(count).toUpperCase()],
  ['japaneseCounting', counting(KANJI_DIGITS, ['', '十', '百', '千'])],
  ['japaneseLegal', counting('〇壱弐参四伍六七八九', ['', '拾', '百', '阡'], true)],
  ['japaneseDigitalTenThousand', withDigits(KANJI_DIGITS)],
  ['ideographDigital', withDigits(KANJI_DIGITS)],
  ['ideographTraditional', (count) => '甲乙丙丁戊己庚辛壬癸'[count - 1]],
  ['ideographZodiac', (count) => '子丑寅卯辰巳午未申酉戌亥'[count - 1]],
  ['ideographEnclosedCircle', (count) => '㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩'[count - 1]],
  ['aiueoFullWidth', cycling(AIUEO)],
  ['irohaFullWidth', cycling(IROHA)],
  ['aiueo', cycling(halfWidth(AIUEO))],
  ['iroha', cycling(halfWidth(IROHA))],
]);

const MAX_SPELT = 9999;

/** Other formats, and numbers past the end of a series, are shown as digits. */
export function numeral(count: number, format: string | undefined): string {
  return (count >= 0 && count <= MAX_SPELT ? FORMATS.get(format)?.(count) : undefined) ?? String(count);
}
