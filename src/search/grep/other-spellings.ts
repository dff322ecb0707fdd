import type { SearchContext } from '../context.ts';
import type { Scope } from '../scope.ts';
import { escapeRegExp, spellingsMatcher } from './line-matcher.ts';
import { scan } from './scan.ts';

const MOST_SPELLINGS = 3;
const MOST_LINES = 200;
const FULL_WIDTH_SHIFT = 0xfee0;
const HALF_WIDTH_KANA = new Map(
  Array.from({ length: 0x3f }, (_, at) => String.fromCharCode(0xff61 + at)).map((half) => [
    half.normalize('NFKC'),
    half,
  ]),
);

/** Each may or may not apply, so that `ﾛｯｸ対象ID` is among the forms of `ロック対象ＩＤ`. */
const REWRITES: ((text: string) => string)[] = [
  (text) => text.replace(/[!-~]/g, (ascii) => String.fromCharCode(ascii.charCodeAt(0) + FULL_WIDTH_SHIFT)),
  (text) =>
    text.replace(/[ァ-ー]/g, (kana) => [...kana.normalize('NFD')].map((c) => HALF_WIDTH_KANA.get(c) ?? c).join('')),
  (text) => text.replaceAll("'", '’'),
  (text) => text.normalize('NFD'),
  // The prefilter ignores the case of ASCII only.
  (text) => text.toUpperCase(),
];

/** How the files write this text, where they differ from it in case, character width or the style of apostrophes. */
export async function otherSpellings(context: SearchContext, scope: Scope, text: string): Promise<string[]> {
  const plain = text.normalize('NFKC').replaceAll('’', "'").toLowerCase();
  const all = [plain];
  for (const rewrite of REWRITES) all.push(...all.map(rewrite));
  const forms = [...new Set([text, ...all])];
  const matcher = spellingsMatcher(forms, new RegExp(forms.map(escapeRegExp).join('|'), 'i'));
  const spellings = new Set<string>();
  let lines = 0;
  await scan(context, scope, matcher, (_file, _line, spelling = text) => {
    if (spelling !== text) spellings.add(spelling);
    return spellings.size < MOST_SPELLINGS && ++lines < MOST_LINES;
  });
  return [...spellings];
}
