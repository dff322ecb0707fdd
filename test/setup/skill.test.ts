import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FIXTURES, REPOSITORY, sandbox } from '../support/sandbox.ts';

const SKILL = readFileSync(join(REPOSITORY, 'skills/project-index/SKILL.md'), 'utf8');

test('the skill is named for its folder, and says when to use it in at most 1,024 characters', () => {
  expect(SKILL).toMatch(/^---\nname: project-index\ndescription: (?!.*: ).{100,1024}\n---\n/);
});

test('every call that the skill shows finds something in the fixtures', async () => {
  const box = sandbox();
  cpSync(FIXTURES[0], box.path('billing'), { recursive: true });
  box.commit('billing').git('billing', 'tag', 'v1.2');
  box.write({ 'billing/src/tax.ts': 'export const RATE = 0.1;\n' }).commit('billing').git('billing', 'tag', 'v1.3');
  const server = await box.build('billing', '--versions', 'v*', '--history', 'all').build(FIXTURES[1]).connect();
  const calls = [...SKILL.matchAll(/`(\{".*?\})`/g)].map(([, json]) => JSON.parse(json));
  expect(calls.length).toBeGreaterThan(10);
  for (const args of calls) {
    const { text } = await server.call('query' in args ? 'search_files' : 'read_file', args);
    expect(text, JSON.stringify(args)).not.toMatch(/^\[/);
  }
});
