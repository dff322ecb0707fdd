/** Weighs the terms of Japanese in a query, by where in its words they stand. */
import { TokenKind } from '../../analysis/tokenizer.ts';
import { TERM_WEIGHTS } from '../weights.ts';

const KIND_WEIGHTS: Record<number, keyof typeof TERM_WEIGHTS> = {
  [TokenKind.kanji]: 'kanji',
  [TokenKind.katakanaPair]: 'katakanaPair',
  [TokenKind.hiraganaPair]: 'hiraganaPair',
  [TokenKind.mixedPair]: 'mixedPair',
  [TokenKind.katakanaWord]: 'katakanaWord',
};

/** What people say around a question. Manuals seldom do, so IDF would overrate it. */
const COURTESIES =
  /教えて|ご教[示授]|知りた[いく]|(?<=て)(?:下さ|頂[きけ]|欲し)|お願い(?:し|いた|致)|(?<=と)(?:思[いっう]|考えて)|困(?:って|り)|(?:分か?|判)りません/g;
/** The spaces of a padded label stand between single characters. Any others part the query's words. */
const PADDED = /(?<![^\s\p{P}])\S(?: +\S(?![^\s\p{P}]))+/gu;
const ODD_KANJI = {
  before: /(?<!\p{sc=Han})(?:\p{sc=Han}{2})*\p{sc=Han}$/u,
  after: /^(?:\p{sc=Han}{2})*\p{sc=Han}(?!\p{sc=Han})/u,
};

export function weighJapanese(query: string, kind: number, start: number, end: number): number {
  const text = query.slice(start, end);
  const isIn = (pattern: RegExp): boolean =>
    [...query.matchAll(pattern)].some(({ index, 0: found }) => index < end && start < index + found.length);
  if (kind === TokenKind.kana || isIn(COURTESIES) || (/\s/.test(text) && !isIn(PADDED))) return 0;
  if (kind !== TokenKind.kanjiPair) return TERM_WEIGHTS[KIND_WEIGHTS[kind]];
  // Most words are two kanji, so the middle of 設定変更 is seldom one. And the other pairs of 申し込み count already.
  const isMiddle = ODD_KANJI.before.test(query.slice(0, start)) && ODD_KANJI.after.test(query.slice(end));
  return isMiddle || /[ぁ-ん]/.test(text) ? TERM_WEIGHTS.loosePair : TERM_WEIGHTS.kanjiPair;
}
