/** What a query is after, which decides whether docs or code come first. */
export type Intent = 'name' | 'question' | 'mechanism' | 'implementation' | 'keywords';

/** The first that fits wins. */
const RULES: [Intent, RegExp][] = [
  ['name', /^["`]?[\w$@-]+((\.|::|#|->)[\w$-]+)*[?!]?(\(\))?["`]?$/],
  // What the asker wants to do, even if that is to implement something. The I of "I/O" is no pronoun.
  ['question', /\bhow to\b|(^|\b(can|do|should) )(i|we)[ '’](?!find)|には|たい|方法|手順/i],
  [
    'implementation',
    /\b(implement(s|ed|ation)|internal(s|ly)|source code|(code|function|class) (that|which))\b|実装|ソースコード|(して|されて)いる(関数|クラス|処理|箇所|コード)/i,
  ],
  // What the program does, as in "Where is the tax rounded?". Docs or code may answer.
  ['mechanism', /^(where|how(?! (long|many|much|often)\b))\b.*\b(is|are|does)\b/i],
  [
    'question',
    /\?|^(how (do|can|long|many|much|often)|what|why|when|which|who|can|is|are|does|do|should)\b|(です|ます)か|とは|どう|なぜ|でき(ます|る)/i,
  ],
];

export function intentOf(query: string): Intent {
  return RULES.find(([, pattern]) => pattern.test(query))?.[0] ?? 'keywords';
}
