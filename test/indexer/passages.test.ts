import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cutPassages } from '../../src/indexer/passages.ts';
import { buildOutline } from '../../src/outline/file-outline.ts';

const rangesOf = (path, text) => cutPassages(text, buildOutline(path, text)).map(({ first, last }) => [first, last]);

test('each heading starts a passage, unless it has only another heading under it', () => {
  expect(rangesOf('a.md', '# A\n\n## B\n\ntext\n\n## C\nmore\n')).toEqual([
    [1, 6],
    [7, 8],
  ]);
});

test('a long definition has its own passage, from its comment on, and short ones share one', () => {
  const long = `// Does much.\nfunc Long() {\n${'\tstep()\n'.repeat(30)}}\n`;
  expect(rangesOf('a.go', `package a\nfunc A() {}\nfunc B() {}\n${long}func C() {}\n`)).toEqual([
    [1, 3],
    [4, 36],
    [37, 37],
  ]);
});

test('passages cover any file with no gap, in at most 80 lines each', () => {
  const line = fc.constantFrom(
    '',
    '# H',
    '## H',
    'text',
    'x'.repeat(3000),
    'class A {',
    '  run() {',
    '  }',
    '}',
    'function f() {',
    'key:',
    '  key: 1',
  );
  const runs = fc.array(fc.tuple(line, fc.constantFrom(1, 1, 1, 7, 130)), { maxLength: 25 });
  const property = fc.property(fc.constantFrom('a.md', 'a.ts', 'a.yaml', 'a.txt'), runs, (path, lines) => {
    const text = lines.map(([content, times]) => `${content}\n`.repeat(times)).join('');
    const passages = cutPassages(text, buildOutline(path, text));
    expect(passages.map(({ start, end }) => text.slice(start, end)).join('')).toBe(text);
    for (const { first, last, start, end } of passages) {
      expect(text.slice(start, end).split('\n').length - 1).toBe(last - first + 1);
      expect(last - first >= 0 && last - first < 80).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
