/** Formats numbers and dates as Excel does, including Japanese eras and weekdays. */

import { dateFromSerial, format, isDateFormat, isValidFormat, tokenize } from 'numfmt';

const SHORT_DATE = 'yyyy/m/d';
const ERA_SHORT = 'ge.m.d';
const ERA_LONG = 'ggge"年"m"月"d"日"';
const YEAR_MONTH = 'yyyy"年"m"月"';
const MONTH_DAY = 'm"月"d"日"';

/** Formats that a file names only by number. Where they depend on the reader's locale, these are Japan's. */
const BUILT_IN: [pattern: string, ...ids: number[]][] = [
  ['0', 1],
  ['0.00', 2],
  ['#,##0', 3, 5, 6, 37, 38, 41, 42],
  ['#,##0.00', 4, 7, 8, 39, 40, 43, 44],
  ['0%', 9],
  ['0.00%', 10],
  ['0.00E+00', 11],
  ['# ?/?', 12],
  ['# ??/??', 13],
  [SHORT_DATE, 14],
  ['d-mmm-yy', 15],
  ['d-mmm', 16],
  ['mmm-yy', 17],
  ['h:mm AM/PM', 18],
  ['h:mm:ss AM/PM', 19],
  ['h:mm', 20],
  ['h:mm:ss', 21],
  [`${SHORT_DATE} h:mm`, 22],
  [ERA_SHORT, 27, 36, 50, 57],
  [ERA_LONG, 28, 29, 51, 54, 58],
  ['m/d/yy', 30],
  ['yyyy"年"m"月"d"日"', 31],
  ['h"時"mm"分"', 32],
  ['h"時"mm"分"ss"秒"', 33],
  [YEAR_MONTH, 34, 52, 55],
  [MONTH_DAY, 35, 53, 56],
  ['mm:ss', 45],
  ['[h]:mm:ss', 46],
  ['mm:ss.0', 47],
  ['##0.0E+0', 48],
];

/** Latest first. `from` is the first day as yyyymmdd; `names` are what g, gg and ggg show. */
const ERAS = [
  { from: 20190501, names: ['R', '令', '令和'] },
  { from: 19890108, names: ['H', '平', '平成'] },
  { from: 19261225, names: ['S', '昭', '昭和'] },
  { from: 19120730, names: ['T', '大', '大正'] },
  { from: 18680101, names: ['M', '明', '明治'] },
];

const DAYS_FROM_1900_TO_1904 = 1462;
const SYSTEM_DATE = /^\[\$-(F800|x-sysdate)\]/i;
/** Quoted and escaped text comes first, so that it is passed over. */
const JAPANESE_KEYWORD = /"[^"]*"|\\.|(\[(?:[黒青水緑紫赤白黄]|色 ?\d+)\])|(G\/標準)/g;
/** The ways in which a format says that a number is negative. */
const SIGNS = [
  /[-−－‐‑–—―]/g,
  /[(（<][^)）>]*\d/g,
  /▲/g,
  /△/g,
  /[▼▽↓⇩]/g,
  /マイナス|赤字|不足|[減損]|\b(?:minus|loss|down|CR)\b/gi,
  /\bDR\b/gi,
];

/** Shows a cell's value as Excel would, but with a minus sign where Excel has only a colour. */
export type ValueFormat = (value: number | string) => string;

export function builtInPattern(id: number): string {
  return BUILT_IN.find(([, ...ids]) => ids.includes(id))?.[0] ?? 'General';
}

export function valueFormat(written: string, date1904: boolean): ValueFormat {
  const pattern = SYSTEM_DATE.test(written) ? SHORT_DATE : withoutJapaneseKeywords(written);
  if (/^(General|@|)$/i.test(pattern) || !isValidFormat(pattern)) return general;
  const tokens = tokenize(pattern);
  const isDate = isDateFormat(pattern);
  const offset = date1904 && isDate && !/\[[hms]+\]/i.test(pattern) ? DAYS_FROM_1900_TO_1904 : 0;
  const isJapaneseCode = ({ type, raw }: (typeof tokens)[number]) =>
    type === 'DATETIME' && /^(g+|e+|a{3,})$/i.test(raw);
  const isJapanese = tokens.some(isJapaneseCode);
  const hasTextSection = pattern.includes('@') || tokens.filter(({ type }) => type === 'BREAK').length === 3;
  const gannen = pattern.includes('x-gannen');
  const withoutWords = tokens.map(({ type, raw }) => (type === 'STRING' ? '"x"' : raw)).join('');
  return (value) => {
    if (typeof value === 'string') return hasTextSection ? format(pattern, value) : value;
    // A number that rounds to zero, or that a section replaces by a text, needs no sign.
    if (value < 0 && !isDate && /[1-9]/.test(format(withoutWords, value))) return negative(pattern, value);
    const serial = value + offset;
    if (!isJapanese) return format(pattern, serial);
    // numfmt knows neither eras nor Japanese weekdays, so they go in as literal text.
    const parts = tokens.map((token) =>
      isJapaneseCode(token) ? `"${japaneseDatePart(token.raw.toLowerCase(), serial, gannen)}"` : token.raw,
    );
    return format(parts.join(''), serial);
  };
}

/** numfmt refuses the names that Japanese Excel has for colours and for General. */
function withoutJapaneseKeywords(pattern: string): string {
  return pattern.replace(JAPANESE_KEYWORD, (whole, colour, general) => (colour ? '' : general ? 'General' : whole));
}

/** A dash or a bracket is the number's sign only if the positive number is shown without it. */
function negative(pattern: string, value: number): string {
  const [shown, positive] = [format(pattern, value), format(pattern, -value)];
  const hasSign = SIGNS.some((sign) => shown.split(sign).length > positive.split(sign).length);
  return hasSign ? shown : `-${shown.trimStart()}`;
}

/** Whole numbers are often codes, which the scientific notation of a narrow column would make unsearchable. */
function general(value: number | string): string {
  return typeof value === 'string' || Number.isSafeInteger(value) ? String(value) : format('General', value);
}

function japaneseDatePart(code: string, serial: number, gannen: boolean): string {
  if (code.startsWith('a')) return format(code === 'aaa' ? 'ddd' : 'dddd', serial, { locale: 'ja' });
  const [year, month, day] = dateFromSerial(serial);
  const era = ERAS.find(({ from }) => year * 10000 + month * 100 + day >= from);
  if (code.startsWith('g')) return era?.names[Math.min(code.length, 3) - 1] ?? '';
  const eraYear = era ? year - Math.floor(era.from / 10000) + 1 : year;
  return gannen && eraYear === 1 ? '元' : String(eraYear).padStart(code.length, '0');
}
