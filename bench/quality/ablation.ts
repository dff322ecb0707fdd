import { BM25, PRIORS, SIGNAL_WEIGHTS, TERM_WEIGHTS } from '../../src/search/weights.ts';
import { IndexReader } from '../../src/store/index-reader.ts';
import { locateIndex } from '../../src/store/location.ts';
import type { Call } from '../../src/tools/call.ts';
import { Library } from '../../src/tools/library.ts';
import { ServedIndex } from '../../src/tools/served-index.ts';
import { mean } from '../support/statistics.ts';
import { type LabelledSet, type Located, ndcg } from './sets.ts';

type Switch = [name: string, holder: object, neutral: object];

/** Each set is one project, so the priors that choose between projects are left out. */
const SWITCHES: Switch[] = [
  ...Object.keys(SIGNAL_WEIGHTS).map((name): Switch => [name, SIGNAL_WEIGHTS, { [name]: { docs: 0, code: 0 } }]),
  ...Object.keys(PRIORS)
    .filter((name) => !/Project$/.test(name))
    .map((name): Switch => [name, PRIORS, { [name]: 1 }]),
  ['burstiness', BM25, { burstiness: 0 }],
  ['synonyms', TERM_WEIGHTS, { synonym: 0, otherLanguage: 0 }],
  ['rarity by kind', BM25, { blend: 1e9 }],
  ['titleCount', BM25, { titleCount: 0 }],
  [
    'Japanese term weights',
    TERM_WEIGHTS,
    { kanji: 1, katakanaPair: 1, katakanaWord: 1, mixedPair: 1, hiraganaPair: 1 },
  ],
];

async function bestPassages({ searcher }: Call, query: string): Promise<Located[]> {
  const scope = await searcher.scope();
  const { items } = scope ? await searcher.rank(scope, query, { offset: 0, limit: 10 }) : { items: [] };
  return items.map(({ file, first, last }) => ({ path: file.relativePath, first, last }));
}

/** Prints what each group of sets loses when one signal is switched off. It ranks in this process, to reach the weights. */
export async function ablate(sets: readonly LabelledSet[], indexOf: (set: LabelledSet) => string): Promise<void> {
  const libraries = sets.map((set) => new Library(new ServedIndex(new IndexReader(locateIndex(indexOf(set))))));
  const familyOf = ({ name }: LabelledSet): string => name.replace(/^(code|mixed|docs-ja)-.*/, '$1-*');
  const groups = [...new Set(sets.map(familyOf))];
  const score = async (): Promise<number[]> => {
    const scores = sets.map((): number[] => []);
    for (const [at, { queries }] of sets.entries()) {
      for (const { query, relevant } of queries) {
        scores[at].push(ndcg(await libraries[at].withCall(undefined, (call) => bestPassages(call, query)), relevant));
      }
    }
    return groups.map((group) => mean(scores.filter((_, at) => familyOf(sets[at]) === group).map(mean)));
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
