import { spawnSync } from 'node:child_process';
import { closeSync, cpSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { CODEX_STAND_IN, installCommand } from '../setup/home.ts';
import { FIXTURES, REPOSITORY, Sandbox } from '../support/sandbox.ts';

const box = new Sandbox();
const env = {
  PATH: process.env.PATH,
  HOME: box.path('home'),
  LANG: 'C.UTF-8',
  WINEPREFIX: box.path('wine'),
  WINEDEBUG: '-all',
  WINEDLLOVERRIDES: 'mscoree=;mshtml=',
};
const NODE = 'C:\\Program Files\\nodejs\\node.exe';
const onDriveC = (...steps) => box.path('wine', 'drive_c', ...steps);

/** Through files, since Node under Wine cannot use a Unix pipe. */
function wine(...args) {
  const stdio = [openSync('/dev/null', 'r'), ...['out', 'err'].map((name) => openSync(box.path(name), 'w'))];
  const { status } = spawnSync('wine', args, { env, stdio, timeout: 280_000 });
  for (const descriptor of stdio) closeSync(descriptor);
  expect(status, readFileSync(box.path('err'), 'utf8')).toBe(0);
  return readFileSync(box.path('out'), 'utf8');
}

function play(scenario) {
  mkdirSync(onDriveC('作業', scenario), { recursive: true });
  const cli = 'C:\\Program Files\\project-index\\dist\\cli.js';
  return JSON.parse(wine(NODE, 'C:\\scenarios.mjs', scenario, cli, `C:\\作業\\${scenario}`));
}

beforeAll(() => {
  mkdirSync(env.HOME);
  wine('wineboot', '-i');
  wine('winecfg', '-v', 'win10');
  const copy = (from, ...to) => cpSync(join(REPOSITORY, from), onDriveC(...to), { recursive: true });
  copy('.cache/windows-node/node.exe', 'Program Files', 'nodejs', 'node.exe');
  copy('test/system/wine-scenarios.mjs', 'scenarios.mjs');
  for (const part of ['dist', 'package.json']) copy(part, 'Program Files', 'project-index', part);
}, 600_000);

afterAll(async () => {
  // Ends the processes of this prefix alone.
  spawnSync('wineserver', ['-k'], { env });
  await box.dispose();
});

const PATIENT = { timeout: 300_000 };

test('drive letters, backslashes, letter case and Japanese paths', PATIENT, () => {
  const { platform, files, found, reads, outside, status, end } = play('paths');
  expect(platform).toBe('win32');
  expect(files).toEqual(['資料/ガイド.md']);
  expect(found).toMatch(/^請求\/資料\/ガイド\.md:1-3.*3: 請求書の発行は毎月25日です。$/s);
  expect(reads).toEqual(Array(5).fill('請求/資料/ガイド.md:1-3 of 3\n# 請求\n\n請求書の発行は毎月25日です。'));
  expect(outside).toMatch(/^\[.*\]$/);
  expect(status).toContain('up to date');
  expect(end).toEqual({ status: 0, stderr: '' });
});

test('a build with workers and documents', PATIENT, () => {
  cpSync(FIXTURES[0], onDriveC('作業', 'bulk', 'billing'), { recursive: true });
  const { code, documents } = play('bulk');
  expect(code).toMatch(/^p\/src\/599\.ts:/);
  expect(documents).toMatch(/^billing\/docs\/請求システム仕様書\.xlsx:/);
});

test('rebuilds while a server has the shards open', PATIENT, () => {
  const { replacing, answers, end, shards, used } = play('rebuild');
  expect(replacing, 'an open shard cannot be replaced, as on Windows').toBe('EPERM');
  expect(answers.map((answer) => /毎月(\d+)日/.exec(answer)?.[1])).toEqual(['25', '26', '27']);
  expect(end).toEqual({ status: 0, stderr: '' });
  expect(shards).toEqual(used);
});

test('serve DIR follows changes, and clean removes its index', PATIENT, () => {
  const { first, added, deleted, end, cleaned, left } = play('follow');
  expect(first).toContain('25日');
  expect(added).toContain('p/資料/返金.md');
  expect(deleted).not.toContain('25日');
  expect(end.status, end.stderr).toBe(0);
  expect(end.stderr).not.toContain('so it is polled');
  expect(cleaned).toContain('Deleted 1 cached index');
  expect(left).toEqual([]);
});

test('setup passes its arguments whole through a .cmd shim', PATIENT, () => {
  const folder = Object.assign(Object.create(Sandbox.prototype), { dir: onDriveC('作業', 'setup') });
  installCommand(folder, 'codex', CODEX_STAND_IN, NODE);
  const { outputs, transport, doctor } = play('setup');
  expect(transport.command).toBe(NODE);
  expect(transport.args[0]).toBe('C:\\Program Files\\project-index\\dist\\cli.js');
  expect(transport.args.slice(-2)).toEqual(['--project', '請求 & 入金']);
  expect(outputs[1]).toContain('it is unchanged');
  expect(doctor).toMatch(/answered in \d+ ms: 請求 & 入金\/資料\/ガイド\.md/);
});

test("setup --each edits a client's settings, search finds its index, and --remove undoes the edit", PATIENT, () => {
  const { setup, found, settings } = play('each');
  expect(setup).toMatch(/Registered "project-index" with Gemini CLI.*answered in/s);
  expect(found).toBe('api/a.md  1\n店/b.md  1\n');
  expect(settings).toMatch(/^\/\/ Mine\r\n\{\s+"mcpServers": \{\s*\}\s+\}\r\n$/);
});
