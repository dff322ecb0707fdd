import { expect, test } from 'vitest';
import { parseRead, parseSearch, readWhole, searchPages } from '../support/replies.ts';
import { sandbox } from '../support/sandbox.ts';

const JAPANESE = Array.from(
  { length: 700 },
  (_, at) => `${at + 1}番目の行には𠮷野家の請求書についての長い説明があります。`,
);
const LONG_LINE = `${'filler words '.repeat(12_500)}the needle stands here ${'ｆｉｌｌ 詰め物𠮷 '.repeat(6000)}後ろの目印 終わり`;

function expectWithinLimit(replies, limit = 10_000) {
  for (const reply of replies) {
    expect(Buffer.byteLength(reply)).toBeLessThanOrEqual(limit);
    expect(reply.isWellFormed() && !reply.includes('\uFFFD')).toBe(true);
  }
}

test('a match in a 320 KB line gets a short window around it', async () => {
  const server = await sandbox({ 'p/a.txt': `first\n${LONG_LINE}\n` })
    .build('p')
    .connect();
  for (const mode of ['ranked', 'exact', 'regex']) {
    for (const query of ['needle', '目印']) {
      const [{ lines }] = parseSearch(await server.search(query, { mode })).hits;
      expect(lines, mode).toEqual([{ number: 2, text: expect.stringMatching(new RegExp(`^….*${query}`)) }]);
      expect(Buffer.byteLength(lines[0].text)).toBeLessThanOrEqual(240);
    }
  }
});

test('the pages of a search keep to the limit and join to the whole', async () => {
  const server = await sandbox({ 'p/a.txt': JAPANESE.join('\n') })
    .build('p')
    .connect();

  const ranked = await searchPages(server, 'の');
  const covered = ranked.flatMap(({ hits }) =>
    hits.flatMap(({ first, last }) => Array.from({ length: last - first + 1 }, (_, at) => first + at)),
  );
  expect(covered.sort((a, b) => a - b)).toEqual(JAPANESE.map((_, at) => at + 1));

  const exact = await searchPages(server, 'の', { mode: 'exact', limit: 500 });
  expect(exact[0].hits[0].lines).toHaveLength(50);
  expect(exact.flatMap(({ hits }) => hits[0].lines.map(({ text }) => text))).toEqual(JAPANESE);
  expectWithinLimit([...ranked, ...exact].map(({ text }) => text));
});

test.each([10_000, 1000])(
  'the pages of a read keep to a limit of %i and join to the whole, long lines too',
  async (maxReplyBytes) => {
    const text = `${[...JAPANESE, LONG_LINE.slice(150_000), '', 'end'].join('\n')}\n`;
    const server = await sandbox({ 'p/a.txt': text })
      .config({ p: { root: 'p' } }, { maxReplyBytes })
      .build()
      .connect();
    const whole = await readWhole(server, 'p/a.txt');
    expect(whole.text).toBe(text);
    expectWithinLimit(whole.replies, maxReplyBytes);
    expect((await readWhole(server, 'p/a.txt', { start_line: 5, end_line: 400 })).text).toBe(
      `${JAPANESE.slice(4, 400).join('\n')}\n`,
    );
  },
);

test('excerpts shrink before a hit is dropped', async () => {
  const files = Array.from({ length: 60 }, (_, at) => [
    `p/${at}.md`,
    `needle ${'and a long sentence about it '.repeat(10)}${at}\n`.repeat(3),
  ]);
  const box = sandbox(Object.fromEntries(files));
  const server = await box
    .config({ p: { root: 'p' } }, { maxReplyBytes: 5000 })
    .build()
    .connect();
  const roomy = await server.search('needle', { limit: 50 });
  expect(parseSearch(roomy).hits.filter(({ lines }) => lines.length > 0)).toHaveLength(50);
  expectWithinLimit([roomy], 5000);

  box.config({ p: { root: 'p' } }, { maxReplyBytes: 1000 }).build();
  const pages = await searchPages(server, 'needle', { limit: 50 });
  expect(pages.flatMap(({ hits }) => hits.map(({ path }) => path)).sort()).toEqual(files.map(([path]) => path).sort());
  expectWithinLimit(
    pages.map(({ text }) => text),
    1000,
  );
});

test('a long listing is paged by start_line', async () => {
  const paths = Array.from({ length: 900 }, (_, at) => `p/docs/page-${at}.md`).sort();
  const server = await sandbox(Object.fromEntries(paths.map((path) => [path, 'x'])))
    .build('p')
    .connect();
  const { text, replies } = await readWhole(server, 'p/docs');
  expect(text).toBe(`${paths.join('\n')}\n`);
  expect(parseRead(replies[0])).toMatchObject({
    path: 'p/docs/',
    total: 900,
    more: { start_line: expect.any(Number) },
  });
  expectWithinLimit(replies);
});

test('ranges are clamped, or refused with the cause', async () => {
  const server = await sandbox({ 'p/a.txt': 'one\n𠮷two\n', 'p/empty.txt': '' }).build('p').connect();
  expect(await server.read('p/a.txt', { start_line: 2, end_line: 99 })).toBe('p/a.txt:2-2 of 2\n𠮷two');
  expect(await server.read('p/a.txt', { start_line: 2, start_column: 2 })).toBe('p/a.txt:2-2 of 2\ntwo');
  expect(await server.read('p/a.txt', { end_line: 1 })).toBe('p/a.txt:1-1 of 2\none');
  expect(await server.read('p/empty.txt')).toBe('p/empty.txt:1-0 of 0\n[It is empty.]');
  expect(await server.refusal('read_file', { path: 'p/a.txt', start_line: 3 })).toContain('there are 2 lines');
  expect(await server.refusal('read_file', { path: 'p/a.txt', start_line: 2, end_line: 1 })).toContain(
    'before start_line',
  );
  expect(await server.refusal('read_file', { path: 'p/a.txt', start_column: 9 })).toContain('has 3 characters');
});
