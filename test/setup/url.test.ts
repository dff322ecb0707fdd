import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { startHttp } from '../http/support.ts';
import { advisedIn, CODEX_STAND_IN, filesUnder, home, installCommand, startAndListen } from './home.ts';

const SETTINGS = 'home/.gemini/settings.json';
const TOKEN = 'open_sesame_0451';

test('a shared server is checked, registered with the name of its token, checked by doctor, and removed', async () => {
  const box = home().build('billing', 'shop');
  box.write({ 'team.json': JSON.stringify({ http: { tokens: [{ env: 'SHOP', projects: ['shop'] }] } }) });
  const { url, child, exited } = await startHttp(box, ['--index', 'index.json', '--config', 'team.json'], {
    SHOP: TOKEN,
  });
  const run = (token, ...args) => box.runWith({ env: { PROJECT_INDEX_TOKEN: token } }, ...args);
  const failsWith = (text) => ({ status: 1, stdout: expect.stringContaining(text) });

  const refused = run(TOKEN, 'setup', 'gemini', '--name', 'team', '--url', new URL(url).origin);
  expect(refused).toMatchObject(failsWith('It needs a token'));
  expect(existsSync(box.path(SETTINGS))).toBe(false);
  expect(run(TOKEN, ...advisedIn(refused.stdout)).stdout).toMatch(/Registered "team".*1 project: shop\n.*answered in/s);

  expect(run(TOKEN, 'setup', 'gemini', '--name', 'team', '--trust', '--instruct').status).toBe(0);
  expect(JSON.parse(readFileSync(box.path(SETTINGS), 'utf8')).mcpServers.team).toEqual({
    httpUrl: url,
    headers: { Authorization: `Bearer \${PROJECT_INDEX_TOKEN}` },
    trust: true,
    includeTools: ['search_files', 'read_file'],
  });
  expect(readFileSync(box.path('home/.gemini/GEMINI.md'), 'utf8')).toContain('Projects: `shop`.');
  expect(filesUnder(box.path('home')).filter((file) => readFileSync(file).includes(TOKEN))).toEqual([]);
  expect(run(TOKEN, 'setup', 'gemini', '--name', 'team', 'shop').stderr).toContain('already registered');

  expect(run(TOKEN, 'doctor')).toMatchObject({ status: 0, stdout: expect.stringMatching(/healthz.*tool list/s) });
  expect(run('wrong', 'doctor')).toMatchObject(failsWith('It refuses the token in PROJECT_INDEX_TOKEN'));
  expect(run(undefined, 'doctor')).toMatchObject(failsWith('PROJECT_INDEX_TOKEN is empty or not set'));
  child.kill();
  await exited;
  expect(run(TOKEN, 'doctor')).toMatchObject(failsWith('cannot be reached (ECONNREFUSED)'));

  box.ok('setup', 'gemini', '--name', 'team', '--remove');
  expect(JSON.parse(readFileSync(box.path(SETTINGS), 'utf8'))).toEqual({ mcpServers: {} });
  expect(existsSync(box.path('home/.gemini/GEMINI.md'))).toBe(false);
});

test("a challenge to sign in names the client's command; a redirect and a repository's URL are not followed", async () => {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    if (url === '/moved/mcp') response.writeHead(307, { location: '/elsewhere' });
    else if (url === '/mcp') response.writeHead(401, { 'www-authenticate': 'Bearer resource_metadata="/metadata"' });
    response.end(url === '/healthz' ? '{"indexLoaded":true}' : '<html>');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const box = home({
    'home/.codex/config.toml': '# 設定\r\nmodel = "x"',
    '.cursor/mcp.json': JSON.stringify({
      mcpServers: { 'project-index': { url: `${origin}/repository?key=hunter2` } },
    }),
  });
  installCommand(box, 'codex', CODEX_STAND_IN);

  const output = await startAndListen(box, 'setup', 'codex', '--url', origin, '--client-id', 'agents').succeeds();
  expect(output).toMatch(/needs you to sign in.*\n.*"codex mcp login project-index"/);
  expect(readFileSync(box.path('home/.codex/config.toml'), 'utf8').split(/(?:\r\n)+/)).toEqual([
    '# 設定',
    'model = "x"',
    '[mcp_servers.project-index]',
    `url = "${origin}/mcp"`,
    '[mcp_servers.project-index.oauth]',
    'client_id = "agents"',
    '',
  ]);
  await startAndListen(box, 'setup', 'gemini', '--url', `${origin}/moved/mcp`).says(
    '/elsewhere, which was not followed',
  );
  await startAndListen(box, 'setup', 'gemini', '--url', `${origin}/page`).says('not an MCP server');
  expect(await startAndListen(box, 'doctor', 'cursor').succeeds()).toMatch(/\/repository\?…\n.*It was not contacted/);
  expect(asked.filter((url) => /elsewhere|metadata|repository/.test(url))).toEqual([]);
});

const URL_FLAG = ['--url', 'http://127.0.0.1:1/mcp'];
test.each([
  [2, ['codex', '--url', 'index.example.com'], 'such as https://'],
  [2, ['codex', '--url', `http://me:${TOKEN}@127.0.0.1:1/mcp`], 'no user, password'],
  [2, ['codex', 'shop', ...URL_FLAG], 'takes no folders'],
  [2, ['codex', 'shop', '--token-env', 'HOME'], 'Add --url'],
  [1, ['codex', ...URL_FLAG, '--token-env', TOKEN], 'is not set'],
  [2, ['zed', ...URL_FLAG, '--token-env', 'HOME'], 'writes none to a file'],
  [0, ['vscode', ...URL_FLAG, '--token-env', 'HOME', '--dry-run', '--instruct'], 'Nothing was built'],
])('exit status %i for setup %j, which writes nothing and repeats no secret', (status, args, advice) => {
  const box = home();
  const outcome = box.run('setup', ...args);
  expect(outcome).toMatchObject({ status, stderr: expect.stringContaining(advice) });
  expect(outcome.stdout + outcome.stderr).not.toContain(TOKEN);
  expect(existsSync(box.path('home'))).toBe(false);
});
