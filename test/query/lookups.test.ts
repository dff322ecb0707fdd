import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { listedFiles, parseRead, parseSearch, pathsOf, readWhole, searchPages } from '../support/replies.ts';
import { Sandbox, sandbox } from '../support/sandbox.ts';

const PROTO = 'service Ledger {\n  rpc Settle(Batch) returns (Receipt) {}\n}\n';
const CODE = [
  'export class Cart {',
  '  /** Adds it all up. */',
  '  total(',
  '    prices: number[],',
  '    discount: number,',
  '  ): number {',
  '    const goods = sum(prices);',
  '    return goods - discount + SURCHARGE;',
  '  }',
  '}',
  '',
  'export function empty() {',
  '  return SURCHARGE;',
  '}',
].join('\n');

let box;
let server;
beforeAll(async () => {
  box = new Sandbox().write({
    'shop-api/src/cart.ts': CODE,
    'shop-api/src/cart.test.ts': 'needle in a test\n',
    'shop-api/docs/guide.md':
      '# Guide\n\nThe consumer has a retry policy for the needle.\n\n## Limits\n\nNone of the sort.\n',
    'shop-api/docs/outage.md':
      '# Outage\n\nThe gateway is down.\nWait ten minutes.\nThen call the bank.\nQuote code 77.\n',
    'shop-api/README.md': 'The needle of the API.\n',
    'shop-api/hr/cart.ts': 'needle Zanzibar\n',
    'shop-api/many.txt': 'x\n'.repeat(10_001),
    'shop-web/README.md': 'The needle of the site.\n',
    'shop-web/shop-notes.txt': 'needle notes\n',
    'jp/設計.md': '# 請求の設計\n\n請求書の発行は月末の処理です。ﾛｯｸ対象の一覧をインポートします。\n',
    'secret/cart.ts': `needle Kafka\n${PROTO}`,
    'secret/api.proto': PROTO,
    ...Object.fromEntries(
      [1, 2, 3, 4, 5, 6].map((at) => [`shop-web/v${at}/api.proto`, `${PROTO}${'\n'.repeat(at % 2)}`]),
    ),
    'shop-web/settle.md': 'We settle daily.\n',
    'shop-web/long.py': Array.from({ length: 900 }, (_, at) => `def step_${at}(value):\n    pass\n`).join(''),
  });
  box.build('shop-api', 'shop-web', 'jp', 'secret', '--exclude', 'hr');
  server = await box.connect('--project', 'shop-api', '--project', 'shop-web', '--project', 'jp');
});
afterAll(() => box.dispose());

const needles = async (args) => pathsOf(await server.search('needle', { mode: 'exact', ...args }));
const remarksOn = async (query, args) => parseSearch(await server.search(query, args)).remarks;

describe('narrowing', () => {
  test('exclude, and a path behind !, take files away', async () => {
    const rest = ['shop-api/docs/guide.md', 'shop-api/src/cart.test.ts', 'shop-web/shop-notes.txt'];
    for (const args of [{ exclude: 'README.md' }, { path: '!README.md' }, { exclude: '!README.md' }]) {
      expect(await needles(args)).toEqual(rest);
    }
    expect(await needles({ path: 'shop-api', exclude: '{*.test.ts,README.md}' })).toEqual([rest[0]]);
    expect(await server.search('needle', { path: 'jp', exclude: 'jp' })).toContain('drop path and exclude');
    expect(await remarksOn('needle', { exclude: 'src/' })).toEqual([
      '[The exclusion matches no file. To match at any depth, put "**/" before it.]',
    ]);
  });

  test('a misspelt project in braces is pointed out, and an empty scan says how many files it covered', async () => {
    const remarksOn = async (path) => parseSearch(await server.search('zebra', { mode: 'exact', path })).remarks.join();
    expect(await remarksOn('{shop-api,shop-wbe}')).toContain('Name 2 in the braces is no project');
    expect(await remarksOn('{shop-api,shop-web}')).not.toContain('braces');
    expect(await remarksOn('*.proto')).toContain('No match. Searched 6 files.');
  });

  test('braces list projects, and a glob that ends in / names them', async () => {
    const all = await needles({});
    expect([await needles({ path: '{shop-api,shop-web}' }), await needles({ path: 'shop-*/' })]).toEqual([all, all]);
    expect(await needles({ path: '{secret,shop-web}' })).toEqual(all.slice(3));
    expect(await needles({ path: 'shop-*' })).toEqual(['shop-web/shop-notes.txt']);
    expect(await remarksOn('needle', { path: 'shop-*' })).toEqual([expect.stringContaining('use path="shop-*/"')]);
    expect(await needles({ path: '*-api' })).toEqual(all.slice(0, 3));
    expect((await remarksOn('needle', { path: '*-api', exclude: 'nothing' })).join()).toContain('matches no file');
    expect((await remarksOn('retry', { path: 'shop-*' })).join()).toContain('so this is path="shop-*/"');
    expect(await server.refusal('search_files', { query: 'needle', path: 'sec*' })).not.toContain('secret');
  });

  test.each([
    [{ path: '*.{ts,md' }, '{ and } do not pair up'],
    [{ exclude: '[a-z.md' }, '[ and ] do not pair up'],
    [{ path: 'docs/*.md' }, 'put "**/" before it'],
    [{ context: 2 }, 'not for ranked search'],
    [{ mode: 'exact', context: 11 }, 'at most 10'],
    [{ mode: 'exact', context: 1, files_only: true }, 'Drop one of them'],
    [{ files_only: 'yes' }, 'true or false'],
  ])('%j is refused with the cause', async (args, words) => {
    expect(await server.refusal('search_files', { query: 'needle', ...args })).toContain(words);
  });
});

describe('matching lines', () => {
  test('a total counts files by project, or by top folder within one, and stops past 10,000 lines', async () => {
    const totalOf = async (query, path) => (await remarksOn(query, { mode: 'exact', limit: 1, path }))[0];
    expect(await totalOf('needle')).toBe('[total: 5 lines in 5 files; shop-api 3, shop-web 2]');
    expect(await totalOf('needle', 'shop-api')).toBe('[total: 3 lines in 3 files; . 1, docs 1, src 1]');
    expect(await totalOf('x', 'many.txt')).toMatch(/^\[total: over 10,000 lines in at least 1 file; /);
    expect(await listedFiles(server, 'x', { mode: 'exact', path: 'many.txt' })).toEqual(['shop-api/many.txt  10001']);
  });

  test('context stands behind a dash, once, and the title names the enclosing definitions', async () => {
    expect((await server.search('SURCHARGE', { mode: 'exact', context: 3 })).split('\n')).toEqual([
      'shop-api/src/cart.ts:5-14  total; empty',
      ...CODE.split('\n').flatMap((text, at) =>
        at < 4 ? [] : `${at + 1}${text.includes('SURCHARGE') ? ':' : '-'} ${text}`,
      ),
    ]);
  });

  test('a query in the wrong case or width is told the spelling that exists', async () => {
    expect(await remarksOn('surcharge', { mode: 'exact' })).toEqual([expect.stringMatching(/No match.*"SURCHARGE"/)]);
    expect(await remarksOn('ロック対象', { mode: 'exact' })).toEqual([expect.stringMatching(/No match.*"ﾛｯｸ対象"/)]);
    for (const unserved of ['kafka', 'zanzibar'])
      expect(await server.search(unserved, { mode: 'exact' })).not.toContain('spell');
  });

  test('each addition is a flag, and is in --json', () => {
    const listed = box.search(
      'needle',
      '--mode',
      'usages',
      '--files-only',
      '--exclude',
      '{secret,shop-api}',
      '--limit',
      '1',
    );
    expect(listed).toMatchObject({ files: [{ path: 'shop-web/README.md', count: 1 }], total: { lines: 2, files: 2 } });
    expect(listed.next).toMatchObject({ files_only: true, offset: 1 });
    expect(box.search('Wait', '--mode', 'exact', '--context', '1').hits[0].lines[0]).toMatchObject({
      number: 3,
      context: true,
    });
    const ranked = box.search('Pulsar Ledger');
    expect([ranked.absent, ranked.hits[0].also.places.length]).toEqual([['Pulsar'], 3]);
  });
});

describe('ranked search', () => {
  test.each([
    ['Kafka consumer retry policy', '[absent: Kafka]'],
    ['retry policy of flushQueue', '[absent: flushQueue]'],
    ['the "zanzibar" consumer policy', '[absent: zanzibar]'],
    ['explain quantum teleportation retry', '[absent: quantum, teleportation]'],
    ['送料と配達日について教えてください', '[absent: 送料, 配達日]'],
    ['請求書の「送料」を発行する', '[absent: 送料]'],
  ])('%s says what no file has', async (query, remark) => {
    expect(await remarksOn(query)).toContain(remark);
  });

  test.each([
    'Explain how consumers retried, please',
    'consumer retry policy backoff',
    'consumer retry policy needle gateway outage backoff retryCount TTL redelivery',
    'Shop consumer policy',
    '請求書はいつ発行されるのでしょうか',
    'ポートの一覧',
  ])('%s has no absent subject', async (query) => {
    expect(await server.search(query)).not.toContain('[absent');
  });

  test('the remark goes on to name the language of the files', async () => {
    expect((await remarksOn('invoice issuing', { path: 'jp' })).join()).toContain(
      'invoice, issuing; the files are in Japanese',
    );
    expect((await remarksOn('送料', { path: 'shop-api' })).join()).toContain('送料; the files are in English');
  });

  test('copies are folded into the hit, and take no place in the pages', async () => {
    const pages = await searchPages(server, 'Ledger Settle', { limit: 1 });
    expect(pages.map(({ hits }) => hits[0].path)).toEqual(['shop-web/v1/api.proto', 'shop-web/settle.md']);
    expect(pages[0].remarks).toEqual([
      '[also: shop-web/v2/api.proto:1-3, shop-web/v3/api.proto:1-3, shop-web/v4/api.proto:1-3 and 2 more]',
      '[more: offset=1]',
    ]);
    expect(await listedFiles(server, 'Ledger Settle', { limit: 2 })).toHaveLength(7);
  });

  test('a short best hit is shown whole, and a line of a definition comes with its signature', async () => {
    const numbersOf = async (query) =>
      parseSearch(await server.search(query)).hits[0].lines.map(({ number }) => number);
    expect(await numbersOf('gateway')).toEqual([1, 2, 3, 4, 5, 6]);
    expect(await numbersOf('goods')).toEqual(expect.arrayContaining([3, 7, 8]));
  });
});

describe('read_file', () => {
  test('a glob lists its files', async () => {
    const page = parseRead(await server.read('*.proto', { start_line: 5 }));
    expect(page).toMatchObject({ total: 6, lines: ['shop-web/v5/api.proto', 'shop-web/v6/api.proto'] });
    expect(await server.read(box.path('shop-api/docs/o*'))).toBe('shop-api/docs/o*:1-1 of 1\nshop-api/docs/outage.md');
    expect(await server.read('*.proto', { section: 'Ledger' })).toContain('shop-web/v1/api.proto:1-3  Ledger');
    expect(await server.refusal('read_file', { path: '*.proto', section: ':outline' })).toContain(
      'shop-web/v1/api.proto',
    );
    expect(await server.refusal('read_file', { path: '*.rs' })).toContain('No indexed file matches');
  });

  test('the end of a path gives the one served file that has it, or else their paths', async () => {
    expect(await server.read('cart.ts', { section: 'empty' })).toMatch(/^shop-api\/src\/cart.ts:12-14 of 14/);
    expect(await server.read('v2\\api.proto:2-2')).toMatch(/^shop-web\/v2\/api.proto:2-2 of 3/);
    expect(parseRead(await server.read('README.md:1-1')).lines).toEqual(['shop-api/README.md', 'shop-web/README.md']);
    for (const path of ['art.ts', 'hr/cart.ts'])
      expect(await server.refusal('read_file', { path })).toContain('No such path');
  });

  test(':outline lists sections with their lines, and code with its signatures', async () => {
    expect(parseRead(await server.read('cart.ts', { section: ':outline' })).lines).toEqual([
      '1-10  export class Cart',
      '2-9    total(prices: number[], discount: number): number',
      '12-14  export function empty()',
    ]);
    expect(parseRead(await server.read('guide.md', { section: ':outline' })).lines).toEqual([
      '1-7  Guide',
      '5-7    Limits',
    ]);
    const { text, replies } = await readWhole(
      { read: (path, more) => server.read(path, { ...more, section: ':outline' }) },
      'long.py',
    );
    expect([text.match(/^\d+-\d+ {2}def step_\d+\(value\)$/gm).length, replies.length > 1]).toEqual([900, true]);
    expect(await server.refusal('read_file', { path: 'many.txt', section: ':outline' })).toContain('no sections');
  });
});

test('a matching heading comes with its subsections, once, and a long best hit has an excerpt', async () => {
  const filler = 'A sentence that says nothing about the subject, and goes on for a good while.\n'.repeat(45);
  const server = await sandbox({
    'p/limits.md':
      '# Site\n\nHello.\n\n## Throttling\n\nTwo levels.\n\n### By address\n\nThrottling: 25.\n\n## Other\n\nNo.\n',
    'p/long.md': `# Long\n\n${filler}The quota is 10.\n${filler}`,
    'p/rates.md': `# Rates\n\n| Screen | Hourly |\n| --- | --- |\n${'| Another screen of the site, which has a rather long name | 5 |\n'.repeat(50)}| Checkout | 25 |\n`,
    'p/news.md': '# News\n\n## 5.0\n\n### Removed\n\nQR codes.\n\n## 4.0\n\n### Removed\n\nQR logos.\n',
    'p/backup.md': [1, 2, 3, 4]
      .map((step) => `## Step ${step}\n\nThe backup runs.\n${filler.slice(0, 78 * 8)}End ${step}.\n`)
      .join(''),
    'p/tax.py': 'class Tax:\n    def levy(self):\n        if self.due:\n            return 1\n',
  })
    .build('p')
    .connect();
  expect(await server.search('throttling')).toBe(
    'p/limits.md:5-11  Site > Throttling\n5: ## Throttling\n6: \n7: Two levels.\n8: \n9: ### By address\n10: \n11: Throttling: 25.',
  );
  expect(await server.search('levy')).toContain(
    '2:     def levy(self):\n3:         if self.due:\n4:             return 1',
  );
  expect(await server.search('checkout')).toContain('3: | Screen | Hourly |\n55: | Checkout | 25 |');
  expect(await server.search('QR', { mode: 'exact' })).toContain('  5.0 > Removed; 4.0 > Removed\n');
  expect((await server.search('backup')).match(/: End \d/g), 'hits that stand together are all whole').toHaveLength(4);
  const [{ lines }] = parseSearch(await server.search('quota')).hits;
  expect(lines.map(({ text }) => text)).toContain('The quota is 10.');
  expect(lines.length).toBeLessThan(8);
});
