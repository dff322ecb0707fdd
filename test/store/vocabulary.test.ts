import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Field, inField } from '../../src/analysis/term-key.ts';
import { CURRENT_TOKENIZER, countsInLength, tokenizerNamed } from '../../src/analysis/tokenizer.ts';
import { Vocabulary } from '../../src/analysis/vocabulary.ts';

const tokenizer = tokenizerNamed(CURRENT_TOKENIZER);

function expectAsTokenizer(vocabulary, text, field, asBytes = false) {
  const length = vocabulary.numberText(asBytes ? Buffer.from(text) : text, field);
  const found = Array.from(vocabulary.numbers.subarray(0, vocabulary.count), (term) => vocabulary.terms.keys[term]);
  const { keys, kinds, count } = tokenizer.scan(text);
  expect(found.sort().join()).toBe(
    Array.from(keys.subarray(0, count), (key) => inField(key, field))
      .sort()
      .join(),
  );
  expect(length).toBe(kinds.subarray(0, count).filter(countsInLength).length);
}

test('remembered words give the terms and the length that the tokenizer gives', () => {
  const vocabulary = new Vocabulary(tokenizer);
  const word = fc.constantFrom(
    ...'parse|Parsed|HTTP|URLs|_|2| |\n|\n|é|\u0301|請求|キー|・|😀'.split('|'),
    'aB'.repeat(51),
  );
  const piece = fc.oneof(word, fc.string({ unit: 'binary-ascii', maxLength: 3 }));
  const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(''));
  const property = fc.property(text, fc.constantFrom(...Object.values(Field)), fc.boolean(), (text, field, asBytes) =>
    expectAsTokenizer(vocabulary, text, field, asBytes),
  );
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test('words are still known once there are more than it has room for', () => {
  const vocabulary = new Vocabulary(tokenizer);
  const words = (from, count) => Array.from({ length: count }, (_, at) => `w${from + at}`).join(' ');
  expectAsTokenizer(vocabulary, words(0, 1000), Field.body);
  for (let from = 0; from < 140_000; from += 10_000) vocabulary.numberText(words(from, 10_000), Field.body);
  expectAsTokenizer(vocabulary, `${words(0, 1000)} ${words(139_500, 1000)}`, Field.body);
});
