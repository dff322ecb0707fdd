import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { countsByFile, listedFiles, parseSearch, searchPages } from '../support/replies.ts';
import { FIXTURES, Sandbox, sandbox } from '../support/sandbox.ts';

const SPELLINGS = [
  'StartDate',
  'START_DATE',
  'start-date',
  'レコードのstart_dateに',
  'this._startDate',
  'end-startDate',
];
const OTHER_NAMES = [
  'getStartDate',
  'project_start_date',
  'start date',
  'project-start-date',
  'startDates',
  'startDate2',
];

let box;
let server;
beforeAll(async () => {
  box = new Sandbox().write({
    'a/styles.txt': [...SPELLINGS, ...OTHER_NAMES].join('\n'),
    'a/routes.txt': 'GET /api/invoices\n/api/invoicesOld\nhttp://billing/api/invoices/7\n旧請求番号は\n請求の番号\n',
    'a/README.md': '# Payments\n\nPaymentService has Charge.\n',
    'a/checkout.go': [
      'package main',
      '',
      'func pay() error {',
      '\treturn errors.New("could not charge")',
      '}',
      '',
      'func chargeCard() {',
      '\trequest := &ChargeRequest{}',
      '\tNewPaymentServiceClient(conn).Charge(request)',
      '}',
    ].join('\n'),
    'a/checkout_test.go': 'package main\n\nfunc TestPay() {\n\tPaymentService.Charge()\n}\n',
    'a/battery.go': 'package main\n\nfunc Charge() {}\n',
    'a/long.py': `def long():\n${'    tick()\n'.repeat(200)}`,
    'b/api.proto': 'service PaymentService {\n  rpc Charge(ChargeRequest) returns (Reply) {}\n}\n',
    'b/payment_service.py': 'def charge():\n    pass\n',
    'c/tests/only.py': 'PaymentService.charge()\nonly_in_tests()\n',
  });
  server = await box.build('a', 'b', 'c', FIXTURES[0]).connect();
});
afterAll(() => box.dispose());

const usages = async (query, rest) => parseSearch(await server.search(query, { mode: 'usages', ...rest }));
const textsOf = ({ hits }) => hits.flatMap(({ lines }) => lines.map(({ text }) => text));

test.each(['startDate', 'START_DATE', 'start_date', '`startDate`', 'startDate()'])(
  '%s matches the name in every style, and no longer name',
  async (query) => {
    expect(textsOf(await usages(query, { path: 'a' }))).toEqual(SPELLINGS);
  },
);

test('a route or a Japanese name matches where no ASCII word goes on', async () => {
  expect(textsOf(await usages('/api/invoices', { path: 'a' }))).toEqual([
    'GET /api/invoices',
    'http://billing/api/invoices/7',
  ]);
  expect(textsOf(await usages('請求番号', { path: 'a' }))).toEqual(['旧請求番号は']);
});

test('definitions come first, then code, then docs; tests wait for the next page, and the total has their project', async () => {
  const reply = await server.search('PaymentService.Charge', { mode: 'usages' });
  expect(reply.split('\n')).toEqual([
    'b/api.proto:2-2  PaymentService > Charge',
    '2: rpc Charge(ChargeRequest) returns (Reply) {}',
    'b/payment_service.py:1-2  charge',
    '1: def charge():',
    'a/checkout.go:7-10  chargeCard',
    '9: NewPaymentServiceClient(conn).Charge(request)',
    'a/checkout.go:3-5  pay',
    '4: return errors.New("could not charge")',
    'a/README.md:1-3  Payments',
    '3: PaymentService has Charge.',
    '[total: 7 lines in 6 files; a 3, b 2, c 1]',
    '[more: offset=5]',
  ]);
  const rest = await usages('PaymentService::Charge', { offset: 5 });
  expect([rest.hits.map(({ path }) => path), rest.remarks]).toEqual([['a/checkout_test.go', 'c/tests/only.py'], []]);
  expect((await usages('only_in_tests')).hits).toMatchObject([{ path: 'c/tests/only.py' }]);
});

test('a hit spans at most 80 lines, its context included', async () => {
  for (const context of [0, 10]) {
    const pages = await searchPages(server, 'tick', { mode: 'usages', limit: 50, context });
    const hits = pages.flatMap((page) => page.hits);
    expect(hits.flatMap(({ lines }) => lines.filter((line) => !line.context))).toHaveLength(200);
    for (const { first, last, title } of hits) expect([title, last - first < 80]).toEqual(['long', true]);
  }
});

test('a hit in a workbook names its sheet and its columns', async () => {
  const { hits } = await usages('SC-02', { path: 'billing/**/*.xlsx' });
  expect(hits.length).toBeGreaterThan(0);
  expect(hits.map(({ title }) => title)).toContainEqual(expect.stringContaining('; header '));
});

test('with no match, the remark names the call that might find it', async () => {
  expect(await server.search('Nobody.Charge', { mode: 'usages' })).toContain('the name without its owner');
  expect(await server.search('/API/invoices', { mode: 'usages' })).toContain('The files spell it "/api/invoices"');
  expect(await server.refusal('search_files', { query: ' ', mode: 'usages' })).toContain('needs a name');
});

test('the pages hold every line that a whole-word scan finds, once, and agree with the total and the files', async () => {
  const names = ['startDate', 'START_DATE', 'start-date', 'run', 'Run', 'HTTPServer', 'v2', '__init__', '請求番号'];
  const word = fc.constantFrom(...names, 'getStartDate', 'rerun', 'filler', 'の', '(', '.', '-', '_', ' ', ' ', ' ');
  const words = fc.array(word, { maxLength: 6 }).map((parts) => parts.join(''));
  const line = fc.oneof(
    { weight: 6, arbitrary: words.map((text) => `    ${text}`) },
    fc.constantFrom('def run():', 'def start_date():', 'class HTTPServer:', '# run', ''),
  );
  const paths = ['p', 'q'].flatMap((project) =>
    ['a.py', 'b.py', 'c.md', 'd.yaml', 'tests/e.py', 'vendor/f.py'].map((name) => `${project}/${name}`),
  );
  const texts = fc.sample(fc.array(line, { maxLength: 200, size: 'max' }), { seed: 5, numRuns: paths.length });
  const own = await sandbox(Object.fromEntries(paths.map((path, at) => [path, `${texts[at].join('\n')}\n`])))
    .build('p', 'q')
    .connect();
  const served = paths.flatMap((path, at) => texts[at].map((text, line) => ({ path, number: line + 1, text })));
  const keyOf = ({ path, number }) => `${path}:${number}`;
  for (const [name, limit] of fc.sample(fc.tuple(fc.constantFrom(...names), fc.integer({ min: 15, max: 50 })), {
    seed: 6,
    numRuns: 20,
  })) {
    const pages = await searchPages(own, name, { mode: 'usages', limit });
    const found = pages.flatMap(({ hits }) =>
      hits.flatMap(({ path, lines }) => lines.map((line) => ({ path, ...line }))),
    );
    const wholeWord = new RegExp(`(?<!\\w)${name}(?!\\w)`);
    const expected = served.filter(({ text }) => wholeWord.test(text)).map(keyOf);
    expect(expected.length, name).toBeGreaterThan(10);
    expect(found.map(keyOf), name).toEqual(expect.arrayContaining(expected));
    expect(new Set(found.map(keyOf)).size).toBe(found.length);
    const letters = (text) => text.replace(/[-_]/g, '').toLowerCase();
    expect(found.filter(({ text }) => !letters(text).includes(letters(name)))).toEqual([]);
    const counts = countsByFile(found);
    expect(pages[0].remarks[0]).toContain(`[total: ${found.length} lines in ${counts.length} files; `);
    expect((await listedFiles(own, name, { mode: 'usages', limit: 5 })).sort()).toEqual(counts.sort());
  }
});
