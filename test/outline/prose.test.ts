import { expect, test } from 'vitest';
import { summary } from './summary.ts';

test('Markdown names without markup', () => {
  const sample = `
# [Shop](https://example.com) ![build](b.svg)
## \`__init__\` and __call__ of **my_class** {#init}
\`\`\`sh
# a comment
\`\`\`
## Promise<T> &amp; more <Badge text="new" />

Setext
------
> # Quoted
`;
  expect(summary('a.md', sample)).toBe(
    'Shop 1-10 | __init__ and __call__ of my_class 2-5 | Promise<T> & more 6-6 | Setext 8-10',
  );
});

test('Markdown as Japanese writers type it', () => {
  const sample = `
#概要
本文
##　手順
#include <a.h>
#123 を修正
#!/bin/sh
`;
  expect(summary('a.md', sample)).toBe('概要 1-6 | 手順 3-6');
});

test('a front matter title in place of an H1', () => {
  const sample = `
---
title: "Getting started"
# a comment
---
## Install
`;
  expect(summary('a.mdx', sample)).toBe('Getting started 1-5@2 | Install 5-5');
});

test('an H1, in HTML, in place of a front matter title', () => {
  const sample = `
---
title: Unused
---
<h1 align="center">Shop</h1>

text
`;
  expect(summary('a.md', sample)).toBe('Shop 4-6');
});

test('reStructuredText', () => {
  const sample = `
=====
Guide
=====

.. _setup:

設定の方法について
----

.. py:class:: Client(url)

   .. method:: send(a)

      Sends.

Example::

   .. function:: fake()

The \`\`run\`\` command
-------------------
.. option:: --fast, -f
`;
  expect(summary('a.rst.txt', sample)).toBe(
    'Guide 1-22@2 | 設定の方法について 5-18@7 | Client 10-14 | send 12-14 | The run command 20-22 | --fast 22-22',
  );
});

test('AsciiDoc', () => {
  const sample = `
= Guide

[[install]]
== Install \`shop\`
----
== not a title
----
=== On Windows
== Use
`;
  expect(summary('a.adoc', sample)).toBe('Guide 1-9 | Install shop 3-8@4 | On Windows 8-8 | Use 9-9');
});

test('HTML with a title in place of an h1', () => {
  const sample = `
<html>
<title>Q&amp;A</title>
<script>"<h1>no</h1>"</script>
<!-- <h2>no</h2> -->
<H2 id="a">First
  <code>step</code><a href="#a">¶</a></H2>
<h3>Detail</h3>
<h2>Second</h2>
`;
  expect(summary('a.html', sample)).toBe('Q&A 1-8@2 | First step 5-7 | Detail 7-7 | Second 8-8');
});

test('a Japanese regulation', () => {
  const sample = `
第１章　総則
（目的）
第1条　この規程は、勤務について定める。
第2条（適用範囲）
第3章に定めるとおりとする。
第2章 勤務
■ 始業
本文
【注意】
Q1. 遅刻したら？
A1. 連絡します。
`;
  expect(summary('規程.txt', sample)).toBe(
    '第１章　総則 1-5 | 第1条（目的） 2-3@3 | 第2条（適用範囲） 4-5 | 第2章 勤務 6-11 | 始業 7-11 | 注意 9-11 | Q1. 遅刻したら？ 10-11',
  );
});

test('numbered and underlined titles, but not list items', () => {
  const sample = `
Shop
====

1. 概要

１．２　手順
1. Open the file
2. Save it

1.5倍に増えます
3.1 This is a sentence.

2. 運用
本文
`;
  expect(summary('README', sample)).toBe('Shop 1-14 | 1. 概要 4-11 | １．２　手順 6-11 | 2. 運用 13-14');
});

test('a man page', () => {
  const sample = `
.TH SHOP 1
.SH "SEE ALSO"
.SS \\fBsub\\-part\\fR
`;
  expect(summary('shop.1', sample)).toBe('SEE ALSO 2-3 | sub-part 3-3');
});

test('POD', () => {
  const sample = `
=head1 NAME

=head2 C<new>
`;
  expect(summary('Shop.pod', sample)).toBe('NAME 1-3 | new 3-3');
});

test('an unknown format', () => {
  const sample = `
# Title
`;
  expect(summary('a.bin', sample)).toBe('');
});
