import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually } from '../freshness/support.ts';
import { REPOSITORY, sandbox } from '../support/sandbox.ts';

const FILES = { 'app/a.md': 'walrus one\n', 'app/hr/pay.md': 'walrus salary\n' };
const searchText = async (server, query) => (await server.call('search_files', { query })).text;

/** An index from a machine that was too busy to read `app/word.docx` in time. */
function withCostlyDocument() {
  const box = sandbox(FILES);
  cpSync(join(REPOSITORY, 'test/data/documents/word.docx'), box.path('app/word.docx'));
  box.write({
    'busy.cjs': `const { setTimeout } = globalThis;
      globalThis.setTimeout = (work, ms, ...rest) => setTimeout(work, ms === 120_000 ? 0 : ms, ...rest);`,
  });
  box.spawn(['build', 'app'], { env: { ...box.env, NODE_OPTIONS: '--require ./busy.cjs' } });
  expect(box.skipped()).toEqual({ 'word.docx': 'too-costly' });
  return box;
}

test('a document that hit a limit on a busy machine is tried again by the next build', () => {
  expect(withCostlyDocument().build().served()).toContain('app/word.docx');
});

test.each([
  ['not on the same day', undefined, false],
  ['on a later day', '2020-01-01T00:00:00.000Z', true],
])('a watcher tries it again: %s', async (_, builtAt, isServed) => {
  const box = withCostlyDocument();
  const manifest = box.manifest();
  manifest.projects[0].builtAt = builtAt ?? new Date(Date.now() + 60_000).toISOString();
  box.write({ 'index.json': JSON.stringify(manifest), 'app/new.md': 'narwhal\n' });
  await box.connect('--watch', '--index', 'index.json');
  await eventually(() => box.served()).toContain('app/new.md');
  expect(box.served().includes('app/word.docx')).toBe(isServed);
});

test('serving two folders with one missing serves the other, says so, and picks it up when it comes', async () => {
  const box = sandbox(FILES);
  const server = await box.connect('app', 'lib');
  await eventually(() => searchText(server, 'walrus')).toContain('app/a.md');
  expect(await server.read('')).toMatch(/^lib.*(stale|unreachable)/m);
  box.write({ 'lib/l.md': 'narwhal\n' });
  await eventually(() => searchText(server, 'narwhal')).toMatch(/^lib\/l.md[^[]*$/);
});

test.each([
  ['a missing root', { lib: { root: 'missing' } }],
  ['a project with no file to index', { lib: { root: 'empty' } }],
])('an exclusion applies when the same edit of a watched config adds %s', async (_, more) => {
  const box = sandbox({ ...FILES, 'empty/a.dat': '\0\0\0\0' }).config({ app: { root: 'app' } });
  const server = await box.build().connect('--watch', '--config', 'project-index.config.json');
  box.config({ app: { root: 'app', exclude: ['hr'] }, ...more });
  await eventually(() => box.served()).toEqual(['app/a.md']);
  expect(await server.search('walrus')).not.toContain('salary');
  box.write({ 'app/new.md': 'narwhal\n' });
  await eventually(() => box.served()).toEqual(['app/a.md', 'app/new.md']);
});

test('a project that a watched config drops is gone, even if the one in its place is missing', async () => {
  const box = sandbox(FILES).config({ app: { root: 'app' } });
  const server = await box.build().connect('--watch', '--config', 'project-index.config.json');
  box.config({ lib: { root: 'missing' } });
  await eventually(() => box.served()).toEqual([]);
  expect(await server.read('')).toMatch(/\[stale: .*lib/);
});
