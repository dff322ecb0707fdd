// What a user of 0.1.0 may have in scripts, configs and prompts. It must all keep working, so add to this and never edit it.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { message, send, startHttp, textOf } from '../http/support.ts';
import { CODEX_STAND_IN, home, installCommand } from '../setup/home.ts';
import { REPOSITORY, sandbox } from '../support/sandbox.ts';
import { replay } from './replay.ts';

const FILES = {
  'app/docs/guide.md': '# Guide\n\n## Refunds\n\nRefunds take five days.\nticket-42\n',
  'app/src/tax.ts': 'export function addTax(net) {\n  return net * 1.1;\n}\n',
  'app/hr/pay.md': 'salaries\n',
  'app/.env': 'PORT=80\n',
  'lib/a.md': 'Refunds in the library.\n',
};

const CONFIG = {
  $schema: './node_modules/project-index-mcp/dist/config.schema.json',
  projects: {
    app: {
      root: 'app',
      description: 'The shop',
      include: ['docs/**', 'hr/**', '.env'],
      exclude: ['hr'],
      files: 'all',
      encoding: { '*.txt': 'shift_jis' },
      maxFileBytes: 1000,
      maxDocumentBytes: 1000,
      mask: ['ticket-\\d+'],
      allow: ['.env'],
    },
    部品: { root: 'lib', files: 'unignored', encoding: 'utf-8' },
  },
  maxReplyBytes: 5000,
  http: {
    tokens: [{ env: 'APP_TOKEN', projects: ['app'] }],
    allowedHosts: ['index.example.com'],
    allowedOrigins: ['tools.example.com'],
  },
};

test('its commands and flags', () => {
  replay(sandbox(FILES), [
    ['--version', /^\d+\.\d+\.\d+/],
    ['build app --dry-run', /^\+ app\/docs\/guide\.md$.*Nothing was written/ms],
    [
      'build app 部品=lib --include **/*.md --include src/** --exclude hr --untracked',
      /indexed +2 files.*indexed +1 file/s,
    ],
    ['build', /exclude: hr/],
    ['build lib --no-ignore --replace --index other.json', /files: all/],
    [
      'search refunds days --kind docs --path app --limit 1 --offset 0',
      /^app\/docs\/guide\.md:\d+-\d+ {2}Guide > Refunds\n/,
    ],
    ['search addTax --mode ranked --kind code', /^app\/src\/tax\.ts:1-3 {2}addTax\n1: export/],
    ['search Refunds --mode exact --project 部品', /^部品\/a\.md:1-1\n1: Refunds in the library\.\n$/],
    ['search (?i)^refunds --mode regex --limit 1', /\n5: Refunds take five days\.\n(.*\n)?\[more: offset=1\]\n$/],
    [
      'search refunds --index other.json --json',
      /^\{"hits":\[\{"path":"lib\/a\.md","first":1,"last":1,"title":"","lines"/,
    ],
    ['read', /^\.:1-2 of 2 {2}projects\napp {2}2 files/],
    ['read app/docs/guide.md --section Refunds', /^app\/docs\/guide\.md:3-6 of 6/],
    ['read app/docs/guide.md --start-line 5 --end-line 5 --start-column 9', /:5-5 of 6.*\ntake five days\.\n$/],
    ['read app/docs/guide.md --start_line 5 --end_line 5 --start_column 9', /:5-5 of 6.*\ntake five days\.\n$/],
    ['read 部品/a.md --json', /"total":1,"first":1,"remarks":\[\],"next":null,.*"text":"Refunds in the library\."/],
    ['status --project app', /up to date/],
    ['status app/hr/pay.md', /is not served: excluded/],
    ['read app/hr/pay.md', /No such path/, 1],
    ['search', /error/, 2],
    ['clean', /^Deleted 0 cached indexes/],
  ]);
});

test('its setup and doctor', () => {
  const box = home({ ...FILES, 'team.json': JSON.stringify(CONFIG) });
  installCommand(box, 'codex', CODEX_STAND_IN);
  replay(box, [
    ['setup codex app lib --include **/*.md --exclude hr --untracked --project app --name mine', /Registered "mine"/],
    ['doctor codex --name mine', /ok +app {2}1 file/],
    ['setup claude app --no-ignore --here --name mine --replace --print', /^claude mcp add --scope local mine -- /],
    ['setup cursor --config team.json --print', /"mcpServers".*"--watch".*"--config".*team\.json/s],
    ['setup vscode app --print', /"servers"/],
  ]);
});

test('its config, and its HTTP routes', async () => {
  const box = sandbox({ ...FILES, 'team.json': JSON.stringify(CONFIG) }).build('--config', 'team.json');
  expect(box.served()).toEqual(['app/.env', 'app/docs/guide.md', '部品/a.md']);
  const flags = [
    '--config',
    'team.json',
    '--index',
    'index.json',
    '--watch',
    '--project',
    'app',
    '--log',
    'calls.jsonl',
  ];
  const { url } = await startHttp(box, flags, { APP_TOKEN: 'one', PROJECT_INDEX_TOKEN: 'two' });
  const headers = { host: 'index.example.com', origin: 'https://tools.example.com' };
  const read = { name: 'read_file', arguments: { path: 'app/docs/guide.md:6-6' } };
  expect(textOf(await send(url, message('tools/call', read, { token: 'one', headers })))).toMatch(/\n\[MASKED\]$/);
  expect(JSON.parse((await send(url.replace('/mcp', '/healthz'))).body)).toMatchObject({ indexLoaded: true });
  expect(JSON.parse(readFileSync(box.path('calls.jsonl'), 'utf8'))).toMatchObject({
    caller: 'APP_TOKEN',
    tool: 'read_file',
    served: [{ path: 'app/docs/guide.md', first: 6, last: 6 }],
  });
});

test('its serve with folders', async () => {
  const server = await sandbox(FILES).connect(
    'app',
    '部品=lib',
    '--include',
    '**/*.md',
    '--exclude',
    'hr',
    '--no-ignore',
  );
  const list = async () => (await server.call('read_file', {})).text;
  await expect.poll(list, { timeout: 60_000 }).toMatch(/\napp {2}1 file.*\n部品 {2}1 file/);
});

test('its calls, on an index that it built', async () => {
  const box = sandbox();
  cpSync(join(REPOSITORY, 'test/data/index-v1'), box.dir, { recursive: true });
  const { client, search, read } = await box.connect('--index', 'index.json');
  const [searchTool, readTool] = (await client.listTools()).tools.map(({ inputSchema }) => inputSchema);
  expect([searchTool.required, readTool.required ?? []]).toEqual([['query'], []]);
  const namesOf = ({ properties }) => Object.keys(properties);
  expect(namesOf(searchTool)).toEqual(expect.arrayContaining(['query', 'mode', 'kind', 'path', 'limit', 'offset']));
  expect(namesOf(readTool)).toEqual(expect.arrayContaining(['path', 'section', 'start_line', 'end_line']));

  expect(await search('督促メール', { kind: 'docs', path: '請求' })).toMatch(
    /^請求\/docs\/payments\.md:\d+-\d+ {2}入金 > 督促\n\d+: /,
  );
  expect(await search('BL-1002', { mode: 'exact', path: '*.xlsx' })).toMatch(
    /^請求\/docs\/請求システム仕様書\.xlsx:\d+-\d+ /,
  );
  expect(await search('self', { mode: 'regex', limit: 1, offset: 1 })).toMatch(/^shop\/cart\.py:.*\[more: offset=2\]/s);
  expect(await read('shop/cart.py', { section: 'Cart.total' })).toMatch(/^shop\/cart\.py:18-\d+ of \d+/);
  expect(await read('shop/cart.py', { start_line: 4, end_line: 4, start_column: 6 })).toMatch(/:4-4 of .*\nSHIPPING/);
  expect(await read('shop/cart.py:4-4')).toContain('\nFREE_SHIPPING');
  expect(await read('shop')).toMatch(/^shop:1-\d+ of \d+ {2}overview/);
  expect(await read('請求/docs/')).toContain('\n請求/docs/payments.md');
  expect(await read(':help')).toContain('search_files');
  const { contents } = await client.readResource({ uri: 'project-index:///shop%2Fcart.py' });
  expect(contents[0].text).toMatch(/^shop\/cart\.py:1-/);
});
