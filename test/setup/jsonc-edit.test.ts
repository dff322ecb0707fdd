import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { setValue } from '../../src/config/jsonc-edit.ts';

test.each([
  ['{"a": ["x" /* why */]}', ['x', 'y'], '{"a": ["x", "y" /* why */]}'],
  ['{"a": [\n  "x", // 1\n  "z", // 2\n]}', ['x', 'y', 'z'], '{"a": [\n  "x", // 1\n  "y",\n  "z", // 2\n]}'],
  ['{"a": [\n  "x", // 1\n  "y" // 2\n]}', ['y'], '{"a": [\n   // 1\n  "y" // 2\n]}'],
  ['{"a": 1, "a": 2}', 3, '{"a": 1, "a": 3}'],
  ['{"a": 1, "b": 2, "a": 3}', undefined, '{ "b": 2 }'],
  ['{\n  "a": [\n    1 // why\n  ]\n}', undefined, '{\n  // why\n}'],
  ['// Only this', [1], '// Only this\n{\n  "a": [\n    1\n  ]\n}\n'],
])('in %j, a becomes %j', (before, value, after) => {
  expect(setValue(before, ['a'], value)).toBe(after);
});

const key = fc.constantFrom('a', 'b', 'c');
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(1, 'x', '//, ]', null),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(key, tie('value'), { noNullPrototype: true }),
  ),
}));
const gaps = fc.array(fc.constantFrom('', '', ' ', '\n  ', '\r\n', '/* §, */', ' // §, }\n', '/* §\n */'), {
  minLength: 1,
});

/** With a gap after every token, each comment numbered, and perhaps an ignored twin before a key and trailing commas. */
function untidy(json, spaces, isOdd) {
  const tokens = (node) => {
    if (!(node instanceof Object)) return [JSON.stringify(node)];
    const members = Array.isArray(node)
      ? node.map(tokens)
      : Object.entries(node).flatMap(([name, inner]) => [
          ...(isOdd ? [[`"${name}"`, ':', '{', '}']] : []),
          [`"${name}"`, ':', ...tokens(inner)],
        ]);
    const inside = members.flatMap((member, at) => (isOdd || at < members.length - 1 ? [...member, ','] : member));
    return Array.isArray(node) ? ['[', ...inside, ']'] : ['{', ...inside, '}'];
  };
  return tokens(json)
    .map((token, at) => token + spaces[at % spaces.length].replace('§', `#${at}`))
    .join('');
}

test('any edit gives the value that was asked for, and keeps every comment', () => {
  const members = fc.dictionary(key, value, { noNullPrototype: true });
  const property = fc.property(
    members,
    gaps,
    fc.boolean(),
    key,
    fc.option(value, { nil: undefined }),
    (old, spaces, isOdd, name, next) => {
      const before = untidy({ top: old }, spaces, isOdd);
      const after = setValue(before, ['top', name], next);
      const errors = [];
      expect(parse(after, errors, { allowTrailingComma: isOdd })).toEqual({ top: { ...old, [name]: next } });
      expect(errors).toEqual([]);
      expect(after.match(/#\d+/g)).toEqual(before.match(/#\d+/g));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
