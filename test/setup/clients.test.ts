import { chmodSync, existsSync, lstatSync, readFileSync, symlinkSync } from 'node:fs';
import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { CLI } from '../support/sandbox.ts';
import { CODEX_STAND_IN, codexEntry, flagOf, home, installCommand } from './home.ts';

const ENTRY = { command: process.execPath, args: [CLI, 'serve', 'shop'] };
const servers = (entry = ENTRY, rest = {}) => JSON.stringify({ mcpServers: { 'project-index': entry }, ...rest });

test.each([
  ['antigravity', 'mcpServers'],
  ['cursor', 'mcpServers'],
  ['devin', 'mcpServers'],
  ['vscode', 'servers'],
  ['windsurf', 'mcpServers'],
  ['kiro', 'mcpServers'],
  ['zed', 'context_servers'],
])('a snippet for %s is found where setup says to paste it, and --remove takes it out', (client, key) => {
  const box = home();
  const { stdout, stderr } = box.run('setup', client, 'shop', '--print');
  const file = relative(box.dir, /^This belongs in (.*)\.$/m.exec(stderr)[1]);
  expect(Object.keys(JSON.parse(stdout))).toEqual([key]);
  expect(box.write({ [file]: stdout }).ok('setup', client, '--remove')).toContain('serve --watch');
  expect(JSON.parse(readFileSync(box.path(file), 'utf8'))).toEqual({ [key]: {} });
  expect(box.run('setup', client, '--remove')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no server'),
  });
});

test.each([
  ['first', '\n  §,\n  // About b, the other.\n  "b": {}\n', '\n  // About b, the other.\n  "b": {}\n'],
  ['last', '\r\n  "a": {}, // 😀, mine\r\n  §\r\n', '\r\n  "a": {} // 😀, mine\r\n'],
  ['before a brace', '\n  "a": {}, // mine\n  §', '\n  "a": {} // mine\n  '],
  ['in the middle', '"a": {}, § /* , */, "b": {},', '"a": {},  /* , */ "b": {},'],
])('--remove keeps the BOM, the other servers and every comment, when ours is %s', (_, before, after) => {
  const settings = (members) => `\uFEFF// Mine\n{"mcpServers": {${members}}}`;
  const file = 'home/.cursor/mcp.json';
  const box = home({ [file]: settings(before.replace('§', `"project-index": ${JSON.stringify(ENTRY)}`)) });
  box.ok('setup', 'cursor', '--remove');
  expect(readFileSync(box.path(file), 'utf8')).toBe(settings(after));
});

test('setup and --remove give back a settings file byte for byte, and a second setup keeps what the user added', () => {
  const file = 'home/.copilot/mcp-config.json';
  const original = '\uFEFF// 設定\r\n{\r\n\t"mcpServers": {\r\n\t\t"other": { "command": "x" } // mine\r\n\t}\r\n}\r\n';
  const box = home({ [file]: original });
  const text = () => readFileSync(box.path(file), 'utf8');
  expect(box.ok('setup', 'copilot', 'shop')).toContain('Registered "project-index" with Copilot CLI');
  expect(text()).not.toMatch(/[^\r]\n/);
  box.write({ [file]: text().replace('"*"', '"read_file"') }).ok('setup', 'copilot', '--project', 'shop');
  expect(text()).toMatch(/"--project",\s+"shop".*"read_file"/s);
  box.ok('setup', 'copilot', '--remove');
  expect(text()).toBe(original);
});

test.each([
  ['settings.json:1: not valid JSON', '{ "mcpServers": {'],
  ['mcpServers is not a JSON object', '{ "mcpServers": [] }'],
])('setup does not touch a file of which it says "%s"', (cause, text) => {
  const box = home({ 'home/.gemini/settings.json': text });
  expect(box.run('setup', 'gemini', 'shop')).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
  expect(readFileSync(box.path('home/.gemini/settings.json'), 'utf8')).toBe(text);
});

test.skipIf(process.platform === 'win32')('--remove edits the target of a link, and keeps its permissions', () => {
  const box = home({ 'dotfiles/mcp.json': servers(), 'home/.cursor/.keep': '' });
  const [target, link] = [box.path('dotfiles/mcp.json'), box.path('home/.cursor/mcp.json')];
  chmodSync(target, 0o640);
  symlinkSync(target, link);
  box.ok('setup', 'cursor', '--remove');
  expect(readFileSync(target, 'utf8')).toBe('{"mcpServers":{}}');
  expect([lstatSync(link).isSymbolicLink(), lstatSync(target).mode & 0o777]).toEqual([true, 0o640]);
});

test.each([
  ['not valid JSON', Buffer.from(servers().slice(0, -1))],
  ['not UTF-8', Buffer.from(`// café\n${servers()}`, 'latin1')],
  ['not UTF-8', Buffer.from(`\uFEFF${servers()}`, 'utf16le')],
])('--remove does not touch a file that is %s (%#)', (cause, bytes) => {
  const box = home({ 'home/.cursor/mcp.json': bytes });
  expect(box.run('setup', 'cursor', '--remove')).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
  expect(readFileSync(box.path('home/.cursor/mcp.json'))).toEqual(bytes);
});

test("--remove leaves another program's server, and a repository's file, as they are", () => {
  const files = { 'home/.cursor/mcp.json': servers({ command: 'other' }), '.cursor/mcp.json': servers() };
  const box = home(files);
  for (const [flags, status, cause] of [
    [[], 1, 'not a server that setup registers'],
    [['--here'], 1, 'never writes in a repository'],
    [['shop'], 2, 'only with --name and --here'],
  ]) {
    const outcome = box.run('setup', 'cursor', '--remove', ...flags);
    expect(outcome).toMatchObject({ status, stderr: expect.stringContaining(cause) });
  }
  for (const [file, text] of Object.entries(files)) expect(readFileSync(box.path(file), 'utf8')).toBe(text);
});

test('setup fails for a server that is switched off, and --remove says what remains', () => {
  const box = home().write({ 'src/a/a.md': 'a', 'src/b/b.dat': '\0\0' });
  installCommand(box, 'codex', CODEX_STAND_IN);
  const env = box.env;
  box.env = { ...env, PATH: process.env.PATH };
  box.commit('src/a').commit('src/b').env = env;
  const words = box.ok('setup', 'codex', '--each', 'src', '--untracked', '--print').trim().split(' ').slice(5);
  const [command, ...args] = words.map((word) => word.replace(/^["']|["']$/g, ''));
  box.write({ 'bin/project-index.json': JSON.stringify({ enabled: false, transport: { command, args } }) });
  expect(box.run('setup', 'codex', '--each', 'src', '--untracked')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/all of that config \(a\).*FAILED +It is switched off.*enabled = false/s),
  });

  const remaining = ['--config', '--index'].map((flag) => flagOf(codexEntry(box), flag));
  expect(Object.keys(JSON.parse(readFileSync(remaining[0], 'utf8')).projects)).toEqual(['a']);
  expect(box.ok('setup', 'codex', '--remove')).toContain(remaining.map((path) => `\n  ${path}`).join(''));
  expect([box.path('bin/project-index.json'), ...remaining].map(existsSync)).toEqual([false, true, true]);
});

const OFF = ['project-index'];
test.each([
  ['claude', (dir) => ({ 'home/.claude.json': servers(ENTRY, { projects: { [dir]: { disabledMcpServers: OFF } } }) })],
  [
    'claude',
    () => ({ '.mcp.json': servers(), '.claude/settings.local.json': JSON.stringify({ disabledMcpjsonServers: OFF }) }),
  ],
  ['gemini', () => ({ 'home/.gemini/settings.json': servers(ENTRY, { mcp: { excluded: OFF } }) })],
  ['gemini', () => ({ 'home/.gemini/settings.json': servers(ENTRY, { mcp: { allowed: ['other'] } }) })],
  [
    'gemini',
    () => ({
      'home/.gemini/settings.json': servers(),
      'home/.gemini/mcp-server-enablement.json': '{ "project-index": { "enabled": false } }',
    }),
  ],
  [
    'copilot',
    () => ({
      'home/.copilot/mcp-config.json': servers(),
      'home/.copilot/settings.json': JSON.stringify({ disabledMcpServers: OFF }),
    }),
  ],
  ['opencode', () => ({ 'opencode.json': '{ "mcp": { "project-index": { "enabled": false } } }' })],
  ['kiro', () => ({ 'home/.kiro/settings/mcp.json': servers({ ...ENTRY, disabled: true }) })],
])('doctor notices a server that %s has switched off (%#)', (client, files) => {
  const box = home();
  expect(box.write(files(box.dir)).run('doctor', client)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/FAILED +It is switched off.*\n {2}cure {5}\S/),
  });
});

test('doctor checks a server in .mcp.json once, and starts it only if it is this program', () => {
  const box = home({ '.mcp.json': servers() });
  expect(box.ok('doctor').match(/\.mcp\.json|answered in/g)).toEqual(['.mcp.json', 'answered in']);
  box.write({ '.mcp.json': servers({ command: process.execPath, args: ['-e', 'fs.writeFileSync("ran", "")'] }) });
  expect(box.run('doctor', 'claude').stdout).toContain('It was not started');
  expect(existsSync(box.path('ran'))).toBe(false);
});

test('of two equal keys, setup and --remove edit the one in force', () => {
  const file = 'home/.gemini/settings.json';
  const original = '{\n  "mcpServers": { "old": {} },\n  "mcpServers": {\n    "other": {}\n  }\n}\n';
  const box = home({ [file]: original });
  const text = () => readFileSync(box.path(file), 'utf8');
  box.ok('setup', 'gemini', 'shop');
  expect(Object.keys(JSON.parse(text()).mcpServers)).toEqual(['other', 'project-index']);
  box.ok('setup', 'gemini', '--remove');
  expect(text()).toBe(original);
});

test('an entry that Claude Code will not take leaves the old one, with its limit', () => {
  const box = home();
  const [, config] = /--config ['"]?(.*?)['"]? --index/.exec(box.ok('setup', 'claude', 'shop', '--print'));
  const args = [CLI, 'serve', '--config', config, '--project', 'shop'];
  box.write({ 'home/.claude.json': servers({ command: 'old-node', args }) });
  const script = `fs.appendFileSync('calls.txt', process.argv.slice(2).join(' ') + '\\n');
    if (process.argv.includes('--watch')) process.exit(1);`;
  installCommand(box, 'claude', `const fs = require('node:fs'); ${script}`);
  expect(box.run('setup', 'claude', 'shop').status).toBe(1);
  expect(readFileSync(box.path('calls.txt'), 'utf8')).toMatch(
    /^mcp remove .*\n.*\nmcp add .* old-node .*--project shop\n$/,
  );
});
