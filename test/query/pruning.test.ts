import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openEngine } from '../../bench/quality/engine.ts';
import { MAX_CANDIDATES } from '../../src/limits.ts';
import { parseQuery } from '../../src/search/query/parse.ts';
import { FilePriors } from '../../src/search/retrieve/priors.ts';
import { readPostings } from '../../src/search/retrieve/query-postings.ts';
import { retrieve } from '../../src/search/retrieve/retrieve.ts';
import { sandbox } from '../support/sandbox.ts';

const WORDS = 'ledger refund token queue window parcel route cache 請求 在庫 サーバ'.split(' ');
const words = (maxLength) => fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength });
const camel = (parts) => parts.map((part, at) => (at ? part[0].toUpperCase() + part.slice(1) : part)).join('');

/** Docs and code with the same few words in their paths, headings, definitions and text. */
const file = fc
  .record({
    project: fc.constantFrom('a', 'b'),
    folder: fc.constantFrom('src', 'test', 'ledger', 'queue/cache'),
    name: words(2),
    isDocs: fc.boolean(),
    sections: fc.array(fc.tuple(words(2), words(12), fc.integer({ min: 1, max: 3 })), { minLength: 1, maxLength: 5 }),
  })
  .map(({ project, folder, name, isDocs, sections }) => [
    `${project}/${folder}/${name.join('-')}.${isDocs ? 'md' : 'js'}`,
    sections
      .map(([title, text, level]) =>
        isDocs
          ? `${'#'.repeat(level)} ${title.join(' ')}\n\n${text.join(' ')}\n\n`
          : `function ${camel(title)}() {\n  // ${text.join(' ')}\n${'  step();\n'.repeat(8 * level)}}\n`,
      )
      .join(''),
  ]);

test('retrieval with pruning finds the same best passages as scoring every one', async () => {
  const box = sandbox(Object.fromEntries(fc.sample(file, { seed: 5, numRuns: 240 }))).build('a', 'b');
  const { context, scope } = await openEngine(box.path('index.json'));
  const { snapshot } = context.view;
  const text = fc.oneof(
    words(4).map((parts) => parts.join(' ')),
    words(2).map(camel),
    words(3).map((parts) => `how do I ${parts.join(' ')} in b?`),
  );
  const property = fc.asyncProperty(text, fc.integer({ min: 1, max: 12 }), async (text, size) => {
    const query = parseQuery(text, scope.projects, snapshot.tokenizerOf(scope.shards));
    const found = await readPostings(context, scope, query.terms);
    const best = async (poolSize) => {
      const retrieval = { query, priors: new FilePriors(query), size: poolSize, strict: false };
      const pool = await retrieve(context, found, retrieval);
      return [...pool.best().slice(0, size), ...pool.bestByProject.values(), pool.bestByName ?? {}].map(
        ({ file, passage, score }) => [file, passage, score],
      );
    };
    // A pool that never fills has no threshold, so nothing is pruned.
    expect(await best(size)).toEqual(await best(MAX_CANDIDATES));
  });
  await fc.assert(property, { seed: 5, numRuns: 150 }).finally(() => snapshot.close());
});
