import { expect, test } from 'vitest';
import { COSTLY_REGEXES, request } from '../limits/hostile.ts';
import { hostileServer } from '../limits/hostile-server.ts';

const hostile = hostileServer();
const { search } = hostile;

test('a search stops at its time limit, and other calls are answered meanwhile', async () => {
  const { server } = hostile;
  server.child.stdin.write(`${request(1, 'search_files', { query: COSTLY_REGEXES[1], mode: 'regex' })}\n`);
  expect((await server.ask(request(2, 'read_file', { path: 'p/small.md' }))).id).toBe(2);
  expect((await server.next()).result.content[0].text).toMatch(
    /\[incomplete: stopped at the 2 s limit.*narrower path\]/,
  );
});

test.each(COSTLY_REGEXES)('%s is given up on a line of 2 MiB, or fails to match it', async (query) => {
  expect(await search(query, { mode: 'regex', path: 'p/long' })).toMatch(/^\[(No match|incomplete)/);
});

test('a regex that makes other engines backtrack for ever is simply answered', async () => {
  expect(await search('^(a+)+$', { mode: 'regex', path: 'p/long/same.txt' })).toMatch(/^\[(No match|incomplete)/);
  expect(await search('^(n+)+eedle$', { mode: 'regex', path: 'p/small.md' })).toContain('3: needle');
});
