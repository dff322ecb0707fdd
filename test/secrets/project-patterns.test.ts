import { expect, test } from 'vitest';
import { createMasker } from '../../src/gate/secrets/mask.ts';
import { patternProblem } from '../../src/gate/secrets/project-patterns.ts';

test.each([
  ['ACME-\\d+', '😀 ACME-12 と ACME-3', '😀 [MASKED] と [MASKED]'],
  ['社員番号：(\\d+)(-\\w)', '社員番号：123-A', '社員番号：[MASKED]-A'],
  ['^code (.+)$', 'a\ncode 1 2\nno code 3', 'a\ncode [MASKED]\nno code 3'],
  ['pin(?: (\\d+))?', 'pin, pin 12', 'pin, pin [MASKED]'],
  ['(?s)<vault>(.+?)</vault>', '<vault>a\n  b\n</vault>', '<vault>[MASKED]\n  [MASKED]\n</vault>'],
  ['[A-Z]{3,}', 'see ABC', 'see [MASKED]'],
  ['(a+)+$', `${'a'.repeat(5000)}!`, `${'a'.repeat(5000)}!`],
])('the pattern %s masks its first group or its match, once', async (pattern, text, expected) => {
  const mask = createMasker([pattern]);
  expect((await mask('a.txt', text)).text).toBe(expected);
  expect(await mask('a.txt', expected)).toEqual({ text: expected, masked: [] });
});

test('a pattern is reported by its position, since it may spell out the secret', async () => {
  const { masked } = await createMasker(['nothing', 'opensesame'])('a.txt', 'a\nopensesame');
  expect(masked).toEqual([{ line: 2, rule: 'mask[1]' }]);
});

test('says why a pattern cannot be used', () => {
  expect(patternProblem('ACME-(\\d+)')).toBeUndefined();
  expect(patternProblem('(a')).toMatch(/missing closing \)/);
  expect(patternProblem('a(?=b)')).toMatch(/RE2 syntax/);
  expect(patternProblem('a*')).toMatch(/empty text/);
});
