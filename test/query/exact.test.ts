import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countsByFile, listedFiles, parseSearch, readWhole, searchPages } from '../support/replies.ts';
import { sandbox } from '../support/sandbox.ts';

const WORDS = [
  'alpha',
  'Alpha',
  'ALPHA',
  'beta',
  'task',
  'TAS\u212A',
  'ta\u017Fk',
  '請求',
  '請求書',
  'の',
  '𠮷',
  'é',
  'É',
  '->',
  '(',
  ');',
  '.',
  '42',
  '\t',
  'x',
];

/** Several blocks of text, in which each rare word stands in a few, so that the prefilter has something to leave out. */
function corpus() {
  const line = fc.array(
    fc.oneof(
      { weight: 60, arbitrary: fc.constantFrom('plain', 'filler', 'words') },
      { weight: 1, arbitrary: fc.constantFrom(...WORDS) },
    ),
    { maxLength: 9 },
  );
  const file = fc.tuple(
    fc.array(line, { maxLength: 300, size: 'max' }),
    fc.constantFrom('\n', '\r\n'),
    fc.constantFrom(' ', ''),
  );
  return Object.fromEntries(
    fc.sample(file, { seed: 7, numRuns: 40 }).map(([lines, end, space], at) => {
      return [
        `${at % 2 ? 'p' : 'q'}/d${at % 3}/f${at}.${at % 5 ? 'ts' : 'md'}`,
        lines.map((words) => words.join(space)).join(end),
      ];
    }),
  );
}

const quoted = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
const word = fc.constantFrom(...WORDS);
const exactQuery = fc.oneof(
  word,
  fc.tuple(word, fc.nat(2)).map(([text, from]) => [...`${text} plain`].slice(from, from + 7).join('')),
  fc.constant('zebra'),
);
const atom = fc.oneof(
  { weight: 5, arbitrary: word.map(quoted) },
  fc.constantFrom('\\d+', '[A-Z]{5}', '[^\\x00-\\x7f]', '.*', ' ?'),
);
const piece = fc.oneof(
  atom,
  fc.tuple(atom, atom).map(([a, b]) => `(?:${a}|${b})`),
  fc.tuple(atom, fc.constantFrom('?', '*', '+', '{2}')).map(([a, times]) => `(${a})${times}`),
);
const regexQuery = fc
  .tuple(
    fc.constantFrom('', '', '(?i)'),
    fc.constantFrom('', '', '^'),
    fc.array(piece, { minLength: 1, maxLength: 2 }),
    word.map(quoted),
    fc.constantFrom('', '', '$'),
  )
  .map(
    ([flags, start, pieces, last, end]) => `${flags}${start}${pieces.join('')}${pieces.length > 1 ? '' : last}${end}`,
  );

test('all pages of an exact or regex search, joined, equal a plain scan, as do its total and its files', async () => {
  const box = sandbox(corpus()).build('p', 'q');
  const server = await box.connect();
  const served = [];
  for (const path of box.served()) {
    const lines = (await readWhole(server, path)).text.split('\n').slice(0, -1);
    if (!/^\[It is empty/m.test(await server.read(path)))
      served.push(...lines.map((text, at) => ({ path, number: at + 1, text })));
  }
  const query = fc.oneof(
    exactQuery.map((text) => ['exact', text]),
    regexQuery.map((text) => ['regex', text]),
  );
  const filter = fc.constantFrom(
    [{}, /./],
    [{ path: 'p/d1' }, /^p\/d1\//],
    [{ kind: 'docs' }, /\.md$/],
    [{ path: '*1.ts' }, /1\.ts$/],
  );
  let matches = 0;
  const property = fc.asyncProperty(
    query,
    filter,
    fc.constantFrom(13, 50),
    async ([mode, text], [args, paths], limit) => {
      const pattern = mode === 'regex' && new RegExp(text.replace('(?i)', ''), text.startsWith('(?i)') ? 'iu' : 'u');
      const expected = served.filter(
        (line) => paths.test(line.path) && (pattern ? pattern.test(line.text) : line.text.includes(text)),
      );
      fc.pre(expected.length < 400);
      const pages = await searchPages(server, text, { mode, limit, ...args });
      expect(
        pages.flatMap(({ hits }) => hits.flatMap(({ path, lines }) => lines.map((line) => ({ path, ...line })))),
      ).toEqual(expected);
      const counts = countsByFile(expected);
      const total = new RegExp(`^\\[total: ${expected.length} lines in ${counts.length} files?; `, 'm');
      expect(pages.map(({ text }) => total.test(text))).toEqual(pages.map((_, at) => at === 0 && pages.length > 1));
      expect(await listedFiles(server, text, { mode, limit, ...args })).toEqual(counts);
      matches += expected.length;
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 120 });
  expect(matches).toBeGreaterThan(1000);
});

test('without case, k and s match the Kelvin sign and the long s in a block that has no ASCII spelling', async () => {
  const lines = { kelvin: '\u212Aelvin', mist: 'mi\u017Ft' };
  const server = await sandbox({ 'p/a.txt': Object.values(lines).join('\n') })
    .build('p')
    .connect();
  for (const [word, text] of Object.entries(lines)) {
    const { hits } = parseSearch(await server.search(`(?i)${word}`, { mode: 'regex' }));
    expect(hits, word).toMatchObject([{ lines: [{ text }] }]);
  }
});

test('a hit is a file, from its first matching line shown to its last, 25 lines a page', async () => {
  const server = await sandbox({ 'p/a.txt': 'x\n\n  x y\n', 'p/b.txt': 'x\n'.repeat(35) })
    .build('p')
    .connect();
  const reply = await server.search('x', { mode: 'exact' });
  expect(reply).toMatch(/^p\/a.txt:1-3\n1: x\n3: {3}x y\np\/b.txt:1-23\n.*\[more: offset=25\]$/s);
  const inOneFile = { mode: 'exact', path: 'p/b.txt' };
  expect(await server.search('x', inOneFile), 'a small remainder is taken in').toMatch(/\n35: x$/);
  expect(await server.search('x', { ...inOneFile, limit: 25 })).toMatch(/\[more: offset=25\]$/);
  expect(parseSearch(await server.search('^$', { mode: 'regex' })).hits).toMatchObject([
    { path: 'p/a.txt', first: 2, last: 2 },
  ]);
  expect(await server.search('x', { mode: 'exact', offset: 99 })).toContain('lower offset');
});

test.each([
  ['a(?=b)', 'look-ahead'],
  ['(?<!a)b', 'look-behind'],
  ['(a)\\1', 'back-references'],
  ['(?>a)', 'atomic groups'],
  ['a++', 'possessive'],
  ['\\u3042', '\\x{3042}'],
  ['call(', 'missing closing )'],
  ['[z-a]', '`z-a`'],
  ['a\nb', 'within one line'],
])('the regex %s gets an error that names the construct', async (query, words) => {
  const server = await sandbox({ 'p/a.txt': 'a' }).build('p').connect();
  expect(await server.refusal('search_files', { query, mode: 'regex' })).toContain(words);
});
