import { afterAll, beforeAll, expect, test } from 'vitest';
import { rawServer } from '../support/processes.ts';
import { Sandbox } from '../support/sandbox.ts';
import { importHistory } from '../versions/support.ts';
import { MEMORY_CAP, noise, request } from './hostile.ts';

const linesOf = (letters) => letters.replace(/./g, '$&\n');

let box;
let server;
beforeAll(() => {
  const versions = ['b', 'c'].map((letter, at) => ({
    tag: `v${at}`,
    files: {
      'million.txt': `a\n${letter}\n`.repeat(500_000),
      'small/noise.txt': linesOf(noise(30_000, 'xy')),
      'headings.md': `# first\n${'## inner\n'.repeat(50_000)}# outer\n`,
    },
  }));
  box = importHistory(new Sandbox(), 'p', versions).build('p', '--versions', 'v0');
  server = rawServer(box, [MEMORY_CAP]);
});
afterAll(() => box.dispose());

const call = async (name, args) => (await server.ask(request(1, name, args))).result.content[0].text;

test('diffs of a million lines are right, and a later call is answered first', async () => {
  const ids = [1, 2, 3];
  for (const id of ids) {
    server.child.stdin.write(`${request(id, 'read_file', { path: 'p@v0../million.txt', start_line: 1_500_001 })}\n`);
  }
  expect((await server.ask(request(4, 'read_file', { path: 'p/million.txt:999999-1000000' }))).id).toBe(4);
  for (const _ of ids) {
    expect((await server.next()).result.content[0].text).toMatch(/of 1500003 {2}diff\n a\n-b\n\+c$/);
  }
});

test('texts that are too unlike to align are said to be', async () => {
  expect(await call('read_file', { path: 'p@v0../small/noise.txt' })).toContain('too unlike to align');
  expect(await call('read_file', { path: 'p@v0../small' })).toMatch(/^M small\/noise\.txt {2}\+\d+ -\d+ at most$/m);
});

test('an outline keeps its outer sections, and says that it lacks others', async () => {
  const outline = await call('read_file', { path: 'p/headings.md', section: ':outline', start_line: 50_000 });
  expect(outline).toMatch(/of 50000 {2}outline\n50002-50002 {2}outer\n\[incomplete: .*50,000 sections/);
  expect(await call('read_file', { path: 'p/headings.md', section: 'missing' })).toContain('50,000 sections');
});

test('a name on half a million lines is paged', async () => {
  expect(await call('search_files', { query: 'c', mode: 'usages', context: 2, limit: 1, offset: 1 })).toMatch(
    /^p\/million\.txt:\d+-\d+\n3- a\n4: c\n5- a\n/,
  );
});
