import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../bench/support/chromium.ts';
import { startHttp } from '../http/support.ts';
import { PAGE_CLIENT, SCOPE, startIssuer } from '../support/issuer.ts';
import { sandbox, toolCall } from '../support/sandbox.ts';
import { PASSWORD, sampleEstate, startBrowse, WORKBOOK } from '../web/support.ts';

const HOSTILE_NAME = '<img src=x onerror=alert(1)>.md';
const numbered = (count, line) => Array.from({ length: count }, (_, at) => `${line(at + 1)}\n`).join('');

const hostile = (elsewhere) => `# Hostile

<script>alert(1)</script>

<style>body { display: none }</style><link rel="stylesheet" href="${elsewhere}/style">
<meta http-equiv="refresh" content="0; url=${elsewhere}/refresh"><base href="${elsewhere}/">
<iframe src="${elsewhere}/frame"></iframe><svg onload="alert(1)"><image href="${elsewhere}/svg"/></svg>
<form action="${elsewhere}/form"><input name="localName" autofocus onfocus="alert(1)"></form>
<p id="query" class="loading" style="position: fixed" onclick="alert(1)">styled</p>

![remote](${elsewhere}/picture) <img src=x onerror=alert(1)> <video src="${elsewhere}/video"></video>

[one](javascript:alert(1)) <a href=" jav&#9;ascript:alert(1)">two</a> <a href="data:text/html,x">three</a>
<a href="//example.com">four</a> [the rules](invoices.md#請求書番号)
`;

let box;
let browse;
let browser;
/** It stands for any other site, and must never be asked for anything. */
let elsewhere;
const askedElsewhere = [];

beforeAll(async () => {
  elsewhere = createServer((request, response) => askedElsewhere.push(request.url) && response.end());
  await once(elsewhere.listen(0, '127.0.0.1'), 'listening');
  box = sampleEstate({
    [`billing/docs/${HOSTILE_NAME}`]: hostile(`http://127.0.0.1:${elsewhere.address().port}`),
    'billing/src/long.ts': numbered(20_000, (at) => `export const value${at} = ${at}; // needle`),
    'billing/src/huge.sql': numbered(110_000, (at) => `-- ${at}`),
  });
  box.pipe(`${toolCall(1, 'search_files', { query: '支払期限' })}\n`, '--log', 'calls.log');
  [browse, browser] = await Promise.all([startBrowse(box, ['--no-open', '--log', 'calls.log']), launchChromium()]);
});
afterAll(async () => {
  await Promise.all([browser?.close(), browse?.stop()]);
  elsewhere.close();
  await box.dispose();
});

/** A fresh profile. The test fails if a script throws or a dialog opens. */
async function open(address, options = {}) {
  const context = await browser.newContext({ locale: 'en', viewport: { width: 1300, height: 800 }, ...options });
  const page = await context.newPage();
  const mishaps = [];
  page.on('pageerror', (error) => mishaps.push(error.stack));
  page.on('dialog', (dialog) => mishaps.push(dialog.message()) && dialog.dismiss());
  onTestFinished(async () => {
    await context.close();
    expect(mishaps).toEqual([]);
  });
  await page.goto(address);
  return page;
}

const visit = (query = '', options = {}) => open(`${browse.address}&${query}`, options);
const patiently = (probe) => expect.poll(probe, { timeout: 30_000 });
const texts = (page, selector) => patiently(() => page.locator(selector).allTextContents());
const addressOf = (page) => decodeURIComponent(new URL(page.url()).search);
const isInView = (element) => {
  const { x, y, height } = element.getBoundingClientRect();
  return element.contains(document.elementFromPoint(x + 20, y + height / 2));
};

async function search(page, text) {
  await page.getByRole('searchbox', { name: 'Search' }).fill(text);
  await page.keyboard.press('Enter');
}

test('a search is marked, counted and narrowed, and each step has an address for Back and for reloading', async () => {
  const page = await visit();
  await texts(page, '.project-cards h2').toEqual([' billing', ' shop']);
  expect(page.url()).not.toContain(browse.secret);
  await search(page, '請求書');
  await texts(page, '.hit mark').toContain('請求書');
  await page.getByRole('link', { name: 'Exact' }).click();
  await texts(page, '.summary').toEqual([expect.stringMatching(/^\d+ lines in \d+ files$/)]);
  await page.locator('.totals a', { hasText: 'billing' }).click();
  await page.getByLabel('Kind').selectOption('docs');
  await patiently(() => addressOf(page)).toBe('?q=請求書&mode=exact&path=billing&kind=docs');
  await texts(page, '.result > a').not.toContainEqual(expect.stringContaining('.ts'));
  await page.reload();
  await texts(page, '.result > a').toContain(WORKBOOK);
  await page.goBack();
  await texts(page, '.result > a').toContain('billing/src/invoice.ts');
  expect(await page.getByLabel('Kind').inputValue()).toBe('');
  await page.locator('.totals a', { hasText: 'src' }).click();
  await patiently(() => addressOf(page)).toBe('?q=請求書&mode=exact&path=billing/src');

  await search(page, 'no such words anywhere');
  await texts(page, '.note-empty').toEqual([expect.stringContaining('No match')]);
  await page.getByLabel('Mode').first().selectOption('regex');
  await search(page, '(?<=x)');
  await texts(page, '[role=alert]').toEqual([expect.stringContaining('look-behind')]);
});

test('Back returns to the further pages of a search, where they were left', async () => {
  const page = await visit('q=needle&mode=exact');
  await page.getByRole('button', { name: 'Show more' }).click();
  const hit = page.locator('a.line', { hasText: 'value90 ' });
  await hit.click();
  await texts(page, '.is-selected code').toEqual(['export const value90 = 90; // needle']);
  await page.goBack();
  await patiently(() => hit.evaluate(isInView)).toBe(true);
});

test("an input method's Enter accepts the word, and only the next one searches", async () => {
  const page = await visit('', { locale: 'ja' });
  const input = await page.context().newCDPSession(page);
  const enter = (keyCode) =>
    input.send('Input.dispatchKeyEvent', { type: 'keyDown', key: 'Enter', text: '\r', windowsVirtualKeyCode: keyCode });
  await page.locator('#query').focus();
  await input.send('Input.imeSetComposition', { text: 'せいきゅうしょ', selectionStart: 7, selectionEnd: 7 });
  await enter(13);
  await input.send('Input.insertText', { text: '請求書' });
  // As Safari sends it, after the composition has ended.
  await enter(229);
  expect(await page.locator('#query').inputValue()).toBe('請求書');
  expect(addressOf(page)).toBe('');
  await enter(13);
  await texts(page, '.hit mark').toContain('請求書');
  expect(addressOf(page)).toBe('?q=請求書');
});

test('a pasted citation opens those lines: in code, in Markdown and in a workbook', async () => {
  const page = await visit('path=billing/README.md');
  await texts(page, '.markdown h1').toEqual(['請求システム']);
  await search(page, 'billing/src/long.ts:15000-15001');
  await texts(page, '.is-selected .number').toEqual(['15000', '15001']);
  await patiently(() => page.locator('.is-selected').first().evaluate(isInView)).toBe(true);
  await search(page, '`invoices.md:9-10  請求 > 請求書の発行`');
  await texts(page, '.is-selected .number').toEqual(['9', '10']);
  await search(page, `${WORKBOOK}:34-35`);
  await texts(page, '.sheets [aria-current]').toEqual(['エラーコード']);
  await texts(page, '.is-selected td:nth-child(2)').toEqual(['BL-1001', 'BL-1002']);
  await texts(page, 'th').toEqual(['コード', 'HTTP', 'メッセージ', '対処']);
  await page.getByRole('link', { name: '画面一覧' }).click();
  await texts(page, 'td del').toContain('FAX送信');
  await search(page, 'localhost:8080');
  await patiently(() => addressOf(page)).toBe('?q=localhost:8080');
});

test('code has colours and an outline, a name leads to its definition, and lines to the git host', async () => {
  const page = await visit('path=billing/');
  await page.locator('.tree').getByRole('button', { name: 'src' }).click();
  await page.locator('.tree').getByRole('link', { name: 'invoice.ts' }).click();
  await texts(page, '.code .is-keyword').toContain('export');
  await page.locator('.outline').getByRole('link', { name: 'issueInvoice', exact: true }).click();
  await page.locator('[data-line="24"] .number').click({ modifiers: ['Shift'] });
  const host = await page.getByRole('link', { name: 'git.example.com' }).getAttribute('href');
  expect(host).toMatch(/^https:\/\/git\.example\.com\/team\/billing\/blob\/\w{40}\/src\/invoice\.ts#L22-L24$/);
  await page.locator('.name', { hasText: 'calculateTax' }).last().click();
  await texts(page, '.names .hit:first-of-type .is-keyword').toContain('function');
  await page.locator('.names').getByRole('link', { name: 'Definition' }).click();
  await texts(page, '.is-selected code').toContainEqual(expect.stringContaining('export function calculateTax'));
});

test('a long file draws only the lines near the window, and holds all of its text', async () => {
  const page = await visit('path=billing/src/long.ts');
  await page.locator('[data-line="1"]').waitFor();
  await page.keyboard.press('End');
  await texts(page, '[data-line="20000"] .is-comment').toEqual(['// needle']);
  expect(await page.locator('.line').count()).toBeLessThan(500);
  expect(await page.locator('.code').textContent()).toContain('value10000 =');
  await search(page, 'huge.sql:105000');
  await texts(page, '.is-selected code').toEqual(['-- 105000']);
  await patiently(() => page.locator('.is-selected').evaluate(isInView)).toBe(true);
});

test('history, versions and diffs, of a workbook too', async () => {
  const page = await visit('path=billing/src/limits.ts&lines=1');
  await page.getByRole('link', { name: 'History of these lines' }).click();
  await texts(page, '.line-history .is-added code').toEqual(
    [250, 100].map((most) => `export const MAX_LINES = ${most};`),
  );
  await page.getByRole('link', { name: 'Raise the' }).click();
  await texts(page, '.commit h1').toEqual(['Raise the <b>limits</b> <img src=x onerror=alert(1)>']);
  await texts(page, '.diff mark').toEqual(['10', '25']);
  const [before, after] = await Promise.all(
    ['removed', 'added'].map((way) => page.locator(`.is-${way}`).boundingBox()),
  );
  expect([after.y, after.x > before.x]).toEqual([before.y, true]);

  await page.getByRole('link', { name: 'Versions' }).click();
  await page.getByRole('button', { name: 'Compare' }).click();
  await page.locator('summary', { hasText: 'fees.xlsx' }).getByRole('link').click();
  await patiently(() => addressOf(page)).toBe('?path=billing@v1.0.0../docs/fees.xlsx');
  await texts(page, 'td.is-changed').toEqual(['330 yen', '440 yen']);
  await page.getByRole('link', { name: 'Versions' }).click();
  await page.getByRole('link', { name: 'v1.0.0', exact: true }).click();
  await page.getByLabel('Go to file').fill('LIMITS');
  await page.locator('.tree').getByRole('link', { name: 'limits.ts' }).click();
  await texts(page, '[data-line="1"] code').toEqual(['export const MAX_LINES = 100;']);
});

test('routes lead to their handlers, and the picture to a project’s dependencies', async () => {
  const page = await visit('view=graph');
  await texts(page, '.graph .arrow').toEqual(['shop → billing 1.0.0']);
  await page.locator('.graph a', { hasText: 'shop' }).click();
  await texts(page, '.table td').toContainEqual(expect.stringContaining('@example/billing'));
  await page.getByRole('link', { name: 'Routes' }).click();
  await page.locator('tr:has(.method) a[data-step]').first().click();
  await texts(page, '.result > a').toContainEqual(expect.stringMatching(/^shop\//));
});

test('what is served names rules, skipped files and masks, and what agents were given', async () => {
  const page = await visit('view=served');
  await page.getByRole('link', { name: 'billing' }).click();
  await texts(page, '.rules dd').toContain('hr');
  await texts(page, '.fold .path').toEqual(expect.arrayContaining(['hr/', 'billing/app.properties:1']));
  await page.getByRole('link', { name: 'app.properties:1' }).click();
  await texts(page, '.is-selected code').toEqual([expect.stringMatching(/^db\.password=/)]);
  expect(await page.content()).not.toContain(PASSWORD);
  await page.getByRole('link', { name: 'Agents’ calls' }).click();
  await texts(page, '.asked a').toEqual(['支払期限']);
  await texts(page, 'a.span').toContainEqual(expect.stringContaining('billing/docs/payments.md:'));
});

// The page must be safe by itself, with the policy only behind it.
test.each([false, true])('text from a repository stays text (the policy switched off: %s)', async (bypassCSP) => {
  const page = await visit('path=billing/docs/', { bypassCSP });
  await page.locator('main').getByRole('link', { name: HOSTILE_NAME }).click();
  await texts(page, '.markdown code').toContain('<script>alert(1)</script>');
  const drawn = await page
    .locator('.markdown *')
    .evaluateAll((all) => all.map((each) => [each.localName, ...each.getAttributeNames()].join(' ')));
  expect([...new Set(drawn)].sort()).toEqual(['a', 'a href', 'code', 'h1', 'p', 'span class']);
  for (const name of ['styled', 'two', 'three', 'four']) await page.getByText(name, { exact: true }).click();
  await page.getByRole('link', { name: 'the rules' }).click();
  await texts(page, '.markdown .is-selected').toEqual(['請求書番号']);
  await search(page, 'onerror');
  await texts(page, '.hit mark').toContain('onerror');
  expect(await page.locator('main img').count()).toBe(0);
  expect(askedElsewhere).toEqual([]);
});

test('it follows the browser’s language and colours, and keeps a switch of either', async () => {
  const page = await visit('q=zzzz&mode=exact', { locale: 'ja-JP', colorScheme: 'dark' });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await texts(page, '.note-empty').toEqual([expect.stringContaining('見つかりませんでした')]);
  expect(await background()).toBe('rgb(16, 20, 27)');
  await page.getByRole('button', { name: 'English' }).click();
  await page.getByRole('button', { name: 'light and dark' }).click();
  await page.reload();
  await texts(page, '.note-empty').toEqual([expect.stringContaining('No match')]);
  expect(await background()).toBe('rgb(255, 255, 255)');
});

test('the keyboard alone leads from a search to a file, and to another', async () => {
  const page = await visit();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.locator('.project-cards').waitFor();
  await press('/');
  await page.keyboard.type('calculateTax\n');
  await page.locator('.result').first().waitFor();
  await press('ArrowDown', 'j', 'k', 'Enter');
  await texts(page, '.steps strong').toEqual(['tax.ts']);
  await press('t');
  await page.keyboard.type('recon');
  await texts(page, '.tree li').toHaveLength(1);
  await press('ArrowDown', 'Enter');
  await texts(page, '.steps strong').toEqual(['reconcile.ts']);
});

test('no view is wider than a narrow window, or loads more than 150 KB at first', async () => {
  const views = ['', 'q=請求', 'path=billing', `path=${WORKBOOK}&lines=25`, 'path=billing/src/invoice.ts&name=Invoice']
    .concat('path=billing@history', 'path=billing@v1.0.0../docs/fees.xlsx', 'path=billing&view=versions')
    .concat('path=shop&view=routes', 'view=graph', 'view=served', 'view=served&path=billing', 'view=log');
  for (const query of views) {
    const page = await open('about:blank', { viewport: { width: 360, height: 700 } });
    let bytes = 0;
    page.context().on('response', (response) => {
      bytes += Number(response.headers()['content-length']);
    });
    await page.goto(`${browse.address}&${query}`, { waitUntil: 'networkidle' });
    await page.locator('main .card').first().waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), query).toBe(360);
    expect(bytes, query).toBeLessThan(150_000);
    await page.close();
  }
});

test('it says that it lacks the secret, that it is loading, that the index is stale, and that the server has gone', async () => {
  const own = sandbox({ 'p/a.md': '# Walrus\n' }).build('p').write({ 'p/a.md': '# Narwhal, now\n' });
  const server = await startBrowse(own);
  onTestFinished(server.stop);
  const page = await open(`${server.origin}/?path=p/a.md`);
  await page.getByLabel('Address or secret').fill(server.address);
  let release;
  await page.route(
    '**/api/read',
    (route) => {
      release = () => route.continue();
    },
    { times: 1 },
  );
  await page.keyboard.press('Enter');
  await texts(page, '.loading').toEqual(['Loading…']);
  await patiently(() => release).toBeDefined();
  await release();
  await texts(page, '.note-warning').toEqual([expect.stringMatching(/^Stale: p\/a\.md has changed/)]);
  await server.stop();
  await search(page, 'walrus');
  await texts(page, '[role=alert]').toEqual([expect.stringContaining('The server does not answer.')]);
});

test('serve --http asks for a token, and shows only what that opens', async () => {
  box.write({ 'tokens.json': JSON.stringify({ http: { tokens: [{ env: 'SHOP_TOKEN', projects: ['shop'] }] } }) });
  const { port } = await startHttp(box, ['--config', 'tokens.json'], { SHOP_TOKEN: 'shop-only' });
  const page = await open(`http://127.0.0.1:${port}/`);
  for (const token of ['wrong', 'shop-only']) {
    await page.getByLabel('Token').fill(token);
    await page.keyboard.press('Enter');
    if (token === 'wrong') await texts(page, '[role=alert]').toEqual([expect.stringContaining('not accepted')]);
  }
  await texts(page, '.project-cards h2').toEqual([' shop']);
  await texts(page, '.top nav a').toEqual(['Projects', 'Dependencies']);
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.reload();
  await page.getByLabel('Token').waitFor();
});

test('with a clientId it signs in at the issuer, and comes back to the view that was asked for', async () => {
  const issuer = await startIssuer({ alice: ['shop-team'] });
  onTestFinished(issuer.stop);
  const oauth = { issuer: issuer.url, resource: 'https://index.example.com/mcp', groups: { 'shop-team': ['shop'] } };
  box.write({
    'oauth.json': JSON.stringify({ http: { oauth: { ...oauth, scopes: [SCOPE], clientId: PAGE_CLIENT } } }),
  });
  const { port } = await startHttp(box, ['--config', 'oauth.json']);
  const page = await open(`http://127.0.0.1:${port}/?code=made-up&state=made-up`);
  await texts(page, '[role=alert]').toEqual([expect.stringContaining('Signing in failed')]);
  expect(issuer.requests).not.toContain('/token');

  await page.goto(`http://127.0.0.1:${port}/?path=shop/src/cart.py&lines=3`);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.locator('[name=user]').fill('alice');
  await page.keyboard.press('Enter');
  await texts(page, '.is-selected .number').toEqual(['3']);
  expect(addressOf(page)).toBe('?path=shop/src/cart.py&lines=3');
  expect(issuer.requests).toContainEqual(expect.stringContaining('code_challenge_method=S256'));
  await page.getByRole('link', { name: 'Projects' }).click();
  await texts(page, '.project-cards h2').toEqual([' shop']);
});
