import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { home, projectsIn } from '../setup/home.ts';
import { CLI, REPOSITORY } from '../support/sandbox.ts';

/** The real clients, with a cleared environment, a new home and no network. */
function withClients() {
  const box = home({ 'home/.codex/config.toml': 'check_for_update_on_startup = false\n' });
  box.env.PATH = '/usr/bin:/bin';
  box.commit('work');
  mkdirSync(box.path('work', 'deep'));
  const bins = ['codex', 'claude'].map((client) => join(REPOSITORY, '.cache', client, 'node_modules', '.bin'));
  const env = {
    HOME: box.path('home'),
    CODEX_HOME: box.path('home', '.codex'),
    PATH: [...bins, dirname(process.execPath), '/usr/bin', '/bin'].join(':'),
  };
  const run = (folder, ...words) => {
    const options = { cwd: box.path(folder), env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] };
    const { status, stdout, stderr } = spawnSync('unshare', ['-n', ...words], options);
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  };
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
});
