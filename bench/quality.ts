/** `npm run bench:quality -- DIR... [--held-out] [--ablate]`: ranking and token figures. docs/ranking.md has the method. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { ablate } from './quality/ablation.ts';
import { hitsOf, type LabelledSet, meets, ndcg, readSets } from './quality/sets.ts';
import { build, Server } from './support/program.ts';
import { mean, median } from './support/statistics.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'held-out': { type: 'boolean' }, ablate: { type: 'boolean' } },
});
const folders = positionals.map((folder) => resolve(process.env.INIT_CWD ?? '.', folder));
const sets = readSets(folders, flags['held-out'] ? 'held-out.jsonl' : 'queries.jsonl');
if (sets.length === 0) throw new Error('Name a folder that holds <set>/corpus/ and <set>/queries.jsonl.');

const scratch = mkdtempSync(join(tmpdir(), 'project-index-quality-'));
const indexOf = (set: LabelledSet): string => join(scratch, `${set.name}.json`);
const tokensOf = (text: string): number => encode(text, { allowedSpecial: 'all' }).length;

async function measure(set: LabelledSet) {
  const server = new Server('--index', indexOf(set));
  const toolList = tokensOf(JSON.stringify(await server.open()));
  const answers = [];
  for (const { query, relevant } of set.queries) {
    const hits = hitsOf(await server.call('search_files', { query, limit: 10 }));
    const usual = await server.call('search_files', { query });
    answers.push({
      ndcg: ndcg(hits, relevant),
      isFirst: Number(hits.length > 0 && relevant.some((label) => meets(hits[0], label))),
      tokens: hitsOf(usual).length >= 5 ? [tokensOf(usual)] : [],
    });
  }
  const overview = tokensOf(await server.call('read_file', { path: 'corpus' }));
  await server.close();
  return { ...set, toolList, overview, answers };
}

try {
  for (const set of sets) build(indexOf(set), set.corpus);
  const results = [];
  for (const set of sets) results.push(await measure(set));
  console.log('| Set | Queries | NDCG@10 | Answer first | Median tokens a search | Largest overview |');
  for (const group of new Set(sets.map((set) => set.group))) {
    const members = results.filter((result) => result.group === group);
    const average = (key: 'ndcg' | 'isFirst'): number =>
      mean(members.map(({ answers }) => mean(answers.map((answer) => answer[key]))));
    const answers = members.flatMap((member) => member.answers);
    const cells = [
      group,
      answers.length,
      average('ndcg').toFixed(3),
      `${(100 * average('isFirst')).toFixed(1)}%`,
      median(answers.flatMap(({ tokens }) => tokens)),
      Math.max(...members.map(({ overview }) => overview)),
    ];
    console.log(`| ${cells.join(' | ')} |`);
  }
  console.log(`\nThe tool list with its instructions: ${results[0].toolList} tokens\n`);
  if (flags.ablate) await ablate(sets, indexOf);
} finally {
  rmSync(scratch, { recursive: true });
}
