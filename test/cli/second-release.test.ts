// What the release of format 2 added to first-release.test.ts. It must all keep working, so add to this and never edit it.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { home } from '../setup/home.ts';
import { sandbox } from '../support/sandbox.ts';
import { importHistory } from '../versions/support.ts';
import { replay } from './replay.ts';

const tax = (rate) => `export function addTax(net) {\n  return net * ${rate};\n}\n`;
const COMMITS = [
  {
    message: 'Start',
    files: { 'src/tax.ts': tax(1.08), 'src/cart.py': 'def total():\n    return add_tax(1)\n', 'a.md': '# Tax\n' },
    tag: 'v1.0',
  },
  { message: 'Raise the rate', files: { 'src/tax.ts': tax(1.1), 'b.md': '# Tax\n' }, tag: 'v1.1' },
  { message: 'Backport', branch: 'release/1', from: 0, files: { 'a.md': '# Old tax\n' } },
];

test('its commands and flags', () => {
  const box = importHistory(sandbox(), 'all/plug', COMMITS);
  replay(box, [
    ['build --each all --versions v1.* --history 1000', /version +plug@v1\.0.*history +plug@history: 2 commits/s],
    [
      'search add_tax --mode usages --files-only --exclude *.py --json',
      /"files":\[\{"path":"plug\/src\/tax\.ts","count":1[,}]/,
    ],
    [
      'search return --mode exact --context 1 --limit 1 --json',
      /\{"number":1,"text":"def total\(\):","context":true\}.*"total":\{"lines":2,"files":2,"isPartial":false,"groups"/,
    ],
    ['search tax Kafka --json', /"also":\{"places":\[.*"more":0.*"absent":\["Kafka"\]/],
    ['search tax --explain', /passage/],
    ['build --ref v1.0 --no-versions --history 0', /ref: v1\.0$/m],
    ['build --no-ref', /indexed +4 files/],
    [`build ${pathToFileURL(box.path('all/plug'))} --ref v1.0 --index url.json`, /^plug .*indexed +3 files/s],
    ['clean', /^Deleted .*1 clone/],
  ]);
});

test('its setup', () => {
  const box = home({});
  // For git. None of these steps runs a client.
  box.env.PATH = process.env.PATH;
  importHistory(box, 'all/plug', COMMITS);
  replay(box, [
    ['setup gemini --each all --versions v1.0 --history 5', /Registered "project-index"/],
    ['read plug@v1.0/a.md --name project-index', /^plug@v1\.0\/a\.md:1-1 of 1/],
    ['status', /^plug /m],
    ['setup gemini --remove', /Removed/],
    ['setup copilot --here --print', /\.mcp\.json/],
    ['setup opencode all/plug --ref v1.0 --print', /opencode\.json/],
    ['setup windsurf --print', /mcp_config\.json/],
    ['setup kiro --print', /"mcpServers"/],
    ['setup zed --print', /"context_servers"/],
  ]);
  expect(readFileSync(box.path('home/.gemini/settings.json'), 'utf8')).not.toContain('project-index');
});

test('its config and its calls', async () => {
  const box = importHistory(sandbox(), 'plug', COMMITS).config({
    plug: { root: 'plug', versions: ['v1.*', 'release/1'], history: 10, comments: true },
    old: { root: 'plug', ref: 'v1.0' },
  });
  const { search, read } = await box.build().connect();
  const exact = { mode: 'exact', files_only: true };
  for (const [query, args, reply] of [
    [
      'ADD_TAX',
      { mode: 'usages', path: 'plug' },
      /^plug\/src\/tax\.ts:1-3 {2}addTax\n1: .*cart\.py:1-2 {2}total\n2: /s,
    ],
    ['net *', { mode: 'exact', path: 'plug', context: 1 }, /\n1- export.*\n2: .*\n3- \}$/],
    ['return', { mode: 'exact', limit: 1 }, /\n\[total: 4 lines in 4 files; .*\]\n\[more: offset=1\]$/],
    ['# Tax', { ...exact, path: '{old,plug}', exclude: 'b.md' }, /^old\/a\.md {2}1\nplug\/a\.md {2}1$/],
    ['# Tax', { ...exact, path: '!a.md' }, /^plug\/b\.md {2}1$/],
    ['# Tax', { ...exact, path: 'ol*/' }, /^old\/a\.md {2}1$/],
    ['1.08', { ...exact, path: 'plug@v1.*/src/tax.ts' }, /^plug@v1\.0\/src\/tax\.ts {2}1$/],
    ['addTax', { ...exact, path: '{plug@v1.0,plug@v1.1}' }, /^plug@v1\.\d\/.*\nplug@v1\.\d\/.*$/],
    ['tax', { kind: 'docs', path: 'plug' }, /\n\[also: plug\/[ab]\.md:1-1\]/],
    ['Kafka', {}, /^\[absent: Kafka/m],
    ['rate', { path: 'plug@history' }, /^plug@history\/\w+:.*Raise the rate/],
  ])
    expect(await search(query, args), JSON.stringify([query, args])).toMatch(reply);

  const [id] = /^\w+(?= .*Raise the rate)/m.exec(await read('plug@history'));
  for (const [path, args, reply] of [
    ['b.md', {}, /^plug\/b\.md:1-1 of 1/],
    ['plug/**/*.md', {}, /\nplug\/a\.md\nplug\/b\.md$/],
    ['plug/src/tax.ts', { section: ':outline' }, /\n1-3 .*addTax/],
    ['plug/src/tax.ts', { section: ':history' }, /Raise the rate\n.*Start/],
    ['plug@1.0/src/tax.ts', {}, /1\.08/],
    ['plug@release/1/a.md', {}, /\n# Old tax$/],
    ['plug@v1.0..v1.1', {}, /\nA b\.md {2}\+1 -0\n.*M src\/tax\.ts {2}\+1 -1\n.*Raise the rate/s],
    ['plug@v1.0../src', {}, /\nM src\/tax\.ts /],
    ['plug@..v1.0', {}, /\nD b\.md /],
    ['plug@v1.0..v1.1/src/tax.ts', {}, /\n- +return net \* 1\.08;\n\+ +return net \* 1\.1;\n/],
    [`plug@history/${id}`, {}, /\nRaise the rate\n2023-11-15 {2}Aki Sato\n.*M src\/tax\.ts/s],
  ])
    expect(await read(path, args), path).toMatch(reply);
});
