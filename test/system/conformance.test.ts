import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startHttp } from '../http/support.ts';
import { FIXTURES, REPOSITORY, sandbox } from '../support/sandbox.ts';

const TOOLS = join(REPOSITORY, '.cache', 'conformance');
const NODE_22 = join(REPOSITORY, '.cache', 'node-22', 'bin', 'node');
const BOTH = ['dns-rebinding-protection', 'resources-list', 'tools-list'];
const APPLICABLE = {
  '2025-11-25': [...BOTH, 'ping', 'server-initialize'],
  '2026-07-28': [
    ...BOTH,
    'caching',
    'http-header-validation',
    'sep-2164-resource-not-found',
    'server-sse-multiple-streams',
    'server-stateless',
  ],
};

/** The scenarios and single checks in the docs' table of what does not apply. */
const EXCUSED = readFileSync(join(REPOSITORY, 'docs', 'http.md'), 'utf8')
  .split('| Does not apply')[1]
  .split('\n\n')[0]
  .match(/^\|[^|]*/gm)
  .flatMap((cell) => [...cell.matchAll(/`(.+?)`/g)].map(([, name]) => new RegExp(`^${name.replace('*', '.*')}$`)));
const isExcused = (name) => EXCUSED.some((pattern) => pattern.test(name));

test.each(Object.entries(APPLICABLE))('the official suite passes for %s', async (version, applicable) => {
  const box = sandbox().build(...FIXTURES);
  const { url } = await startHttp(box);
  const args = ['server', '--url', url, '--suite', 'all', '--spec-version', version, '--output-dir', box.path('out')];
  const suite = [join(TOOLS, 'node_modules', '.bin', 'conformance'), ...args];
  // Its status is 1, since it also runs what does not apply.
  await new Promise((resolve) => execFile(NODE_22, suite, { cwd: box.dir }, resolve));

  const scenarios = readdirSync(box.path('out'))
    .map((folder) => ({
      name: folder.replace(/^server-|-[\d-]{10}T[\d-]+Z$/g, ''),
      checks: JSON.parse(readFileSync(box.path('out', folder, 'checks.json'), 'utf8')),
    }))
    // One scenario needs a session only in the older revision, and then says so.
    .filter(({ name, checks }) => !isExcused(name) && !checks.some(({ id }) => id.endsWith('-streams-session')));
  expect(scenarios.map(({ name }) => name).sort()).toEqual(applicable.toSorted());
  for (const { name, checks } of scenarios) {
    expect(checks.filter(({ status, id }) => status === 'FAILURE' && !isExcused(id))).toEqual([]);
    expect(
      checks.map(({ status }) => status),
      name,
    ).toContain('SUCCESS');
  }
});
