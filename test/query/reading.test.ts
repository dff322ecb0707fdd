import { expect, test } from 'vitest';
import { parseRead, parseSearch, readWhole } from '../support/replies.ts';
import { sandbox } from '../support/sandbox.ts';

const GUIDE = '# Guide\n\n## 1.2 Install\n\nOne.\n\n### Options\n\nTwo.\n\n## Usage\n\n### Options\n\nThree.\n';

test('section returns a heading with all under it, however it is written', async () => {
  const server = await sandbox({ 'p/a.md': GUIDE }).build('p').connect();
  for (const section of ['1.2 Install', 'install', '## 1.2 Install', 'Guide > 1.2 Install', '1.2', 'ＩＮＳＴＡＬＬ']) {
    expect(await server.read('p/a.md', { section }), section).toBe(
      'p/a.md:3-9 of 15  Guide > 1.2 Install\n## 1.2 Install\n\nOne.\n\n### Options\n\nTwo.',
    );
  }
  expect(parseRead(await server.read('p/a.md', { section: 'Options' }))).toMatchObject({
    first: 7,
    remarks: ['[Also by that name: Usage > Options 13-15]'],
  });
  expect(parseRead(await server.read('p/a.md', { section: 'Usage > Options' }))).toMatchObject({
    first: 13,
    remarks: [],
  });
});

test('section returns a symbol with its comment, an OpenAPI path, or a sheet', async () => {
  const server = await sandbox().buildFixtures().connect();
  const linesOf = async (path, section) => parseRead(await server.read(path, { section })).lines;
  expect((await linesOf('billing/src/invoice.ts', 'issueInvoice()')).at(0)).toBe(
    '/** 注文から請求書を作る。支払期限は翌月末日。 */',
  );
  expect(await linesOf('shop/src/cart.py', 'Cart.apply_coupon')).toHaveLength(3);
  expect((await linesOf('shop/docs/openapi.yaml', '/orders/{id}/refunds')).at(-1)).toContain('waiting for approval');
  expect((await linesOf('billing/docs/請求システム仕様書.xlsx', 'エラーコード')).join('\n')).toContain('BL-1002');
});

test("every hit's title can be read as a section", async () => {
  const server = await sandbox().buildFixtures().connect();
  const { hits } = parseSearch(await server.search('請求 refund stock invoice', { limit: 50 }));
  const titled = hits.filter(({ title }) => title !== '');
  expect(titled.length).toBeGreaterThan(15);
  for (const { path, title, first, last } of titled) {
    const read = parseRead(await server.read(path, { section: title }));
    expect(read.first <= last && read.last >= first, title).toBe(true);
  }
});

test('a near miss of a section lists the candidates', async () => {
  const server = await sandbox({ 'p/a.md': GUIDE, 'p/b.csv': 'a,b' }).build('p').connect();
  const refusal = (path, section) => server.refusal('read_file', { path, section });
  expect(await refusal('p/a.md', 'Instal')).toBe('[No such section. Did you mean: 1.2 Install 3-9]');
  expect(await refusal('p/a.md', 'zebra')).toContain('The file has: Guide 1-15; 1.2 Install 3-9');
  expect(await refusal('p/b.csv', 'a')).toContain('start_line');
  expect(await refusal('p', ':outline')).toContain("needs a file's path");
});

test('a file too long for one reply gets an outline, and a long section pages to its own end', async () => {
  const chapter = (name) => `## ${name}\n${'A sentence of some length, to fill the page.\n'.repeat(400)}`;
  const server = await sandbox({ 'p/a.md': `# Book\n${['First', 'Second', 'Third'].map(chapter).join('')}` })
    .build('p')
    .connect();
  expect(parseRead(await server.read('p/a.md')).remarks).toEqual([
    '[outline, for section: First 2-402; Second 403-803; Third 804-1204]',
    expect.stringMatching(/^\[more: start_line=\d+\]$/),
  ]);
  expect((await readWhole(server, 'p/a.md', { section: 'Second' })).text).toBe(chapter('Second'));
});

test(':help is a manual whose examples work', async () => {
  const server = await sandbox().buildFixtures().connect();
  const examples = [...(await server.read(':help')).matchAll(/^ {2}(\{.*\})/gm)].map(([, json]) => JSON.parse(json));
  expect(examples.length).toBeGreaterThan(5);
  for (const args of examples) {
    const { text, isError } = await server.call(args.query ? 'search_files' : 'read_file', args);
    expect([isError, text], JSON.stringify(args)).toEqual([
      false,
      expect.stringMatching(/^(\[query: \w+\]\n)?(billing|shop)/),
    ]);
  }
});
