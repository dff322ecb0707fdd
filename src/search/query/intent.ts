/** What a query is after, which decides whether docs or code come first. The first that fits wins. */
const INTENTS = [
  ['name', /^["`]?[\w$@-]+((\.|::|#|->)[\w$-]+)*[?!]?(\(\))?["`]?$/],
  [
    'howTo',
    /\b(how to|is there a way|is it possible|my)\b|\b(how|can|do|should) (\w+ )?(i|we)\b(?! find)|^(i|we)\b|には|たい|方法|手順|でき(ます|る)/i,
  ],
  [
    'implementation',
    /\b(implement(s|ed|ation)|internal(s|ly)|source code|(code|function|class) (that|which))\b|実装|ソースコード|(して|されて)いる(関数|クラス|処理|箇所|コード)/i,
  ],
  // "Where is the tax rounded?" may be answered by either.
  ['mechanism', /^where (is|are|does)\b|^how (is|are|does)\b|^how (?!(do|can|should|long|many|much|often)\b)/i],
  ['question', /\?|^(how|what|why|when|where|which|who|can|is|are|does|do|should)\b|(です|ます)か|とは|どう|なぜ/i],
] as const;

export type Intent = (typeof INTENTS)[number][0] | 'keywords';

export function intentOf(query: string): Intent {
  return INTENTS.find(([, pattern]) => pattern.test(query))?.[0] ?? 'keywords';
}
