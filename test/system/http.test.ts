import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SCOPE } from '../support/issuer.ts';
import { CLI, FIXTURES, REPOSITORY, sandbox } from '../support/sandbox.ts';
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

test.each([
  [
    "with the issuer's token",
    'export TOKEN=$(cat ../token); codex mcp add project-index --url "$URL" --bearer-token-env-var TOKEN',
  ],
  [
    'by signing in itself',
    `codex mcp add project-index --url "$URL" >../login.log 2>&1 & login=$!
    until_there 'grep -q /auth? ../login.log'
    issuer browse "$(grep -o 'http://127.0.0.1:9000/auth?[^ ]*' ../login.log)"
    wait $login`,
  ],
])('Codex calls a server with sign-in %s, and sees only the projects of its group', (_, register) => {
  const resource = 'http://127.0.0.1:8081/mcp';
  const oauth = { issuer: 'http://127.0.0.1:9000', resource, scopes: [SCOPE], groups: { 'billing-team': ['bill*'] } };
  const box = sandbox({ 'team.json': JSON.stringify({ http: { oauth } }) }).build(...FIXTURES);
  const prepare = `issuer() { "$REPOSITORY/node_modules/.bin/tsx" "$ISSUER" "$@"; }
    until_there() { for attempt in $(seq 400); do $1 && return; sleep 0.1; done; tail ../*.log; exit 1; }
    issuer serve "$URL" ../token >../issuer.log 2>&1 &
    until_there 'test -s ../token'
    node "$CLI" serve --config ../team.json --http 8081 --log ../calls.jsonl 2>../server.log &
    until_there 'grep -qs Serving ../server.log'
    ${register}
    echo 'required = true' >>"$HOME/.codex/config.toml"`;
  const calls = [
    ['search_files', { query: '金額を間違えた請求書を訂正するには' }],
    ['read_file', { path: '' }],
  ];
  const env = { CLI, REPOSITORY, URL: resource, ISSUER: join(REPOSITORY, 'test/system/issuer-process.ts') };

  const { firstRequest, outputs } = runCodex(box, prepare, calls, { ...env, BROWSER: 'true' });

  expect(firstRequest).toContain('other projects (billing)');
  expect(outputs).toEqual([expect.stringContaining('請求書の訂正'), expect.not.stringContaining('shop/')]);
  expect(readFileSync(box.path('calls.jsonl'), 'utf8')).toContain('"subject":"alice"');
});
