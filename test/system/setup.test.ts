import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { commandLine } from '../../src/cli/shell.ts';
import { home, projectsIn } from '../setup/home.ts';
import { CLI } from '../support/sandbox.ts';
import { runOffline } from './offline.ts';

/** The real clients, with a cleared environment, a new home and no network. */
function withClients() {
  const box = home({ 'home/.codex/config.toml': 'check_for_update_on_startup = false\n' });
  box.env.PATH = '/usr/bin:/bin';
  box.commit('work');
  mkdirSync(box.path('work', 'deep'));
  const run = (folder, ...words) => runOffline(box, commandLine(words), { folder }).stdout;
  return { box, run, cli: (folder, ...args) => run(folder, process.execPath, CLI, ...args) };
}

test('Codex: registered once, and narrowed in a trusted repository', () => {
  const { box, run, cli } = withClients();
  const settings = box.path('home/.codex/config.toml');
  expect(cli('.', 'setup', 'codex', 'billing', '店=shop')).toContain('Registered "project-index" with Codex');
  expect(run('.', 'codex', 'mcp', 'get', 'project-index')).toContain(`${CLI} serve --watch`);
  appendFileSync(settings, 'required = true\n');
  const before = readFileSync(settings, 'utf8');
  expect(cli('.', 'setup', 'codex', 'billing', '店=shop')).toContain('it is unchanged');
  expect(readFileSync(settings, 'utf8')).toBe(before);

  const output = cli('work/deep', 'setup', 'codex', '--here', '--project', '店');
  expect(output).toContain(box.path('work/.codex/config.toml'));
  box.write({ 'work/.codex/config.toml': /^\[mcp_servers.*\n.*\n.*\n/m.exec(output)[0] });
  expect(projectsIn(cli('work', 'doctor', 'codex')), 'not trusted yet').toEqual(['billing', '店']);
  appendFileSync(settings, `[projects.${JSON.stringify(box.path('work'))}]\ntrust_level = "trusted"\n`);
  expect(projectsIn(cli('work/deep', 'doctor', 'codex'))).toEqual(['店']);
  expect(projectsIn(cli('.', 'doctor', 'codex'))).toEqual(['billing', '店']);

  cli('.', 'setup', 'codex', '--remove');
  expect(readFileSync(settings, 'utf8')).toMatch(/^check_for_update_on_startup = false\s+\[projects/);
});

test('Claude Code: registered once, changed, and narrowed in a repository and its worktrees', () => {
  const { box, run, cli } = withClients();
  expect(cli('.', 'setup', 'claude', 'billing', 'shop')).toContain('Registered "project-index" with Claude Code');
  expect(cli('.', 'setup', 'claude', 'billing', 'shop')).toContain('it is unchanged');

  cli('work/deep', 'setup', 'claude', '--here', '--project', 'billing');
  box.git('work', 'worktree', 'add', '-q', '../worktree');
  expect(cli('worktree', 'setup', 'claude', '--here', '--project', 'shop')).toContain('That replaces this');
  expect(run('work', 'claude', 'mcp', 'get', 'project-index')).toMatch(/Scope: Local.*Connected.*--project shop\n/s);
  expect(run('.', 'claude', 'mcp', 'get', 'project-index')).not.toContain('--project');
  expect(projectsIn(cli('work', 'doctor', 'claude'))).toEqual(['shop']);
  expect(projectsIn(cli('.', 'doctor', 'claude'))).toEqual(['billing', 'shop']);

  cli('work', 'setup', 'claude', '--here', '--remove');
  cli('.', 'setup', 'claude', '--remove');
  expect(run('work', 'claude', 'mcp', 'list')).toContain('No MCP servers');
});
