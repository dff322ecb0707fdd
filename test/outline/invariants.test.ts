import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readers, violation } from './violation.ts';

const FRAGMENTS = [
  ...[
    '{',
    '}',
    '(',
    ')',
    '[',
    ']',
    '<',
    '>',
    ';',
    ':',
    ',',
    '=',
    '\\',
    '"',
    "'",
    '`',
    '"""',
    '/*',
    '*/',
    '//',
    '/',
    '#',
  ],
  ...[
    'a',
    'B',
    '見出し',
    '😀',
    '\r',
    '\0',
    '\u2028',
    '\u3000',
    ' ',
    '\t',
    '@a',
    '@a(',
    '#[',
    'template <',
    '$$',
    '<<E',
    'E',
  ],
  ...[
    'class A',
    'class A {',
    'def f',
    'end',
    'fn f() {',
    'func f() {',
    'function f() {',
    'int f()',
    'impl A {',
    'const (',
  ],
  ...['typedef struct a {', '} b;', '#define A', 'Sub A', 'End Sub', 'create table a', 'message A {', 'defmodule A do'],
  ...['# a', '## b', '#見出し', '---', '===', 'title: a', '```', '> ', '- ', '<h1>a', '<h2>b</h2>', '<title>a</title>'],
  ...[
    '.. _a:',
    '.. class:: A',
    '== a',
    '.SH a',
    '=head1 a',
    '第1条 a',
    '（a）',
    '1.2 概要',
    '■a',
    'Q1. a',
    'x'.repeat(500),
  ],
  ...[
    '<a id="b">',
    '<a>',
    '</a>',
    '<a name="b"/>',
    '<name>a</name>',
    '<!--',
    '-->',
    'const a = b({',
    'c() {',
    'var a = 1,',
  ],
  ...['create package a as', 'procedure b is', 'end;', '#if A', '#else', 'type A {', 'public int'],
  ...['a:', '"a": {', '"b": 1', '[a]', 'a = ['],
];
const line = fc
  .tuple(fc.constantFrom('', '', '', '  ', '    ', '\t'), fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 3 }))
  .map(([indent, parts]) => `${indent}${parts.join('')}\n`);
const text = fc.oneof(
  { weight: 9, arbitrary: fc.array(line, { maxLength: 60, size: 'max' }).map((lines) => lines.join('')) },
  { weight: 1, arbitrary: fc.string({ unit: 'binary' }).map((noise) => `${noise}\n`) },
);

test.each(readers)('the $file reader gives a well-formed outline of any text', ({ read }) => {
  fc.assert(
    fc.property(text, (source) => {
      expect(violation(read(source), source)).toBeUndefined();
    }),
    { seed: 1, numRuns: 100 },
  );
});
