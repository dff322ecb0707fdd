/** The baseline: textbook BM25 over the same passages and terms, with no fields, stop words, synonyms or priors. */
import { Field } from '../../src/analysis/term-key.ts';
import type { PassageRef } from '../../src/search/retrieve/candidate.ts';
import { loadLayout } from '../../src/search/retrieve/query-postings.ts';
import { PostingList } from '../../src/store/postings.ts';
import { type Engine, locate } from './engine.ts';
import type { Located } from './sets.ts';

const K1 = 1.2;
const B = 0.75;

export function plainBm25(engine: Engine): (query: string) => Located[] {
  const { snapshot } = engine.context.view;
  const shards = snapshot.allShards;
  const lengths = shards.map((shard) => shard.column('passageLengths'));
  const size = lengths.reduce((sum, { length }) => sum + length, 0);
  const meanLength = lengths.reduce((sum, column) => column.reduce((sum, length) => sum + length, sum), 0) / size;
  const postings = new PostingList();

  return (query) => {
    const { keys, count } = snapshot.tokenizerOf([0]).scan(query);
    const scores = lengths.map(({ length }) => new Float64Array(length));
    for (const key of new Set(keys.subarray(0, count))) {
      postings.length = 0;
      const ends = shards.map((shard) => {
        shard.findTerm(key, (field, entry) => field === Field.body && entry.appendTo(postings));
        return postings.length;
      });
      const idf = Math.log(1 + (size - postings.length + 0.5) / (postings.length + 0.5));
      for (let at = 0, shard = 0; at < postings.length; at++) {
        while (at >= ends[shard]) shard++;
        const [passage, times] = [postings.passages[at], postings.counts[at]];
        scores[shard][passage] += (idf * times) / (times + K1 * (1 - B + (B * lengths[shard][passage]) / meanLength));
      }
    }
    const best: (PassageRef & { score: number })[] = [];
    for (const [at, shard] of shards.entries()) {
      scores[at].forEach((score, passage) => {
        if (score <= (best[9]?.score ?? 0)) return;
        const slot = loadLayout(shard).slots[passage];
        best.push({ file: snapshot.shardStarts[at] + slot, shard, slot, passage, score });
        best.sort((a, b) => b.score - a.score).splice(10);
      });
    }
    return best.map((passage) => locate(engine, passage));
  };
}
