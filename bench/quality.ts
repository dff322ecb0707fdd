/** `npm run bench:quality -- DIR... [--indexes DIR]`: ranking and token figures. See docs/measurements.md. */
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { groupBy } from '../src/collections.ts';
import { openEngine } from './quality/engine.ts';
import { plainBm25 } from './quality/plain-bm25.ts';
import { hitsOf, type LabelledQuery, type LabelledSet, meets, ndcg, setsOfCommandLine } from './quality/sets.ts';
import { heading, row } from './speed/table.ts';
import { Server } from './support/program.ts';
import { mean, median } from './support/statistics.ts';

interface Answer {
  set: LabelledSet;
  wording?: string;
  /** The question as it was labelled. */
  question: LabelledQuery;
  ndcg: number;
  baseline: number;
  isFirst: boolean;
  saysAbsent: boolean;
  /** Of a default search, if it has five hits or more. */
  tokens: number[];
}

/** A default search is asked as well for one question in this many. */
const TOKEN_SAMPLE = 3;

const tokensOf = (text: string): number => encode(text, { allowedSpecial: 'all' }).length;
const percent = (flags: boolean[]): string => `${(100 * mean(flags.map(Number))).toFixed(1)}%`;

async function measure(set: LabelledSet): Promise<{ answers: Answer[]; toolList: number; overview: number }> {
  const server = new Server('--index', set.index);
  const toolList = tokensOf(JSON.stringify(await server.open()));
  const engine = await openEngine(set.index);
  const baseline = plainBm25(engine);
  const answers: Answer[] = [];
  const ask = async (query: string, question: LabelledQuery, wording?: string): Promise<void> => {
    const reply = await server.call('search_files', { query, limit: 10 });
    const hits = hitsOf(reply);
    const usual = answers.length % TOKEN_SAMPLE === 0 ? await server.call('search_files', { query }) : '';
    answers.push({
      set,
      wording,
      question,
      ndcg: ndcg(hits, question.relevant),
      baseline: ndcg(baseline(query), question.relevant),
      isFirst: hits.length > 0 && question.relevant.some((label) => meets(hits[0], label)),
      saysAbsent: /^\[absent: /m.test(reply),
      tokens: hitsOf(usual).length >= 5 ? [tokensOf(usual)] : [],
    });
  };
  for (const question of set.queries) await ask(question.query, question);
  for (const [name, list] of set.wordings) for (const { query, original } of list) await ask(query, original, name);
  const overview = tokensOf(await server.call('read_file', { path: 'corpus' }));
  await server.close();
  engine.context.view.snapshot.close();
  return { answers, toolList, overview };
}

/** Within each set, and then over the sets. */
function average(answers: readonly Answer[], key: 'ndcg' | 'baseline'): string {
  const sets = [...groupBy(answers, ({ set }) => set).values()];
  return mean(sets.map((own) => mean(own.map((answer) => answer[key])))).toFixed(3);
}

function cellsOf(answers: readonly Answer[]): string[] {
  return [
    answers.length,
    average(answers, 'ndcg'),
    average(answers, 'baseline'),
    percent(answers.map(({ isFirst }) => isFirst)),
    percent(answers.filter(({ isFirst }) => isFirst).map(({ saysAbsent }) => saysAbsent)),
    median(answers.flatMap(({ tokens }) => tokens)),
  ].map(String);
}

const sets = setsOfCommandLine();
const results = [];
for (const set of sets) results.push(await measure(set));
const answers = results.flatMap((result) => result.answers);
const labelled = answers.filter(({ wording }) => !wording);
const COLUMNS = ['Queries', 'NDCG@10', 'Plain BM25', 'Answer first', '[absent] though first', 'Median tokens'];

heading('Set', ...COLUMNS);
const labelOf = ({ set }: Answer): string => (/^(code|whole|repo)-/.test(set.family) ? set.family : set.name);
for (const [label, own] of groupBy(labelled, labelOf)) row(label, ...cellsOf(own));
const losses = sets.filter((one) => {
  const own = labelled.filter(({ set }) => set === one);
  return average(own, 'ndcg') < average(own, 'baseline');
});
console.log(`\nSets on which plain BM25 wins: ${losses.map(({ name }) => name).join(', ') || 'none'}`);

heading('Family', 'Wording', ...COLUMNS, 'The same questions as labelled');
for (const family of new Set(sets.map((set) => set.family))) {
  const reworded = answers.filter(({ set, wording }) => set.family === family && wording);
  for (const [wording, own] of groupBy(reworded, (answer) => answer.wording)) {
    const originals = labelled.filter(({ question }) => own.some((answer) => answer.question === question));
    row(family, String(wording), ...cellsOf(own), average(originals, 'ndcg'));
  }
}
console.log(`\nThe tool list with its instructions: ${Math.max(...results.map(({ toolList }) => toolList))} tokens`);
console.log(`The largest overview: ${Math.max(...results.map(({ overview }) => overview))} tokens`);
