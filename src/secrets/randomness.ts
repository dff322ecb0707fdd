/** For each consonant, the consonants that often follow it in English words and identifiers. */
const CONSONANT_PAIRS =
  'bl br bs cc ch ck cl cr cs ct db dd dl dr ds ff fl fr ft gg gh gl gn gr gs hr ht ks ld ll ls lt lv mb mm mp ms nc nd nf ng nk nl nn ns nt nv ph pl pp pr ps pt rc rd rf rg rk rl rm rn rp rr rs rt rv rw sc sf sh sk sl sm sp ss st sw tc th tl tp tr ts tt wd wh wn wr xc xp xt';
const RARE_PAIRS_WITH_A_VOWEL =
  /q[^u]|[aiouy][hjq]|[eiuy][jz]|[iuy][wy]|[uy][kvx]|y[bcdfg]|x[ouy]|aa|ii|uu|vu|wu|[jvz]y/;
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
/** By the low five bits of two letters, which ignore case. */
const COMMON_PAIRS = LETTERS.flatMap((first) => LETTERS.map((second) => first + second)).reduce((table, pair) => {
  const isCommon = /[aeiouy]/.test(pair) ? !RARE_PAIRS_WITH_A_VOWEL.test(pair) : CONSONANT_PAIRS.includes(pair);
  table[pairIndex(pair, 0)] = Number(isCommon);
  return table;
}, new Uint8Array(1024));

function pairIndex(text: string, at: number): number {
  return ((text.charCodeAt(at) & 31) << 5) | (text.charCodeAt(at + 1) & 31);
}

/** Names of algorithms and encodings, which mix letters and digits as no word does. */
const TECHNICAL_TERM =
  /(?:sha3?|aes|rsa|pkcs|utf|base|u?int|float|ecdsa|amd|arm|[rhep]s)[-_]?(?:1|5|7|8|12|16|32|64|128|192|224|256|384|512|\d{4})(?!\d)|pbkdf2?|hmac|gcm|sql|secp\d+[rk]1|oauth2?|argon2|md5|ipv[46]|rfc\d+|iso-?\d+|x509|25519|mgf1|chacha20|poly1305|https?|jdbc|ecdhe?/gi;
const SEPARATOR = /[-_./:]/;
/** Enough of a value to judge it by. */
const SAMPLE_LENGTH = 64;

const isLower = (character: string) => character >= 'a' && character <= 'z';
const isUpper = (character: string) => character >= 'A' && character <= 'Z';
const isDigit = (character: string) => character >= '0' && character <= '9';

/** How many neighbouring characters would be unusual in a word, a number or an identifier made of them. */
function countOddPairs(text: string): number {
  const isLetter = (at: number) => isLower(text.charAt(at)) || isUpper(text.charAt(at));
  const isCommon = (at: number) => isLetter(at) && isLetter(at + 1) && COMMON_PAIRS[pairIndex(text, at)] === 1;
  const hasLower = /[a-z]/.test(text);
  let odd = 0;
  for (let at = 0; at + 1 < text.length; at++) {
    const [first, second] = [text.charAt(at), text.charAt(at + 1)];
    if (isLower(first) && isUpper(second)) {
      // In camelCase a capital starts a word, and the longer that reads as one, the less odd it is.
      let length = 1;
      while (length < 4 && isLower(text.charAt(at + length + 1)) && isCommon(at + length)) length++;
      odd += [1, 0.8, 0.4, 0][length - 1] ?? 0;
    } else if (isDigit(first) && isDigit(second)) continue;
    else if (!isCommon(at)) odd += SEPARATOR.test(first + second) ? 0 : 1;
    else if (isUpper(second) && hasLower) odd += 0.5;
  }
  return odd;
}

export const withoutTerms = (value: string) => value.replace(TECHNICAL_TERM, '_');
export const isHex = (value: string) => /^(?:[\da-f]+|[\dA-F]+)$/.test(value);
export const isUuid = (value: string) => /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value);

/** Whether every small letter is in a capitalised word, as in `W11AC04Action` or `FreeBSDNumCPU`. */
function isWordsAndCapitals(text: string): boolean {
  const words = text.match(/[A-Z]?[a-z]+/g) ?? [];
  const isWord = (word: string) => /^[A-Z]../.test(word) && countOddPairs(word) === 0;
  return words.some((word) => word.length >= 4) && words.every(isWord);
}

/** Whether a text looks drawn by a generator: too many of its neighbouring characters are unusual together. */
export function isRandom(value: string): boolean {
  const sample = value.slice(0, SAMPLE_LENGTH);
  if (sample.length < 8 || !/[a-z]/i.test(sample) || /[^!-~]|(.)\1{5}|abcdefg|12345678/i.test(sample)) return false;
  // A shorter one is a colour or a commit.
  if (isHex(sample) || isUuid(sample)) return sample.length >= 12 && /\d/.test(sample);
  const hasDigit = /\d/.test(sample);
  const hasBothCases = /[a-z]/.test(sample) && /[A-Z]/.test(sample);
  // Abbreviations and codes such as `W11AC0101` have a few odd pairs too.
  const fewest = hasDigit && hasBothCases ? 3.5 : hasDigit && /[a-z]/.test(sample) ? 4 : hasBothCases ? 5 : 6;
  const enough = Math.max(fewest, sample.length * (hasDigit ? 0.33 : 0.42));
  const plain = withoutTerms(sample);
  return countOddPairs(plain) >= enough && !isWordsAndCapitals(plain);
}

/** Whether half of a text or more is in words, as in `FreeBSDNumCPU` or `addr2LinerNM`. */
export function isMostlyWords(value: string): boolean {
  const words = (value.match(/[A-Z]?[a-z]{3,}|[A-Z]{5,}/g) ?? []).filter(
    (word) => /[aeiou]/i.test(word) && countOddPairs(word) === 0,
  );
  return words.join('').length * 2 >= value.length;
}

/** Whether a text is what people make up to satisfy a password policy: `Winter2024!`, `P@ssw0rd`. */
export function hasPolicyShape(value: string): boolean {
  return (
    /^(?=.*\d)(?=.*[!#$%&*@?])(?=.*[a-z]{2})[a-z\d][\w!#$%&*@?^+-]{7,31}$/i.test(value) &&
    // A user at a host, a package at a version, a method, an issue, and a format or a variable.
    !/^[a-z_-]{2,}@(?:[a-z][a-z-]*\d+|v?\d{1,2})$|^[A-Z]\w+#(?:[A-Za-z][a-z]{3}|[a-z]{2,3}[A-Z])|^\d+\*[a-z]|^[a-z-]+@0\d+$|^[a-z-]+#\d+$|_\$|&#|%[\dA-F]{2}|%\d*[sdvx]|@%|\$\d$/.test(
      value,
    )
  );
}

/** Whether a text is a word and a number, such as `admin123` or `Winter2024`, and not a serial or a size. */
export function isWordAndNumber(value: string): boolean {
  return (
    /^(?!issue|ticket|error|poly|windows|server)[A-Za-z][a-z]{3,}[A-Za-z]*[_-]?(?!00|(?:128|192|256|384|512|1024|2048|4096)$)\d{3,8}$/i.test(
      value,
    ) && /[a-z]/.test(value)
  );
}
