import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { Agent } from 'node:https';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '../freshness/support.ts';
import { GENERATIONS, searchFor, send, ship, startHttp, textOf } from '../http/support.ts';
import { freePort } from '../support/processes.ts';
import { REPOSITORY, sandbox } from '../support/sandbox.ts';

const HOST = 'index.example.com';
const CLIENTS = 16;
const CALLS_EACH = 60;

/** Runs the example of the docs, with nothing changed but its ports. */
async function startNginx(box, replicas) {
  const port = await freePort();
  const ports = {
    'listen 443': `listen 127.0.0.1:${port}`,
    ':8081': `:${replicas[0].port}`,
    ':8082': `:${replicas[1].port}`,
  };
  const example = readFileSync(join(REPOSITORY, 'docs', 'nginx.conf'), 'utf8');
  expect(example.match(/listen 443|:808[12]/g).sort()).toEqual(Object.keys(ports).sort());
  box.write({ 'nginx.conf': example.replace(/listen 443|:808[12]/g, (found) => ports[found]) });
  const certify = `req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem -subj /CN=${HOST}`;
  execFileSync('openssl', certify.split(' '), { cwd: box.dir, stdio: 'pipe' });
  const nginx = spawn('/usr/sbin/nginx', ['-p', box.dir, '-c', 'nginx.conf', '-g', 'daemon off;'], {
    stdio: 'inherit',
  });
  const agent = new Agent({ keepAlive: true, ca: readFileSync(box.path('certificate.pem')) });
  onTestFinished(() => nginx.kill() && once(nginx, 'exit'));
  const options = { agent, headers: { host: HOST } };
  await eventually(() => send(`https://127.0.0.1:${port}/healthz`, options)).toMatchObject({ status: 200 });
  return { url: `https://127.0.0.1:${port}/mcp`, options };
}

test('behind nginx no call is lost while a replica is killed and the index is replaced', async () => {
  const box = sandbox({ 'app/a.md': 'walrus old\n', 'team.json': JSON.stringify({ http: { allowedHosts: [HOST] } }) });
  box.build('app', '--index', 'ci/index.json');
  cpSync(box.path('ci'), box.path('live'), { recursive: true });
  box.write({ 'app/a.md': 'walrus new\n' }).build('--index', 'ci/index.json');
  const args = (name) => ['--config', 'team.json', '--index', 'live/index.json', '--log', `${name}.jsonl`];
  const replicas = await Promise.all(
    ['one', 'two'].map((name) => startHttp(box, args(name), { PROJECT_INDEX_TOKEN: 'open-sesame' })),
  );
  const { url, options } = await startNginx(box, replicas);
  expect((await send(url, searchFor('walrus', options))).status).toBe(401);
  const metadata = await send(url.replace('/mcp', '/.well-known/oauth-protected-resource/mcp'), options);
  expect(metadata.body, 'It reaches a replica, which has no sign-in').toContain('The endpoint is /mcp');

  const answers = [];
  const total = CLIENTS * CALLS_EACH;
  const client = async (_, at) => {
    const call = searchFor('walrus', { ...options, token: 'open-sesame', generation: GENERATIONS[at % 2] });
    for (let calls = 0; calls < CALLS_EACH; calls++) {
      const count = answers.push(textOf(await send(url, call)));
      if (count === total / 3) replicas[0].child.kill('SIGKILL');
      if (count === total / 2) ship(box.path('ci'), box.path('live'));
    }
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));

  expect([...new Set(answers)]).toEqual(['app/a.md:1-1\n1: walrus old', 'app/a.md:1-1\n1: walrus new']);
  expect(answers.at(-1)).toContain('walrus new');
  expect(await replicas[0].exited).toEqual([null, 'SIGKILL']);
  expect(readFileSync(box.path('one.jsonl'), 'utf8').split('\n').length).toBeGreaterThan(total / 10);
});
