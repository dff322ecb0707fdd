import { expect, test } from 'vitest';
import { readers, violation } from '../outline/violation.ts';

test.each(readers)('the $file reader survives deep nesting and long lines', ({ read }) => {
  const staircase = Array.from({ length: 500 }, (_, depth) => `${' '.repeat(depth)}class A${depth} {\n`).join('');
  for (const source of [
    '',
    staircase,
    '<a id="b">\n'.repeat(20_000),
    '{"a":\n'.repeat(20_000),
    `${'> - ['.repeat(20_000)}\n`,
  ]) {
    expect(violation(read(source), source)).toBeUndefined();
  }
});
