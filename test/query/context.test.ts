import { afterAll, beforeAll, expect, test } from 'vitest';
import { searchPages } from '../support/replies.ts';
import { Sandbox } from '../support/sandbox.ts';

const PADDING = ' # and so on'.repeat(15);
const LINES = ['def one():', '  tick', '  tick', '  rest', 'def two(tick):', '  rest', '  rest', '  rest', '  tick'];
const TEXT = Array.from({ length: 3 }, () => LINES.map((line) => `${line}${PADDING}\n`).join('')).join('');

let box;
beforeAll(() => {
  box = new Sandbox().write({ 'p/a.py': TEXT, 'p/b.py': TEXT });
  box.config({ p: { root: 'p' } }, { maxReplyBytes: 1000 }).build();
});
afterAll(() => box.dispose());

test('a match is never shown as context, wherever a page starts or is cut', async () => {
  const server = await box.connect();
  for (const mode of ['exact', 'regex', 'usages']) {
    for (const limit of [1, 2, 50]) {
      const pages = await searchPages(server, 'tick', { mode, limit, context: 2 });
      const lines = pages.flatMap(({ hits }) =>
        hits.flatMap(({ path, lines }) => lines.map((line) => ({ path, ...line }))),
      );
      const matches = lines.filter(({ context }) => !context).map(({ path, number }) => `${path}:${number}`);
      expect(lines.filter(({ context, text }) => Boolean(context) === text.includes('tick'))).toEqual([]);
      expect([matches.length, new Set(matches).size]).toEqual([24, 24]);
      expect(pages[0].text).toContain('[total: 24 lines in 2 files');
    }
  }
});

test('context reaches as far as the next match', () => {
  const shown = (offset) =>
    box
      .search('tick', '--mode', 'exact', '--limit', '1', '--context', '2', '--offset', `${offset}`)
      .hits[0].lines.map(({ number }) => number);
  expect([0, 1, 2].map(shown)).toEqual([
    [1, 2],
    [3, 4],
    [4, 5, 6, 7],
  ]);
});
