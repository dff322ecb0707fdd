// The tests of a text's characters that many rules share.

const NOT_ASCII = /[^\0-~]/;
const ONE_ASCII_WORD = /^[!-~]+$/;
const DIGIT = /\d/;
const DIGITS = /^\d+$/;
const NOT_BLANK = /\S/;

export const isAscii = (text: string) => !NOT_ASCII.test(text);
/** Whether a text is printable ASCII with no blank. */
export const isAsciiWord = (text: string) => ONE_ASCII_WORD.test(text);
export const hasDigit = (text: string) => DIGIT.test(text);
export const isDigits = (text: string) => DIGITS.test(text);
/** -1 for a blank line. */
export const indentOf = (line: string) => line.search(NOT_BLANK);

export const hasAny = (text: string, signs: string) => [...signs].some((sign) => text.includes(sign));
export const startsWithAny = (text: string, signs: string) => text !== '' && signs.includes(text.charAt(0));
export const endsWithAny = (text: string, signs: string) => text !== '' && signs.includes(text.slice(-1));
