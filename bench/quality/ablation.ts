import { BM25, PRIORS, SIGNAL_WEIGHTS, TERM_WEIGHTS } from '../../src/query/rank/weights.ts';
import { searchTool } from '../../src/query/tools.ts';
import { IndexReader } from '../../src/store/index-reader.ts';
import { locateIndex } from '../../src/store/location.ts';
import { mean } from '../support/statistics.ts';
import { hitsOf, type LabelledSet, ndcg } from './sets.ts';

type Switch = [name: string, holder: object, neutral: object];

const SWITCHES: Switch[] = [
  ...Object.keys(SIGNAL_WEIGHTS).map((name): Switch => [name, SIGNAL_WEIGHTS, { [name]: { docs: 0, code: 0 } }]),
  ...Object.keys(PRIORS).map((name): Switch => [name, PRIORS, { [name]: 1 }]),
  ['burstiness', BM25, { burstiness: 0 }],
  ['synonyms', TERM_WEIGHTS, { synonym: 0, otherLanguage: 0 }],
  ['rarity by kind', BM25, { blend: 1e9 }],
  ['titleCount', BM25, { titleCount: 0 }],
  ['everyday', TERM_WEIGHTS, { everyday: 1 }],
  [
    'Japanese term weights',
    TERM_WEIGHTS,
    { kanji: 1, katakanaPair: 1, katakanaWord: 1, mixedPair: 1, hiraganaPair: 1 },
  ],
];

/** Prints what each group of sets loses when one signal is switched off. It ranks in this process, to reach the weights. */
export async function ablate(sets: readonly LabelledSet[], indexOf: (set: LabelledSet) => string): Promise<void> {
  const readers = sets.map((set) => new IndexReader(locateIndex(indexOf(set))));
  const groups = [...new Set(sets.map(({ group }) => group))];
  const score = async (): Promise<number[]> => {
    const scores = sets.map((): number[] => []);
    for (const [at, { queries }] of sets.entries()) {
      for (const { query, relevant } of queries) {
        scores[at].push(
          ndcg(hitsOf((await searchTool.run({ reader: readers[at] }, { query, limit: 10 })).text), relevant),
        );
      }
    }
    return groups.map((group) => mean(scores.filter((_, at) => sets[at].group === group).map(mean)));
  };
  const whole = await score();
  console.log(`| Without | ${groups.join(' | ')} |`);
  for (const [name, holder, neutral] of SWITCHES) {
    const kept = { ...holder };
    Object.assign(holder, neutral);
    const changes = (await score()).map((value, at) => (value - whole[at]).toFixed(3));
    Object.assign(holder, kept);
    console.log(`| ${name} | ${changes.join(' | ')} |`);
  }
}
