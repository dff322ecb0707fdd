import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { webUrlOf } from '../../src/sources/git/git-host.ts';
import { layOut } from '../../src/web/browser/project/graph-layout.ts';
import { hostLink } from '../../src/web/server/host-link.ts';
import { logView } from '../../src/web/server/log-view.ts';
import { eventually } from '../freshness/support.ts';
import { send, startHttp } from '../http/support.ts';
import { ask, CONFIG, PASSWORD, sampleEstate, startBrowse, WORKBOOK } from './support.ts';

const HTTP = { tokens: [{ env: 'SHOP_TOKEN', projects: ['shop'] }], allowedHosts: ['index.example.com'] };
const GUIDE =
  '<html>\n<body>\n<h1>Guide</h1>\n<div>\n<h2>Refunds</h2>\n<p>A <b>narwhal</b> approves them.</p>\n</div>\n</body>\n</html>\n';

let box;
let browse;
beforeAll(async () => {
  box = sampleEstate(
    { 'billing/docs/wide.md': 'ﾊﾞｯﾁ処理は ＡＰＩ から起動する\n', 'billing/docs/guide.html': GUIDE },
    { http: HTTP },
  );
  box.write({ 'bin/xdg-open': `#!/bin/sh\necho "$1" > "${box.path('opened')}"\n` });
  chmodSync(box.path('bin/xdg-open'), 0o755);
  const args = process.platform === 'linux' ? [] : ['--no-open'];
  browse = await startBrowse(box, args, { PATH: box.path('bin') + delimiter + box.env.PATH });
});
afterAll(async () => {
  await browse?.stop();
  await box.dispose();
});

const asked = (name, given, headers) => ask(browse.origin, browse.secret, name, given, headers);
const view = async (name, given) => {
  const { status, body, json } = await asked(name, given);
  expect(status, body).toBe(200);
  return json;
};

describe('browse', () => {
  test('answers only with the secret, under its own Host and Origin', async () => {
    expect(browse.address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?secret=[\w-]{32}$/);
    for (const name of ['search', 'read', 'versions', 'graph', 'served', 'servedFiles']) {
      for (const token of [undefined, 'wrong']) expect((await ask(browse.origin, token, name)).status, name).toBe(401);
    }
    const statusWith = async (headers) => (await asked('read', {}, headers)).status;
    expect(await statusWith({ origin: browse.origin })).toBe(200);
    expect(await statusWith({ host: 'rebound.example.com' })).toBe(403);
    for (const origin of ['https://other.example.com', 'http://127.0.0.1:1', 'null'])
      expect(await statusWith({ origin }), origin).toBe(403);
    expect(await statusWith({ 'content-type': 'text/plain' })).toBe(415);
    expect((await send(browse.address, { headers: { host: 'rebound.example.com' } })).status).toBe(403);
    for (const path of ['/mcp', '/api/log', '/api/constructor', '/assets/../cli.js', '/assets/..%2Fcli.js'])
      expect((await send(browse.origin, { path })).status, path).toBe(404);
  });

  test('its HTML holds nothing of the index, under a strict policy', async () => {
    const { status, headers, body } = await send(browse.origin);
    expect(status).toBe(200);
    expect(body).not.toMatch(new RegExp(`billing|${browse.secret}`));
    expect(headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';/);
    expect(headers['content-security-policy']).not.toMatch(/unsafe|https?:|\*/);
    expect(headers['referrer-policy']).toBe('no-referrer');
    const script = await send(`${browse.origin}/assets/main.js`, { headers: { 'accept-encoding': 'gzip' } });
    expect(script.headers['content-encoding']).toBe('gzip');
    const again = await send(`${browse.origin}/assets/main.js`, { headers: { 'if-none-match': script.headers.etag } });
    expect(again.status).toBe(304);
  });

  test.runIf(process.platform === 'linux')(
    'the browser is given an address that leads to the secret once',
    async () => {
      const opened = () => (existsSync(box.path('opened')) ? readFileSync(box.path('opened'), 'utf8').trim() : '');
      await eventually(opened).toContain(browse.origin);
      expect(opened()).not.toContain(browse.secret);
      expect((await send(opened())).headers.location).toBe(`/?secret=${browse.secret}`);
      expect((await send(opened())).headers.location).toBeUndefined();
    },
  );

  test('names the cause when it cannot start', () => {
    const failure = (...args) => box.run('browse', '--no-open', ...args);
    expect(failure('--port', 'http')).toMatchObject({ status: 2, stderr: expect.stringContaining('--port takes') });
    expect(failure('--log', 'none.log').stderr).toContain('--log cannot be read (ENOENT)');
    expect(failure('--index', 'none.json')).toMatchObject({ status: 1, stdout: '' });
  });

  test.each([
    [{ query: 'issuing invoices', path: 'billing/src/invoice.ts' }, 'issueInvoice'],
    [{ query: 'バッチ api', path: 'wide.md' }, 'ﾊﾞｯﾁ'],
    [{ query: 'calculate_tax', mode: 'usages' }, 'calculateTax'],
    [{ query: '毎月25日', mode: 'exact', path: WORKBOOK }, '毎月25日'],
    [{ query: '(?i)bl-\\d+1', mode: 'regex' }, 'BL-1001'],
    [{ query: '^export const MAX_\\w+', mode: 'regex', path: 'billing@changes' }, 'export const MAX_LINES'],
  ])('marks the matches of %j', async (given, marked) => {
    const lines = (await view('search', given)).hits.flatMap((hit) => hit.lines);
    expect(lines.flatMap(({ text, marks }) => marks.map((mark) => text.slice(...mark)))).toContain(marked);
  });

  test("a hit's header row stands only over the rows of its own table", async () => {
    const { hits } = await view('search', { query: '消費税の税率', path: WORKBOOK });
    expect(hits.find(({ header }) => header?.includes('規則')).table).toEqual({ first: 3, last: 8 });
  });

  test('a search of changes shows both the removed line and the added one', async () => {
    const [{ lines }] = (await view('search', { query: 'MAX_LINES', mode: 'exact', path: 'billing@changes' })).hits;
    expect(lines.map(({ text }) => text)).toEqual(['-export const MAX_LINES = 100;', '+export const MAX_LINES = 250;']);
  });

  test('an HTML page is shown, and cited, by the lines of its file', async () => {
    const [hit] = (await view('search', { query: 'narwhal' })).hits;
    expect(hit.lines.find(({ marks }) => marks.length > 0).number).toBe(6);
    const { content } = await view('read', { path: 'guide.html#Refunds' });
    expect(content).toMatchObject({ total: 9, asked: { first: 5 } });
  });

  test('the pages of a search hold the lines that the tool finds', async () => {
    const given = { query: '請求', mode: 'exact', limit: 7 };
    const places = (hits) => hits.flatMap(({ path, lines }) => lines.map(({ number }) => `${path}:${number}`));
    const shown = [];
    for (let offset = 0; offset !== undefined; ) {
      const page = await view('search', { ...given, offset });
      shown.push(...places(page.hits));
      offset = page.next;
    }
    expect(shown).toHaveLength((await view('search', given)).total.lines);
    expect(shown.slice(0, 20)).toEqual(places(box.search('請求', '--mode', 'exact', '--limit', '20').hits));
  });

  test('no view but the owner’s has a root, a withheld name, a masked value or a credential', async () => {
    const reads = [
      '',
      'billing',
      'billing/',
      'billing/**',
      'billing/app.properties',
      'billing@history',
      'billing@v1.0.0/',
    ]
      .concat('billing@v1.0.0..', 'billing@history/v1.0.0', 'billing@v1.0.0/app.properties')
      .map((path) => ({ path }))
      .concat([':history', ':dependencies', ':routes'].map((section) => ({ path: 'billing', section })));
    const views = [await view('graph'), await view('versions', { project: 'billing' })];
    for (const given of reads) views.push(await view('read', given));
    for (const query of ['password', 'walrus']) views.push(await view('search', { query, mode: 'exact' }));
    const all = JSON.stringify(views);
    expect(all).toContain('db.password=');
    for (const hidden of [box.dir, 'salaries', 'hr/', PASSWORD, 'robot']) expect(all).not.toContain(hidden);
    expect(box.indexBytes().includes(PASSWORD)).toBe(false);
    expect((await asked('read', { path: 'billing/hr/salaries.md' })).body).toBe(
      (await asked('read', { path: 'billing/hr/none.md' })).body,
    );

    const { skipped, masked, changes } = await view('servedFiles', { project: 'billing' });
    expect(skipped).toContainEqual(
      expect.objectContaining({ reason: 'excluded', items: [expect.objectContaining({ path: 'hr/' })] }),
    );
    expect(masked.items).toContainEqual(expect.objectContaining({ path: 'billing/app.properties', line: 1 }));
    expect(changes.changed.count).toBe(0);
  });

  test('a file links to its git host at the commit that is served', async () => {
    const [head, tag] = ['HEAD', 'v1.0.0'].map((ref) => box.git('billing', 'rev-parse', ref).trim());
    const hostOf = async (path) => (await view('read', { path })).content.host?.url;
    expect(await hostOf('billing/src/tax.ts')).toBe(`https://git.example.com/team/billing/blob/${head}/src/tax.ts`);
    expect(await hostOf('billing@v1.0.0/src/tax.ts')).toContain(`/blob/${tag}/`);
    expect(await hostOf('shop/README.md')).toBeUndefined();
  });
});

test('serve --http has the page behind its tokens, without what is withheld, and logs what it shows', async () => {
  const { port } = await startHttp(box, [...CONFIG, '--log', 'calls.log'], { SHOP_TOKEN: 'shop-only' });
  const origin = `http://127.0.0.1:${port}`;
  const asShop = (...question) => ask(origin, 'shop-only', ...question);
  expect((await send(origin)).body).toContain('assets/main.js');
  expect((await ask(origin, undefined, 'read')).status).toBe(401);
  expect((await asShop('read')).json.content.projects.map(({ name }) => name)).toEqual(['shop']);
  expect((await asShop('graph')).json).toMatchObject({ projects: ['shop'], edges: [] });
  expect((await asShop('read', { path: 'billing/README.md' })).status).toBe(422);
  expect((await asShop('versions', { project: 'billing' })).body).toBe(
    (await asShop('versions', { project: 'nothing' })).body,
  );
  for (const name of ['served', 'servedFiles', 'log']) expect((await asShop(name)).status, name).toBe(404);

  const behindProxy = { host: 'index.example.com', origin: 'https://index.example.com' };
  expect((await asShop('read', {}, { ...behindProxy, origin: 'https://other.example.com' })).status).toBe(403);
  expect((await asShop('read', { path: 'shop/src/cart.py:3-4' }, behindProxy)).status).toBe(200);
  const [last] = (await logView(box.path('calls.log'), {})).calls;
  expect(last).toMatchObject({
    caller: 'SHOP_TOKEN',
    tool: 'page:read_file',
    served: [{ path: 'shop/src/cart.py', first: 1, last: 20 }],
  });
});

test('the pages of a log hold each call once, newest first, and keep to the chosen projects', async () => {
  const call = (at) => ({
    time: new Date(at).toISOString(),
    tool: 'search_files',
    arguments: { query: `${at} ${'あ'.repeat(at % 2 ? 9000 : 1)}` },
    served: [{ path: at % 5 ? 'a/x' : 'b@v1/x', first: 1, last: 2 }],
  });
  const lines = Array.from({ length: 250 }, (_, at) => JSON.stringify(call(at)));
  box.write({ 'long.log': `\uFEFF${lines.join('\r\n')}\n{"time":` });
  const timesIn = async (projects) => {
    const times = [];
    for (let page = {}; ; ) {
      page = await logView(box.path('long.log'), { before: page.next }, projects);
      times.push(...page.calls.map(({ time }) => Date.parse(time)));
      if (page.next === undefined) return times;
    }
  };
  expect(await timesIn()).toEqual([...lines.keys()].reverse());
  expect(await timesIn(['b'])).toEqual([...lines.keys()].filter((at) => at % 5 === 0).reverse());
});

test.each([
  ['https://token@github.com/a/b.git', 'https://github.com/a/b'],
  ['http://me:pass@word@git.example.com:3000/a/b.git/?private_token=x', 'http://git.example.com:3000/a/b'],
  ['git@gitlab.example.com:a/b/c.git', 'https://gitlab.example.com/a/b/c'],
  ['ssh://me@git.example.com:2222/a/b.git', 'https://git.example.com/a/b'],
  ['https://me:12/34@git.example.com/a/b', undefined],
  ['https://token#1@git.example.com/a/b', undefined],
  ['/srv/git/b.git', undefined],
  ['C:\\git\\b', undefined],
  ['file:///srv/git/b.git', undefined],
  ['ext::ssh -i key host', undefined],
])('the remote %s is on the web at %s', (remote, url) => expect(webUrlOf(remote)).toBe(url));

test('a host link has the root’s folder, and is never of another scheme', () => {
  const link = (url) => hostLink({ gitHost: { url, folder: 'apps/web' } }, 'abc', 'a #1.ts')?.url;
  expect(link('https://gitlab.example.com/a/b')).toBe('https://gitlab.example.com/a/b/-/blob/abc/apps/web/a%20%231.ts');
  expect(link('javascript:alert(1)//')).toBeUndefined();
});

test('in the picture, a project stands left of what it uses, and a cycle is drawn too', () => {
  const edges = ['ab', 'bc', 'ac', 'cd', 'dc', 'ed'].map(([from, to]) => ({ from, to, versions: [] }));
  const { boxes, arrows } = layOut(edges);
  expect(new Set(boxes.map(({ x, y }) => `${x} ${y}`)).size).toBe(5);
  expect(arrows.filter(({ way }) => way[0].x >= way.at(-1).x)).toHaveLength(1);
});
