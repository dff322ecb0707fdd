import { readFileSync } from 'node:fs';
import { UriTemplate } from '@modelcontextprotocol/client';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const FILES = {
  'billing/README.md': '# Billing\n\nIssues invoices and matches the payments for them.\n',
  'billing/docs/invoices.md': 'one\ntwo\nthree\n',
  'billing/docs/old/notes.md': 'notes\n',
  'billing/.env': 'TOKEN=unserved\n',
  'hr/salaries.md': 'unserved\n',
};

async function serving(files, buildArgs, ...serveArgs) {
  const box = sandbox(files).build(...buildArgs);
  const server = await box.connect(...serveArgs);
  const { client } = server;
  const [{ uriTemplate }] = (await client.listResourceTemplates()).resourceTemplates;
  const fetch = async (uri) => (await client.readResource({ uri })).contents[0].text;
  return {
    ...server,
    box,
    fetch,
    attach: (path) => fetch(new UriTemplate(uriTemplate).expand({ path })),
    complete: async (value) =>
      (await client.complete({ ref: { type: 'ref/resource', uri: uriTemplate }, argument: { name: 'path', value } }))
        .completion,
  };
}

test('each project is a resource that reads as its overview, and the tools stay two', async () => {
  const { client, fetch, read } = await serving(FILES, ['請求 #1=billing', 'hr']);
  const { resources } = await client.listResources();
  expect(resources.map(({ name }) => name)).toEqual(['hr', '請求 #1']);
  expect(await fetch(resources[1].uri)).toBe(await read('請求 #1'));
  expect((await client.listTools()).tools).toHaveLength(2);
});

test('awkward paths survive the template', async () => {
  const paths = ['案件 (旧) [v1]/ガイド.md', 'app/[id]/page.tsx', 'C#/a+b&c.md', '100%.md', '%41.md', 'A.md'];
  const { attach, fetch, complete } = await serving(Object.fromEntries(paths.map((path) => [`p/${path}`, path])), [
    'p',
  ]);
  for (const path of paths) {
    expect(await attach(`p/${path}`)).toBe(`p/${path}:1-1 of 1\n${path}`);
    expect((await complete(`p/${path}`.normalize('NFD').slice(0, -1))).values).toEqual([`p/${path}`]);
  }
  for (const path of paths.slice(0, 4)) expect(await fetch(`project-index:///p/${path}`)).toContain(`\n${path}`);
});

test('a long file is cut at the reply limit, and a range reads on', async () => {
  const { attach } = await serving({ 'p/long.md': '長い行です。\n'.repeat(3000) }, ['p']);
  const text = await attach('p/long.md');
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(10_000);
  expect(text).toMatch(/\[more: start_line=\d+\]$/);
  expect(await attach('p/long.md:3000-3000')).toBe('p/long.md:3000-3000 of 3000\n長い行です。');
});

test('the whitelist and --project hold for reading, listing and completing', async () => {
  const { client, box, attach, fetch, complete } = await serving(FILES, ['billing', 'hr'], '--project', 'billing');
  for (const path of [
    'billing/.env',
    'hr',
    'hr/salaries.md',
    'billing/../hr/salaries.md',
    box.path('hr/salaries.md'),
  ]) {
    await expect(attach(path)).rejects.toMatchObject({ code: -32602 });
  }
  await expect(fetch(`file://${box.path('billing/README.md')}`)).rejects.toThrow('No such resource');
  expect((await client.listResources()).resources.map(({ name }) => name)).toEqual(['billing']);
  for (const typed of ['hr', 'salar', 'billing/.e']) expect((await complete(typed)).values).toEqual([]);
});

test('completion goes a step at a time, and else finds a part of a path', async () => {
  const { complete } = await serving(FILES, ['billing', 'hr']);
  expect(await complete('')).toEqual({ values: ['billing/', 'hr/'], hasMore: false });
  expect((await complete('billing/')).values).toEqual(['billing/README.md', 'billing/docs/']);
  expect((await complete('Billing\\docs\\')).values).toEqual(['billing/docs/invoices.md', 'billing/docs/old/']);
  expect((await complete('invoi')).values).toEqual(['billing/docs/invoices.md']);
});

test('completion is bounded in count, bytes and input', async () => {
  const names = Array.from({ length: 150 }, (_, n) => [`p/short/${n}.md`, `p/long/${'長'.repeat(70)}${n}.md`]).flat();
  const { complete } = await serving(Object.fromEntries(names.map((name) => [name, 'text'])), ['p']);
  for (const typed of ['p/short/', 'short']) {
    const { values, hasMore } = await complete(typed);
    expect([values.length, hasMore]).toEqual([100, true]);
  }
  const long = await complete('p/long/');
  expect(long.hasMore).toBe(true);
  expect(Buffer.byteLength(long.values.join(''))).toBeLessThanOrEqual(10_000);
  await expect(complete('x'.repeat(1001))).rejects.toThrow('limit of 1000');
});

test('--log records what resources served', async () => {
  const { box, attach, complete } = await serving(FILES, ['billing'], '--log', 'calls.jsonl');
  await attach('billing/docs/invoices.md');
  await complete('billing/R');
  const records = readFileSync(box.path('calls.jsonl'), 'utf8').trim().split('\n');
  expect(records.map((line) => JSON.parse(line))).toMatchObject([
    { tool: 'read_file', served: [{ path: 'billing/docs/invoices.md', first: 1, last: 3 }] },
    { tool: 'completion/complete', served: [{ path: 'billing/README.md' }] },
  ]);
});

test('before the first build the list is empty, and a read says why', async () => {
  const { client } = await sandbox().connect();
  expect((await client.listResources()).resources).toEqual([]);
  await expect(client.readResource({ uri: 'project-index:///billing' })).rejects.toThrow('no index yet');
});
