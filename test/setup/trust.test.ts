// test/system/clients.test.ts shows that the real clients obey these settings.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLI } from '../support/sandbox.ts';
import { advisedIn, home, installCommand } from './home.ts';

const CLAUDE_STAND_IN = `
const [, action, , , name, , command, ...args] = process.argv.slice(2);
const mcpServers = action === 'add' ? { [name]: { command, args } } : {};
require('node:fs').writeFileSync(require('node:os').homedir() + '/.claude.json', JSON.stringify({ mcpServers }));`;
const SETTINGS = 'home/.claude/settings.json';

test('Claude Code is told to wait for the server, and --trust allows the two tools until --remove', () => {
  const original = '{\r\n  "permissions": {\r\n    "allow": [\r\n      "Bash(ls)"\r\n    ]\r\n  }\r\n}';
  const box = home({ [SETTINGS]: original });
  installCommand(box, 'claude', CLAUDE_STAND_IN);
  const textOf = (file) => readFileSync(box.path(file), 'utf8');
  const output = box.ok('setup', 'claude', 'shop');
  expect(JSON.parse(textOf('home/.claude.json')).mcpServers['project-index'].alwaysLoad).toBe(true);
  expect(textOf(SETTINGS)).toBe(original);

  expect(box.ok(...advisedIn(/refuses them in a headless run\.\n.*/.exec(output)[0]))).toContain('without asking');
  const ours = ['mcp__project-index__search_files', 'mcp__project-index__read_file'];
  expect(JSON.parse(textOf(SETTINGS)).permissions.allow).toEqual(['Bash(ls)', ...ours]);

  box.write({ '.claude/settings.json': '{ "permissions": { "deny": ["mcp__project-index"] } }' });
  expect(box.run('setup', 'claude', '--trust')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/does not override.*\n.*Remove "mcp__project-index" from permissions\.deny/),
  });

  expect(box.ok('setup', 'claude', '--remove', '--dry-run')).toContain('This would remove');
  expect(textOf(SETTINGS)).not.toBe(original);
  box.ok('setup', 'claude', '--remove');
  expect(textOf(SETTINGS)).toBe(original);
});

const ENTRY = { command: process.execPath, args: [CLI, 'serve', 'shop'] };
const servers = (rest) => JSON.stringify({ mcpServers: { 'project-index': { ...ENTRY, ...rest } } });
const opencode = (rest) =>
  JSON.stringify({ mcp: { 'project-index': { command: [ENTRY.command, ...ENTRY.args] } }, ...rest });

test('doctor names the setting that keeps a tool from the model', () => {
  const output = home({
    'home/.claude.json': servers(),
    [SETTINGS]: '{ "permissions": { "allow": ["mcp__project-index__*"], "ask": ["mcp__*__read_file"] } }',
    'home/.gemini/settings.json': servers({ trust: true, excludeTools: ['read_file'] }),
    'home/.copilot/mcp-config.json': servers({ tools: ['read_file'] }),
    'home/.config/opencode/opencode.json': opencode({ tools: { 'project-index*': false } }),
  }).ok('doctor');
  expect([...output.matchAll(/refuses a tool.*\n +cure +(.*)/g)].map(([, cure]) => cure)).toEqual([
    expect.stringContaining('Remove "mcp__*__read_file" from permissions.ask'),
    expect.stringContaining('Remove read_file from "excludeTools"'),
    expect.stringContaining('Add search_files to "tools"'),
    expect.stringContaining('after the rule for "project-index*"'),
  ]);
});
