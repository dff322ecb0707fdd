import { expect, test } from 'vitest';
import { CLI, FIXTURES, sandbox } from '../support/sandbox.ts';
import { runCodex } from './codex.ts';

test('Codex reaches the server by URL, with a token', () => {
  const box = sandbox().build(...FIXTURES);
  // Codex has a network of its own, so every port is free.
  const prepare = `PROJECT_INDEX_TOKEN=$TEAM_TOKEN node "$CLI" serve --index ../index.json --http 8081 2>../server.log &
    for attempt in $(seq 300); do grep -qs Serving ../server.log && break; sleep 0.1; done
    codex mcp add project-index --url http://127.0.0.1:8081/mcp --bearer-token-env-var TEAM_TOKEN
    echo 'required = true' >>"$CODEX_HOME/config.toml"`;
  const calls = [
    ['search_files', { query: '金額を間違えた請求書を訂正するには' }],
    ['read_file', { path: 'billing/docs/payments.md', section: '督促' }],
  ];

  const { firstRequest, outputs } = runCodex(box, prepare, calls, { CLI, TEAM_TOKEN: 'open-sesame' });

  expect(firstRequest).toContain('other projects (billing, shop)');
  expect(outputs).toEqual([expect.stringContaining('請求書の訂正'), expect.stringContaining('督促メール')]);
});
