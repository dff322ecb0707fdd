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

/** Shows a cell's value as Excel would. */
export type ValueFormat = (value: number | string) => string;

export function builtInPattern(id: number): string {
  return BUILT_IN.find(([, ...ids]) => ids.includes(id))?.[0] ?? 'General';
}

export function valueFormat(written: string, date1904: boolean): ValueFormat {
  const pattern = SYSTEM_DATE.test(written) ? SHORT_DATE : written;
  if (/^(General|@|)$/i.test(pattern) || !isValidFormat(pattern)) return general;
  const tokens = tokenize(pattern);
  const offset = date1904 && isDateFormat(pattern) && !/\[[hms]+\]/i.test(pattern) ? DAYS_FROM_1900_TO_1904 : 0;
  const isJapaneseCode = ({ type, raw }: (typeof tokens)[number]) =>
    type === 'DATETIME' && /^(g+|e+|a{3,})$/i.test(raw);
  const isJapanese = tokens.some(isJapaneseCode);
  const hasTextSection = pattern.includes('@') || tokens.filter(({ type }) => type === 'BREAK').length === 3;
  const gannen = pattern.includes('x-gannen');
  return (value) => {
    if (typeof value === 'string') return hasTextSection ? format(pattern, value) : value;
    const serial = value + offset;
    if (!isJapanese) return format(pattern, serial);
    // numfmt knows neither eras nor Japanese weekdays, so they go in as literal text.
    const parts = tokens.map((token) =>
      isJapaneseCode(token) ? `"${japaneseDatePart(token.raw.toLowerCase(), serial, gannen)}"` : token.raw,
    );
    return format(parts.join(''), serial);
  };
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
