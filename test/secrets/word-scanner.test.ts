import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wordScanner } from '../../src/gate/secrets/word-scanner.ts';

const lists = [
  ['pw', 'key'],
  ['secret', 'section'],
];
const scan = wordScanner(lists);

test('finds what a regular expression finds, across the edges of its chunks too', () => {
  const pieces = fc.array(fc.constantFrom('pw', 'PW', 'Key', 'secret', 'SECTION', 'sec', 'p', ' ', '\n', 'パ', 'ばぷ'));
  fc.assert(
    fc.property(fc.constantFrom(0, 32_760, 32_765, 32_767), pieces, (padding, parts) => {
      const text = ' '.repeat(padding) + parts.join('');
      const expected = lists.map((words) =>
        Array.from(text.matchAll(new RegExp(words.join('|'), 'gi')), (m) => m.index),
      );
      expect(scan(text)).toEqual(expected);
    }),
    { seed: 5, numRuns: 500 },
  );
});
