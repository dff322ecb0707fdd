import { Trait } from '../../text/file-traits.ts';
import type { Question } from './question.ts';
import { PRIORS, type Prior } from './weights.ts';

/** How many times each prior applies. */
export type PriorPowers = Partial<Record<Prior, number>>;

/** Side matter is held back, unless the query asks for just that. */
const SIDE_MATTER: [Prior, trait: number, askedFor?: RegExp][] = [
  ['test', Trait.test, /\b(tests|specs|test (case|file|suite)s?) (for|of|that)\b|のテスト(コード|ケース)/i],
  ['example', Trait.example, /\b(examples?|samples?|demos?|benchmarks?)\b|サンプル/i],
  [
    'changelog',
    Trait.changelog,
    /\b(change ?log|release notes?|(which|what) (version|release)|v?\d+\.\d+\.\d+)\b|変更履歴|リリースノート/i,
  ],
  ['generated', Trait.generated],
  ['vendored', Trait.vendored],
  ['data', Trait.data],
  ['declarations', Trait.declarations],
];

const DOCS_PRIOR = { question: 'docsForQuestion', keywords: 'docsForKeywords', name: 'docsForName' } as const;

/** What a file's traits say of it, for one question. */
export function traitPriors(question: Question): (traits: number) => PriorPowers {
  const heldBack = SIDE_MATTER.filter(([, , askedFor]) => !askedFor?.test(question.text));
  const translations = question.isJapanese ? Trait.foreignEdition : Trait.foreignEdition | Trait.japaneseEdition;
  return (traits) => {
    const powers: PriorPowers = {};
    for (const [prior, trait] of heldBack) if (traits & trait) powers[prior] = 1;
    if (traits & translations) powers.translation = 1;
    if (traits & Trait.docs) powers[DOCS_PRIOR[question.intent]] = 1;
    return powers;
  };
}

export function factorOf(powers: PriorPowers): number {
  let factor = 1;
  for (const prior in powers) factor *= PRIORS[prior as Prior] ** (powers[prior as Prior] ?? 0);
  return factor;
}
