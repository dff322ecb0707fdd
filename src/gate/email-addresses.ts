/** Takes e-mail addresses, in any script, out of a commit message, and leaves other text that has an `@`. */

/** The scripts that put no space between an address and the words around it. */
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}]`;
const WORD = String.raw`[\p{L}\p{M}\p{N}_-]`;
const SPACED_WORD = `(?:(?!${UNSPACED})${WORD})`;
const LOCAL_PART = String.raw`(?:"[^"\s][^"]{0,63}"|(?:${WORD}|[.%+']){1,64}(?:\[bot\])?)`;
/** Past the first label, a change of script ends the domain, as in `a@example.jpとb.txt`. */
const LABELS = `${WORD}{1,63}[.．](?:(?:${SPACED_WORD}{1,63}|(?:(?=${UNSPACED})${WORD}){1,63})[.．]){0,10}`;
const DOMAIN = String.raw`${LABELS}(?:xn--[a-z\d-]+|[a-z]{2,}|\(none\))|${LABELS}\p{L}{2,24}`;
const ADDRESS = new RegExp(`(${LOCAL_PART})[@＠](${DOMAIN})`, 'giu');
/** The words of a sentence that run into a local part: up to a Latin name, or else up to a Japanese particle. */
const WORDS_BEFORE = new RegExp(
  String.raw`^.*${UNSPACED}(?=[a-z][\w.%+'-]*$)|^.*[はがをにへとでの](?=[\p{sc=Han}\p{sc=Katakana}\d])`,
  'iu',
);

const IN_BRACKETS = / ?<[^<>\s@]*@([^<>\s]*)>/g;
/** In a trailer, even `root@localhost` is an address. */
const TRAILER = /^[\s>]*(?:[\w-]+-(?:by|to)|b?cc|to|from|author|committer):/i;
const IN_TRAILER = /(?<![^\s:,])[^\s@:,]+@([^\s,]+)/g;

/** None of these is a top-level domain. */
const FILE_EXTENSION =
  /\.(png|jpe?g|gif|svg|webp|avif|ico|icns|bmp|tiff?|pdf|[cm]?js|[jt]sx|ts|rb|s?css|json|ya?ml|toml|xml|html?|txt|csv|t?gz|jar|patch|conf|service|socket|timer)$/i;
const VERSION = /^v?\d+\.(\d+|x)\b/i;
const IP_ADDRESS = /^\d+(\.\d+){3}$/;
const USUAL_ENDING =
  /[.．]([a-z]{2}|com|net|org|edu|gov|info|biz|local|internal|corp|example|test|xn--.*|\P{ASCII}+)$/iu;

export function withoutAddresses(text: string): string {
  return text
    .split('\n')
    .map((line) => (/[@＠]/.test(line) ? cleanLine(line) : line))
    .join('\n');
}

function cleanLine(line: string): string {
  const cleaned = line
    .replace(IN_BRACKETS, (found, domain: string) => (isFileOrVersion(domain) ? found : ''))
    .replace(ADDRESS, (found, local: string, domain: string) => {
      // A particle before the `@` is as likely to lead to an annotation, as in `型に@Schema.Typeを`.
      const isAnnotation = /[はがをにへとでの]$/.test(local) && !USUAL_ENDING.test(domain);
      return isAnnotation || isFileOrVersion(domain) ? found : `${WORDS_BEFORE.exec(local)?.[0] ?? ''}[e-mail]`;
    });
  if (!TRAILER.test(cleaned)) return cleaned;
  return cleaned.replace(IN_TRAILER, (found, domain: string) => (isFileOrVersion(domain) ? found : '[e-mail]'));
}

/** Whether what follows an `@` is as in `logo@2x.png` or `pkg@1.2.3-rc.final`. */
function isFileOrVersion(domain: string): boolean {
  if (FILE_EXTENSION.test(domain)) return true;
  return (
    VERSION.test(domain) && !IP_ADDRESS.test(domain) && !/\.(com|net|org|edu|gov|(?!rc|ga)[a-z]{2})$/i.test(domain)
  );
}
