import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY, sandbox } from '../support/sandbox.ts';

test.each(['README.md', 'README.ja.md'])('the calls in %s get the replies that it shows', async (page) => {
  const text = readFileSync(join(REPOSITORY, page), 'utf8');
  const examples = [...text.matchAll(/`(search_files|read_file) (\{.*?\})`.*?^```\n(.*?)\n```$/gms)];
  expect(examples).toHaveLength(3);
  const server = await sandbox().buildFixtures().connect();
  for (const [, tool, args, reply] of examples) expect((await server.call(tool, JSON.parse(args))).text).toBe(reply);
});
