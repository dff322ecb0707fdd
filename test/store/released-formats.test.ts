import { chmodSync, cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CURRENT_TOKENIZER } from '../../src/analysis/tokenizer.ts';
import { ANALYSIS_REVISION } from '../../src/gate/analysis-revision.ts';
import { FORMAT_VERSION } from '../../src/store/location.ts';
import { eventually, startServer, WATCH } from '../freshness/support.ts';
import { REPOSITORY, sandbox, toolCall } from '../support/sandbox.ts';

/** What each sample has beside the two projects of them all, as calls and their replies. */
const SAMPLES = [
  { name: 'index-v1', version: 1, japaneseDocs: ['請求'], extras: [] },
  { name: 'index-v2', version: 2, japaneseDocs: ['請求'], extras: [] },
  {
    name: 'index-0.2.0',
    version: 2,
    japaneseDocs: ['wiki', '請求'],
    extras: [
      [
        'search_files',
        { query: '"配送のインターフェイス"' },
        /^wiki\/ops\.html:.*\n4: 配送のインタフェース\n(?!.*relaxed)/s,
      ],
      ['search_files', { query: 'export', path: 'wiki@v1.0' }, /\n3: A failed export runs twice\.\n/],
      ['search_files', { query: 'backups', path: 'wiki@history' }, /^wiki@history\/42838aeab:.*nightly backup/],
      ['search_files', { query: '経理部', mode: 'exact', path: '*.xls' }, /^wiki\/items\.xls:9-9 {2}項目定義/],
      ['read_file', { path: 'wiki/ops.html#Retries' }, /\n## Retries\nA failed export runs five times\.\n.*lines 2-4/s],
      ['read_file', { path: 'wiki@v1.0..' }, /\nA items\.xls .*\nM ops\.html {2}\+1 -1\n1 commit .*\n42838aeab /],
      ['read_file', { path: 'wiki/ops.html#:history' }, /^wiki\/ops\.html:1-2 of 2 .*\n42838aeab .*\nc482d8f36 /],
      ['read_file', { path: 'wiki@v1.0/' }, /^(?!.*pay\.md).*ops\.html/s],
    ],
  },
];

test('the current format and tokenizer have a sample', () => {
  const newest = JSON.parse(readFileSync(join(REPOSITORY, 'test/data', SAMPLES.at(-1).name, 'index.json'), 'utf8'));
  expect(newest).toMatchObject({ version: FORMAT_VERSION, tokenizer: CURRENT_TOKENIZER });
});

// Each sample was built once, by a release, from roots that do not exist.
describe.each(SAMPLES)('the sample $name', ({ name, version, japaneseDocs, extras }) => {
  const sample = join(REPOSITORY, 'test/data', name);
  const texts = JSON.parse(readFileSync(join(sample, 'texts.json'), 'utf8'));

  function copy() {
    const box = sandbox();
    cpSync(sample, box.dir, { recursive: true });
    expect(box.manifest().version).toBe(version);
    return box;
  }

  /** One server answers all the calls, as `user` if one is given. */
  function expectWhole(box, user) {
    const searches = [
      [{ query: '督促メール' }, /^請求\/docs\/payments\.md:.*入金 > 督促/],
      [{ query: 'applyCoupon', kind: 'code' }, /^shop\/cart\.py:/],
      [{ query: 'coupons', kind: 'code' }, /^shop\/cart\.py:/],
      [{ query: 'BL-1002', mode: 'exact' }, /^請求\/docs\/請求システム仕様書\.xlsx:.*エラーコード/],
      [{ query: '(?i)free_shipping', mode: 'regex' }, /^shop\/cart\.py:4\b/],
    ];
    const calls = [
      ...searches.map(([args, reply]) => ['search_files', args, reply]),
      ['read_file', { path: 'shop/cart.py', section: 'Cart.total' }, /^shop\/cart\.py:18-/],
      ...extras,
      ...Object.entries(texts).map(([path, text]) => ['read_file', { path }, text]),
    ];
    const input = calls.map(([name, args], id) => `${toolCall(id, name, args)}\n`).join('');
    const run = (command, input) => (user ? box.spawn([command], { ...user, input }) : box.runWith({ input }, command));
    const { stdout } = run('serve', input);
    const replies = stdout.trim().split('\n').map(JSON.parse);
    expect(replies).toHaveLength(calls.length);
    for (const { id, result } of replies) {
      expect(result.isError, result.content[0].text).toBeFalsy();
      expect(result.content[0].text).toMatch(calls[id][2]);
    }
    expect(run('status').stdout).toMatch(/exclude: hr.*sensitive name.*shop\/app\.ini:2 +mask\[0\]/s);
  }

  test('opens whole from a read-only folder, and is left unchanged', () => {
    const box = copy();
    const before = box.indexBytes();
    // Root may write anywhere.
    const user = process.getuid?.() === 0 ? box.asNobody() : undefined;
    const folders = [box.dir, box.path('index.shards')];
    const files = ['index.json', ...readdirSync(folders[1]).map((name) => `index.shards/${name}`)];
    for (const file of files) chmodSync(box.path(file), 0o444);
    for (const folder of folders) chmodSync(folder, 0o555);
    try {
      expectWhole(box, user);
    } finally {
      for (const folder of folders) chmodSync(folder, 0o755);
    }
    for (const [path, text] of Object.entries(texts)) expect(box.read(path).text, path).toBe(text);
    expect(box.indexBytes().equals(before)).toBe(true);
  });

  test('is carried into the current format by a build that cannot reach its roots', () => {
    const box = copy();
    const rules = () => box.manifest().projects.flatMap(({ name, rules }) => (name === 'new' ? [] : rules));
    const recorded = rules();
    expect(box.write({ 'new/a.md': 'new' }).run('build', 'new').stderr).toContain('marked stale');
    const manifest = box.manifest();
    expect(manifest).toMatchObject({ version: FORMAT_VERSION, maxReplyBytes: 9000, japaneseDocs });
    expect([...new Set(manifest.shards.map((shard) => shard.version))]).toEqual([FORMAT_VERSION]);
    expect(rules()).toEqual(recorded);
    expect(box.read('new/a.md').text).toBe('new');
    expectWhole(box);
  });
});

test('a build with nothing new to read still upgrades every shard of format 1', () => {
  const box = sandbox();
  cpSync(join(REPOSITORY, 'test/data/index-v1'), box.dir, { recursive: true });
  // So that only the format calls for new shards.
  const json = readFileSync(box.path('index.json'), 'utf8');
  box.write({ 'index.json': json.replaceAll('"analysis": 1', `"analysis": ${ANALYSIS_REVISION}`) }).run('build');
  const { shards } = box.manifest();
  expect(shards).toMatchObject([{ version: FORMAT_VERSION, files: 5 }]);
  expect(readdirSync(box.path('index.shards')).sort()).toEqual(['.gitignore', shards[0].name]);
});

test('an index of the first tokenizer is searched with it, until a watching server upgrades it', async () => {
  const box = sandbox({ 'bills/a.md': 'インタフェースの住　　所\n' });
  cpSync(join(REPOSITORY, 'test/data/index-v2'), box.dir, { recursive: true });
  const server = await box.connect();
  // The two tokenizers give this word different terms.
  expect(await server.search('"メッセージ"')).toMatch(/^請求\/docs\/請求システム仕様書\.xlsx:(?![\s\S]*relaxed)/);
  expect(await server.search('割当')).toMatch(/割り当てる(?![\s\S]*\[absent)/);
  expect(await server.search('受付', { mode: 'usages' })).toContain('受け付けません');
  expect(box.manifest().tokenizer).toBe('words-bigrams-1');

  const json = readFileSync(box.path('index.json'), 'utf8');
  box.write({ 'index.json': json.replaceAll('"/sample/shop"', JSON.stringify(box.path('bills'))) });
  const watcher = startServer(box, WATCH);
  await eventually(() => watcher.search('インターフェイス')).toMatch(/^shop\/a\.md:/);
  expect(box.manifest().tokenizer).toBe(CURRENT_TOKENIZER);
  expect(await watcher.search('"メッセージ"')).toMatch(/^請求\/docs\/請求システム仕様書\.xlsx:(?![\s\S]*relaxed)/m);
});
