/** Tells by its shape alone whether a text was drawn by a generator, made up by a person, or is a word or a name. */

import { anyOf, endsWithWord, hasAny, hasDigit, hasWord, wordSet, wordsOf } from './rule-helpers.ts';

/** For each consonant, the consonants that often follow it in English words and identifiers. */
const CONSONANT_PAIRS =
  'bl br bs cc ch ck cl cr cs ct db dd dl dr ds ff fl fr ft gg gh gl gn gr gs hr ht ks ld ll ls lt lv mb mm mp ms nc nd nf ng nk nl nn ns nt nv ph pl pp pr ps pt rc rd rf rg rk rl rm rn rp rr rs rt rv rw sc sf sh sk sl sm sp ss st sw tc th tl tp tr ts tt wd wh wn wr xc xp xt';
const RARE_PAIRS_WITH_A_VOWEL =
  /q[^u]|[aiouy][hjq]|[eiuy][jz]|[iuy][wy]|[uy][kvx]|y[bcdfg]|x[ouy]|aa|ii|uu|vu|wu|[jvz]y/;
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
const VOWEL = /[aeiouy]/;

/** By the low five bits of two letters, which ignore case. */
const COMMON_PAIRS = LETTERS.flatMap((first) => LETTERS.map((second) => first + second)).reduce((table, pair) => {
  const isCommon = VOWEL.test(pair) ? !RARE_PAIRS_WITH_A_VOWEL.test(pair) : CONSONANT_PAIRS.includes(pair);
  table[pairIndex(pair, 0)] = Number(isCommon);
  return table;
}, new Uint8Array(1024));

function pairIndex(text: string, at: number): number {
  return ((text.charCodeAt(at) & 31) << 5) | (text.charCodeAt(at + 1) & 31);
}

/** Names of algorithms and encodings, which mix letters and digits as no word does. */
const TECHNICAL_TERM =
  /(?:sha3?|aes|rsa|pkcs|utf|base|u?int|float|ecdsa|amd|arm|[rhep]s)[-_]?(?:1|5|7|8|12|16|32|64|128|192|224|256|384|512|1024|2048|3072|4096)(?!\d)|pbkdf2?|saml2|s4u2|brainpoolp\d+r1|hmac|gcm|sql|secp\d+[rk]1|oauth2?|argon2|md5|ipv[46]|rfc\d+|iso-?\d+|x509|25519|mgf1|chacha20|poly1305|https?|jdbc|ecdhe?/gi;
/** Enough of a value to judge it by. */
const SAMPLE_LENGTH = 64;

const [LOWER, UPPER, DIGIT, SEPARATOR] = [1, 2, 4, 8];
const LETTER = LOWER | UPPER;
const SMALL_LETTER = /[a-z]/;
const CAPITAL = /[A-Z]/;
const NUMERAL = /\d/;
const JOINING_SIGN = /[-_./:]/;

/** The class of each ASCII character, as one of the bits above. */
const CLASSES = Uint8Array.from({ length: 128 }, (_, code) =>
  [SMALL_LETTER, CAPITAL, NUMERAL, JOINING_SIGN].reduce(
    (bits, members, bit) => bits | (Number(members.test(String.fromCharCode(code))) << bit),
    0,
  ),
);
/** How odd a capital is after a small letter, by the length of the word that it starts. */
const ODDNESS_OF_CAPITAL = [1, 0.8, 0.4, 0];

const classAt = (text: string, at: number) => (at < text.length ? (CLASSES[text.charCodeAt(at)] ?? 0) : 0);

/** How many neighbouring characters would be unusual in a word, a number or an identifier made of them. */
function countOddPairs(text: string): number {
  const hasLower = SMALL_LETTER.test(text);
  let odd = 0;
  for (let at = 0; at + 1 < text.length; at++) {
    const first = classAt(text, at);
    const second = classAt(text, at + 1);
    if (first === LOWER && second === UPPER) {
      let end = at + 1;
      while (end < at + 4 && classAt(text, end + 1) === LOWER && COMMON_PAIRS[pairIndex(text, end)]) end++;
      odd += ODDNESS_OF_CAPITAL[end - at - 1];
    } else if (first & second & DIGIT || (first | second) & SEPARATOR) continue;
    else if (!(first & LETTER && second & LETTER && COMMON_PAIRS[pairIndex(text, at)])) odd++;
    else if (second === UPPER && hasLower) odd += 0.5;
  }
  return odd;
}

export const withoutTerms = (value: string) => value.replace(TECHNICAL_TERM, '_');

const HEX = /^(?:[\da-f]+|[\dA-F]+)$/;

export const isHex = (value: string) => HEX.test(value);

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

export const isUuid = (value: string) => UUID.test(value);

const CAMEL_CASE_WORD = /[A-Z]?[a-z]+/g;
const CAPITALISED_WORD = /^[A-Z]../;

/** Whether every small letter is in a capitalised word, as in `W11AC04Action` or `FreeBSDNumCPU`. */
function isWordsAndCapitals(text: string): boolean {
  const words = text.match(CAMEL_CASE_WORD) ?? [];
  const isWord = (word: string) => CAPITALISED_WORD.test(word) && countOddPairs(word) === 0;
  return words.some((word) => word.length >= 4) && words.every(isWord);
}

/** Names whose abbreviations are odd: `env.ZLIBNG2_VERSION`, `lib/ext2fs/crc32c`. One part is a word with no digit. */
const JOINED_NAME = anyOf(
  /^(?=(?:.*[_.])?[A-Z]*[AEIOU][A-Z]{2,}(?:_|$))(?:[a-z]+\.)*[A-Z]+\d*[A-Z]?(?:_(?:[A-Z]{1,12}v?\d{0,3}|\d{1,4}))+$/,
  /^(?=(?:.*[_$/])?[a-z]*[aeiou][a-z]+[_$/])(?:[a-z]+(?:\d{1,3}[a-z]{0,2})?[_$/]){2,}[a-z]+(?:\d{1,3}[a-z]?)?$/,
);
const NOT_DRAWN = /[^!-~]|(.)\1{5}|abcdefg|23456789|12345678/i;

/** Whether a text looks drawn by a generator: too many of its neighbouring characters are unusual together. */
export function isRandom(value: string): boolean {
  const sample = value.slice(0, SAMPLE_LENGTH);
  if (sample.length < 8) return false;
  let classes = 0;
  for (let at = 0; at < sample.length; at++) classes |= classAt(sample, at);
  if (!(classes & LETTER)) return false;
  const hasDigits = (classes & DIGIT) !== 0;
  const hasBothCases = (classes & LETTER) === LETTER;
  // A shorter one is a colour or a commit.
  if (isHex(sample) || isUuid(sample)) return sample.length >= 12 && hasDigits && !NOT_DRAWN.test(sample);
  // Abbreviations and codes such as `W11AC0101` have a few odd pairs too.
  const fewest = hasDigits && hasBothCases ? 3.5 : hasDigits && classes & LOWER ? 4 : hasBothCases ? 5 : 6;
  const enough = Math.max(fewest, sample.length * (hasDigits ? 0.33 : 0.42));
  if (countOddPairs(sample) < enough || NOT_DRAWN.test(sample)) return false;
  const plain = withoutTerms(sample);
  return countOddPairs(plain) >= enough && !isWordsAndCapitals(plain) && !JOINED_NAME.test(sample);
}

const LONG_WORD = /[A-Z]?[a-z]{3,}|[A-Z]{5,}/g;

/** Whether half of a text or more is in words, as in `FreeBSDNumCPU` or `addr2LinerNM`. */
export function isMostlyWords(value: string): boolean {
  const words = (value.match(LONG_WORD) ?? []).filter(
    (word) => hasAny(word.toLowerCase(), 'aeiou') && countOddPairs(word) === 0,
  );
  return words.join('').length * 2 >= value.length;
}

const SYMBOL = /^(?=_|.{15})_?[A-Za-z$]+\d{0,3}(?:_[A-Za-z]{1,16}\d{0,3})+$/;

/** Whether a text is a long symbol of a program, with a word among its abbreviations: `wolfSSL_UseALPN`. */
export function isJoinedSymbol(value: string): boolean {
  return SYMBOL.test(value) && wordsOf(value).some((word) => word.length >= 4 && countOddPairs(word) === 0);
}

const POLICY_SHAPE = /^(?=.*\d)(?=.*[!#$%&*@?])(?=.*[a-z]{2})[a-z\d][\w!#$%&*@?^+-]{7,31}$/i;
const OTHER_USE_OF_SYMBOLS = anyOf(
  /^[a-z_-]{2,}@(?:[a-z][a-z-]*\d+|v?\d{1,2}|0\d+)$/, // a user at a host, a package at a version
  /^[A-Z]\w+#(?:[A-Za-z][a-z]{3}|[a-z]{2,3}[A-Z])|^[a-z-]+#\d+$/, // a method, an issue
  /^\d+(?:\*[a-z]|[!%][A-Z_]+$)/, // a product, a share
  /_\$|&#|%[\dA-F]{2}|%\d*[sdvx]|@%|\$\d$/, // escapes, formats, variables
);

/** Whether a text is what people make up to satisfy a password policy: `Winter2024!`, `P@ssw0rd`. */
export function hasPolicyShape(value: string): boolean {
  return POLICY_SHAPE.test(value) && !OTHER_USE_OF_SYMBOLS.test(value) && hasDigit(withoutTerms(value));
}

const WORDS_AND_NUMBER =
  /^(?:[A-Za-z][a-z]{3}[A-Za-z]*[_-]?\d{3,8}|(?=.{8})[A-Z][a-z0134]{2,}(?:[_-]?[A-Z][a-z0134]{2,}|[_-][a-z0134]{3,}){0,3}[_-]?\d\d)$/;
const SERIAL_OR_SIZE =
  /^(?:issue|ticket|error|poly|windows|server)|\D(?:00\d*|16|32|64|128|192|256|384|512|1024|2048|4096)$/i;

/** Whether a text is words and a number, such as `admin123`, `Winter2024` or `Blue-Heron-42`. */
export function isWordAndNumber(value: string): boolean {
  return value.length <= 32 && WORDS_AND_NUMBER.test(value) && !SERIAL_OR_SIZE.test(value);
}

/** A word with digits or an exclamation mark, and the signs that people put between them. No escape or variable. */
const CHOSEN_SHAPE =
  /^(?=.*(?:[A-Za-z][@03]?[a-z][a-z@03]|[A-Z]{5}))(?!.*\$\d$|.*%\d[A-F]|[a-z]\d-)[A-Za-z\d](?:[\w!#$%&*@?+-]|\.(?=[A-Za-z]*\d\d+!?$)){6,31}$/;
/** As likely a field, a code, a file or an exclamation: `address1`, `LOGIN001`, `report.2024`, `Some!Thing`. */
const LIKE_A_NAME = /^[a-z-]+\d$|^[^a-z]+$|\.|^\D+$/;
/** What is numbered in a system, so that `web_server01` or `user0001` names one of them. */
const NUMBERED_THINGS = wordSet('user users member server host node form input group v ubuntu windows');
/** These make a name wherever in it they stand. */
const NAMING_WORDS = wordSet('screen step page field col column table error ticket issue role release version varchar');
const MOST_CHOSEN_WORDS = 3;
const WORD_SEPARATOR = /[_-]/;

/** Whether a text could be a password as people choose them: `kanri_pass01`, `momiji2829`, `Blue-Heron-42`, `P@ssw0rd`. */
export function mayBeChosen(value: string): boolean {
  if (!CHOSEN_SHAPE.test(value) || endsWithWord(value, NUMBERED_THINGS)) return false;
  const isName = hasWord(value, NAMING_WORDS) || value.split(WORD_SEPARATOR).length > MOST_CHOSEN_WORDS;
  return !isName && (hasDigit(withoutTerms(value)) || value.slice(0, -1).includes('!'));
}

/** A stricter `mayBeChosen`, which rejects the shapes that are as likely to be a name. */
export const isChosen = (value: string) => mayBeChosen(value) && !LIKE_A_NAME.test(value);
