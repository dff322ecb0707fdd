/** Takes out of a commit's message what the masks do not look for: pasted patches, and e-mail addresses. */

/** What `git commit --verbose` and mailed patches append. The message ends there. */
const APPENDED = /^(diff --git a\/|# -+ >8 -+$|--- a\/.*\n\+\+\+ b\/)[\s\S]*/m;
/** The line that opens a patch or a hunk, after its margin: the indentation, or the marks that quote it. */
const OPENING =
  /^([^\p{L}\p{N}]{0,80}?|\w{1,20}>[> ]*)(diff -\S+ \S|Index: \S|--- \S|\*\*\* \S|@@+ -\d[-+\d, ]* @@|(?:```|~~~) ?(?:diff|patch)\b|\d+(?:,\d+)?[acd]\d+(?:,\d+)?\s*$)/u;
/** What must come next, so that a sentence which only starts like a patch stays. */
const SECOND_LINES: [opening: RegExp, next: RegExp][] = [
  [/^---/, /\+\+\+ \S/],
  [/^\*/, /--- \S/],
  [/^Index/, /={10}|--- \S/],
  [/^\d/, /[<>] /],
  [
    /^diff/,
    /^[^\p{L}\p{N}]*([-+@]|\*\*\* |index |(old|new|deleted) (file )?mode |(dis)?similarity |\d+(,\d+)?[acd]\d)|> ?index /u,
  ],
];
const PATCH_LINE = /^([-+\s\\!<>]|@@|\*\*\*|diff -|index \w+\.\.|(literal|delta) \d+\s*$)/;
const FENCE = /^(```|~~~)\s*$/;

/** A patch may show any file, a withheld one included. */
export function withoutPatches(message: string): string {
  const lines = message.replace(APPENDED, '').split('\n');
  const kept: string[] = [];
  /** The margin of the last patch. A reply may interrupt a quoted patch, which then goes on with no new opening. */
  let margin: string | undefined;
  for (let at = 0; at < lines.length; ) {
    const opened = openingMargin(lines[at], lines[at + 1]);
    margin = opened ?? margin;
    if (margin !== undefined && (opened !== undefined || (margin !== '' && isPatchLine(lines[at], margin)))) {
      // A fence that opens the patch goes with it, as the one that closes it does.
      if (opened !== undefined && FENCE.test(kept.at(-1)?.slice(margin.length) ?? '')) kept.pop();
      at = endOfPatch(lines, at, margin);
      if (kept.at(-1)?.trim() === '' && lines[at]?.trim() === '') at++;
    } else kept.push(lines[at++]);
  }
  return kept.join('\n');
}

function openingMargin(line: string, next = ''): string | undefined {
  const [, margin, opening] = OPENING.exec(line) ?? [];
  const isOpening = opening && SECOND_LINES.every(([first, second]) => !first.test(opening) || second.test(next));
  return isOpening ? margin : undefined;
}

function isPatchLine(line: string, margin: string): boolean {
  return line.startsWith(margin) && PATCH_LINE.test(line.slice(margin.length));
}

/** The index of the first line after the patch: one outside its margin, or a paragraph that is not like a patch. */
function endOfPatch(lines: readonly string[], start: number, margin: string): number {
  let end = start + 1;
  for (let at = end; at < lines.length; at++) {
    const line = lines[at];
    if (line.trim() === '' || line.trimEnd() === margin.trimEnd()) continue;
    if (line.startsWith(margin) && FENCE.test(line.slice(margin.length))) return at + 1;
    // Pasting often indents the lines of one patch unevenly.
    const goesOn = at === end && (line.startsWith(margin) || /^[\s>]|^[-+@]/.test(line));
    if (!goesOn && !isPatchLine(line, margin)) break;
    end = at + 1;
  }
  return end;
}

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

/** It finds addresses in any script, and leaves other text that has an `@`. */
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
