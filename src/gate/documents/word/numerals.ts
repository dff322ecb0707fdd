/** Spells a count in each of Word's number formats, such as `iv`, `③` or `二十一`. */

const LATIN = 'abcdefghijklmnopqrstuvwxyz';
const KANJI_DIGITS = '〇一二三四五六七八九';
const CIRCLE_DIGITS = '○一二三四五六七八九';
const STEMS = '甲乙丙丁戊己庚辛壬癸';
const BRANCHES = '子丑寅卯辰巳午未申酉戌亥';
const RUSSIAN = 'абвгдежзиклмнопрстуфхцчшщыэюя';
const BULGARIAN = 'абвгдежзийклмнопрстуфхцчшщъюя';
const TURKISH = 'abcçdefgğhıijklmnoöprsştuüvyz';
const ONES = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const ORDINALS = new Map(
  Object.entries({
    one: 'first',
    two: 'second',
    three: 'third',
    five: 'fifth',
    eight: 'eighth',
    nine: 'ninth',
    twelve: 'twelfth',
  }),
);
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

type NumeralFormat = (count: number) => string | undefined;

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
function letters(alphabet: string): NumeralFormat {
  return (count) => alphabet[(count - 1) % alphabet.length]?.repeat(Math.ceil(count / alphabet.length));
}

function upperCase(format: NumeralFormat, locale = 'en'): NumeralFormat {
  return (count) => format(count)?.toLocaleUpperCase(locale);
}

/** Greek and Hebrew have a letter for each of the ones, tens and hundreds. */
function additive(...places: string[]): NumeralFormat {
  const signs = places.map((place) => ['', ...place.split(' ')]);
  return (count) => {
    const parts = [...String(count)].map((digit, at, all) => signs[all.length - 1 - at]?.[Number(digit)]);
    return count > 0 && parts.every((part) => part !== undefined) ? parts.join('') : undefined;
  };
}

/** Chinese writes one zero for the places that it skips: 101 is 一百零一. */
function chinese(digits: string, units: string): NumeralFormat {
  return (count) =>
    [...String(count)]
      .map((digit, at, all) => (digit === '0' ? '0' : digits[Number(digit)] + (units[all.length - 2 - at] ?? '')))
      .join('')
      .replace(/(?<=.)0+$/, '')
      .replace(/0+/g, digits[0])
      .replace(/^一十/, '十');
}

function cardinalWords(count: number): string {
  const [size, unit] = count >= 1000 ? [1000, 'thousand'] : [100, 'hundred'];
  if (count >= size) {
    const rest = count % size;
    return `${cardinalWords(Math.floor(count / size))} ${unit}${rest ? ` ${cardinalWords(rest)}` : ''}`;
  }
  return ONES[count] ?? TENS[Math.floor(count / 10) - 2] + (count % 10 ? `-${ONES[count % 10]}` : '');
}

function ordinalWords(count: number): string {
  return cardinalWords(count).replace(/\w+$/, (word) => ORDINALS.get(word) ?? `${word.replace(/y$/, 'ie')}th`);
}

const capitalised = (text: string) => text[0].toUpperCase() + text.slice(1);
const greek = additive('α β γ δ ε στ ζ η θ', 'ι κ λ μ ν ξ ο π ϟ', 'ρ σ τ υ φ χ ψ ω ϡ');
const hebrew = additive('א ב ג ד ה ו ז ח ט', 'י כ ל מ נ ס ע פ צ', 'ק ר ש ת');
/** Tens are counted, and from 100 on the digits are only listed. */
const shortChinese: NumeralFormat = (count) =>
  (count < 100 ? chinese(KANJI_DIGITS, '十') : withDigits(CIRCLE_DIGITS))(count);

function roman(count: number): string {
  let rest = count;
  let text = '';
  for (const [numeral, value] of ROMAN) for (; rest >= value; rest -= value) text += numeral;
  return text;
}

/** 21 is 二十一. `units` are for ones, tens, hundreds and thousands; legal numbers also spell out a 1 before them. */
function counting(digits: string, units: string[], spellsOne = false): NumeralFormat {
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
const FORMATS = new Map<string | undefined, NumeralFormat>([
  ['none', () => ''],
  ['decimalZero', (count) => String(count).padStart(2, '0')],
  ['decimalFullWidth', withDigits('０１２３４５６７８９')],
  ['decimalFullWidth2', withDigits('０１２３４５６７８９')],
  ['decimalEnclosedCircle', enclosed('①')],
  ['decimalEnclosedCircleChinese', enclosed('①')],
  ['decimalEnclosedParen', enclosed('⑴')],
  ['decimalEnclosedFullstop', enclosed('⒈')],
  ['numberInDash', (count) => `- ${count} -`],
  ['ordinal', ordinal],
  ['cardinalText', (count) => capitalised(cardinalWords(count))],
  ['ordinalText', (count) => capitalised(ordinalWords(count))],
  ['hex', (count) => count.toString(16).toUpperCase()],
  ['chicago', letters('*†‡§')],
  ['lowerLetter', letters(LATIN)],
  ['upperLetter', upperCase(letters(LATIN))],
  ['lowerRoman', roman],
  ['upperRoman', upperCase(roman)],
  ['japaneseCounting', counting(KANJI_DIGITS, ['', '十', '百', '千'])],
  ['japaneseLegal', counting('〇壱弐参四伍六七八九', ['', '拾', '百', '阡'], true)],
  ['japaneseDigitalTenThousand', withDigits(KANJI_DIGITS)],
  ['ideographDigital', withDigits(KANJI_DIGITS)],
  ['ideographTraditional', (count) => STEMS[count - 1]],
  ['ideographZodiac', (count) => BRANCHES[count - 1]],
  [
    'ideographZodiacTraditional',
    (count) => (count > 0 ? STEMS[(count - 1) % 10] + BRANCHES[(count - 1) % 12] : undefined),
  ],
  ['ideographEnclosedCircle', (count) => '㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩'[count - 1]],
  ['aiueoFullWidth', cycling(AIUEO)],
  ['irohaFullWidth', cycling(IROHA)],
  ['aiueo', cycling(halfWidth(AIUEO))],
  ['iroha', cycling(halfWidth(IROHA))],
  ['chineseCounting', shortChinese],
  ['taiwaneseCounting', shortChinese],
  ['chineseCountingThousand', chinese('零一二三四五六七八九', '十百千')],
  ['taiwaneseCountingThousand', chinese('零一二三四五六七八九', '十百千')],
  ['chineseLegalSimplified', chinese('零壹贰叁肆伍陆柒捌玖', '拾佰仟')],
  ['ideographLegalTraditional', chinese('零壹貳參肆伍陸柒捌玖', '拾佰仟')],
  ['taiwaneseDigital', withDigits(CIRCLE_DIGITS)],
  ['ganada', cycling('가나다라마바사아자차카타파하')],
  ['chosung', cycling('ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ')],
  ['koreanDigital', withDigits('영일이삼사오육칠팔구')],
  ['koreanDigital2', withDigits('零一二三四五六七八九')],
  ['koreanCounting', counting('영일이삼사오육칠팔구', ['', '십', '백', '천'])],
  ['koreanLegal', additive('하나 둘 셋 넷 다섯 여섯 일곱 여덟 아홉', '열 스물 서른 마흔 쉰 예순 일흔 여든 아흔')],
  ['russianLower', letters(RUSSIAN)],
  ['russianUpper', upperCase(letters(RUSSIAN))],
  ['hebrew1', (count) => hebrew(count)?.replace('יה', 'טו').replace('יו', 'טז')],
  ['hebrew2', (count) => 'אבגדהוזחטיכלמנסעפצקרשת'[count - 1]],
  ['arabicAlpha', letters('أبتثجحخدذرزسشصضطظعغفقكلمنهوي')],
  ['arabicAbjad', letters('أبجدهوزحطيكلمنسعفصقرشتثخذضظغ')],
  ['hindiNumbers', withDigits('०१२३४५६७८९')],
  ['thaiNumbers', withDigits('๐๑๒๓๔๕๖๗๘๙')],
  ['thaiLetters', letters('กขคงจฉชซฌญฎฏฐฑฒณดตถทธนบปผฝพฟภมยรลวศษสหฬอฮ')],
  // These custom formats have no name, and a file gives only this sample.
  ['α, β, γ, ...', greek],
  ['Α, Β, Γ, ...', upperCase(greek)],
  ['a, ç, ĝ, ...', letters(TURKISH)],
  ['A, Ç, Ĝ, ...', upperCase(letters(TURKISH), 'tr')],
  ['а, й, к, ...', letters(BULGARIAN)],
  ['А, Й, К, ...', upperCase(letters(BULGARIAN))],
]);

/** Any other custom format is known by its first three numbers, as in `I, II, III, ...`. */
const BY_SAMPLE = new Map<string | undefined, NumeralFormat>(
  [...FORMATS.values()].toReversed().map((format) => [`${[1, 2, 3].map(format).join(', ')}, ...`, format]),
);

const MAX_SPELT = 9999;

/** `format` is a name, or the sample of a custom format. Unknown formats, and numbers past the end of a series, are shown as digits. */
export function numeral(count: number, format: string | undefined): string {
  const padded = format?.match(/^0{1,30}1(?=,|$)/)?.[0];
  if (padded) return String(count).padStart(padded.length, '0');
  const spell = FORMATS.get(format) ?? BY_SAMPLE.get(format);
  return (count >= 0 && count <= MAX_SPELT ? spell?.(count) : undefined) ?? String(count);
}
