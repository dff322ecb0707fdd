import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, onTestFinished, test } from 'vitest';
import { CLI, sandbox } from '../support/sandbox.ts';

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
  const box = sandbox().buildFixtures();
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
  expect(tools.map(({ _meta }) => _meta)).toEqual(tools.map(() => ({ 'anthropic/alwaysLoad': true })));
  expect(client.getInstructions()).toContain('billing, shop');
  expect(tools[0].description).toMatch(/outside your working folder.*: billing, shop\.$/);

  const found = await client.callTool({ name: 'search_files', arguments: { query: 'who approves a large refund' } });
  expect(found.structuredContent).toBeUndefined();
  expect(found.content).toEqual([
    { type: 'text', text: expect.stringMatching(/^shop\/docs\/refunds.md:7-9 {2}Refunds > Approval\n7: /) },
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

test('the tool list and the instructions keep to their limits, however many projects there are', async () => {
  const some = (count, nameOf) => Array.from({ length: count }, (_, at) => nameOf(at));
  const families = [
    [some(40, (at) => `service-number-${at}`), /service-number-0, .* and \d+ more/],
    [some(40, (at) => `${at}`), /0, 1, .* and \d+ more/],
    [some(12, (at) => `請求書基盤${at}`), /請求書基盤0.* and \d+ more/],
    [some(12, (at) => `KSK_wms.btch${at}`), /KSK_wms.btch0, .* and \d+ more/],
    [['鬱'.repeat(40)], /^[^鬱]*$/],
  ];
  const all = families.flatMap(([names]) => names);
  const box = sandbox(Object.fromEntries(all.map((name) => [`${name}/a.md`, 'text']))).build(...all);
  for (const [names, shown] of families) {
    const { client } = await box.connect(...names.flatMap((name) => ['--project', name]));
    const [{ tools }, instructions] = [await client.listTools(), client.getInstructions()];
    for (const text of [instructions, tools[0].description]) expect(text).toMatch(shown);
    // Codex shows one line of 250 characters.
    expect(instructions).toMatch(/^.{1,250}$/);
    expect(encode(JSON.stringify({ tools })).length).toBeLessThanOrEqual(480);
    expect(encode(JSON.stringify({ tools, instructions })).length).toBeLessThanOrEqual(550);
  }
});
