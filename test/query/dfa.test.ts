import fc from 'fast-check';
import { RE2JS } from 're2js';
import { expect, test } from 'vitest';
import { RegexMatcher } from '../../src/search/grep/regex-matcher.ts';

const ASCII = [...'aAbk_1 (\t'];
const OTHERS = [...'éÉ\u212Aあア請𠮷'];
const ATOMS = [
  ...'abk_1 é請𠮷.^$',
  ...String.raw`\b \B \w \W \d \s \( \pL \p{Han} [ぁ-ん] [^a] [^\x00-\x7f] \A \z \n`.split(' '),
];

const { regex } = fc.letrec((tie) => ({
  regex: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(...ATOMS),
    fc.array(tie('regex'), { minLength: 2, maxLength: 4 }).map((parts) => parts.join('')),
    fc.tuple(tie('regex'), tie('regex')).map(([a, b]) => `(${a}|${b})`),
    fc
      .tuple(tie('regex'), fc.constantFrom('*', '+', '?', '{2}', '{1,3}', '+?'))
      .map(([a, times]) => `(?:${a})${times}`),
  ),
}));
const linesOf = (characters) =>
  fc.array(fc.string({ unit: fc.constantFrom(...characters), maxLength: 8 }), {
    minLength: 1,
    maxLength: 40,
    size: 'max',
  });

function expectAsRe2(source, blocks) {
  const [matcher, reference] = [new RegexMatcher(source), RE2JS.compile(source)];
  let count = 0;
  for (const lines of blocks) {
    const expected = lines.flatMap((text, line) => (reference.matcher(text).find() ? [{ line }] : []));
    expect(matcher.matchesIn(Buffer.from(`${lines.join('\n')}\n`)), source).toEqual(expected);
    count += expected.length;
  }
  return count;
}

test('the DFA finds the lines that re2js finds, in ASCII and in other text', () => {
  let matches = 0;
  const flags = fc.constantFrom('', '', '(?i)', '(?m)', '(?s)');
  const property = fc.property(
    flags,
    regex,
    linesOf(ASCII),
    linesOf([...ASCII, ...OTHERS]),
    (flag, source, ...blocks) => {
      matches += expectAsRe2(flag + source, blocks);
    },
  );
  fc.assert(property, { seed: 8, numRuns: 1500 });
  expect(matches).toBeGreaterThan(5000);
});

test('a pattern with too many states is left to re2js, with the same result', () => {
  const line = fc.string({ unit: fc.constantFrom('a', 'b'), minLength: 60, maxLength: 60 });
  const blocks = fc.sample(fc.array(line, { minLength: 100, maxLength: 100 }), { seed: 9, numRuns: 4, unbiased: true });
  expect(expectAsRe2('a[ab]{20}bbb$', blocks)).toBeGreaterThan(5);
});
