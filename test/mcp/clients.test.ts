import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, FIXTURES, sandbox } from '../support/sandbox.ts';

const info = { name: 'test', version: '1' };

test.each([
  ['@modelcontextprotocol/sdk', () => new OlderClient(info), OlderTransport],
  ['@modelcontextprotocol/client with initialize', () => new Client(info), StdioClientTransport],
  [
    '@modelcontextprotocol/client on 2026-07-28',
    () => new Client(info, { versionNegotiation: { mode: 'auto' } }),
    StdioClientTransport,
  ],
])('%s lists the tools, searches and reads', async (_, createClient, Transport) => {
  const box = sandbox().build(...FIXTURES);
  const client = createClient();
  await client.connect(
    new Transport({ command: process.execPath, args: [CLI, 'serve', '--index', box.path('index.json')] }),
  );
  onTestFinished(() => client.close());

  const { tools } = await client.listTools();
  expect(tools.map(({ name, annotations, outputSchema }) => [name, annotations, outputSchema])).toEqual([
    ['search_files', { readOnlyHint: true }, undefined],
    ['read_file', { readOnlyHint: true }, undefined],
  ]);
  expect(client.getInstructions()).toContain('billing, shop');

  const found = await client.callTool({ name: 'search_files', arguments: { query: 'who approves a large refund' } });
  expect(found.structuredContent).toBeUndefined();
  expect(found.content).toEqual([
    { type: 'text', text: expect.stringMatching(/^shop\/docs\/refunds.md:7-9 {2}Refunds > Approval\n9: /) },
  ]);

  const read = await client.callTool({ name: 'read_file', arguments: { path: 'billing/docs/payments.md:3-5' } });
  expect(read.content[0].text).toBe(
    'billing/docs/payments.md:3-5 of 15  入金 > 支払期限\n## 支払期限\n\n支払期限は、発行した月の翌月末日です。',
  );
});

test('the newer client gets 2026-07-28', async () => {
  const { client } = await sandbox().connect();
  expect(client.getNegotiatedProtocolVersion()).toBe('2026-07-28');
});

test('the tool list and the instructions for one project take at most 400 tokens', async () => {
  const { client } = await sandbox().build(FIXTURES[0]).connect();
  const { tools } = await client.listTools();
  expect(encode(JSON.stringify({ tools, instructions: client.getInstructions() })).length).toBeLessThanOrEqual(400);
});

test('the instructions are one line within what Codex shows, however many projects there are', async () => {
  const names = Array.from({ length: 40 }, (_, at) => `service-number-${at}`);
  const box = sandbox(Object.fromEntries(names.map((name) => [`${name}/a.md`, 'text']))).build(...names);
  const instructions = (await box.connect()).client.getInstructions();
  expect(instructions).toMatch(/^.*service-number-0, .* and \d+ more.*search_files.*$/);
  expect(instructions.length).toBeLessThanOrEqual(250);
});
