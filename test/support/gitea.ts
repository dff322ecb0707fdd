/** A real Gitea on loopback that contacts nothing, for the system tests and the benchmark. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { freePort } from './processes.ts';

const GITEA = fileURLToPath(new URL('../../.cache/gitea/bin/gitea', import.meta.url));
/** Gitea does not run as root. */
const USER = userInfo().uid === 0 ? { username: 'nobody', uid: 65534, gid: 65534 } : userInfo();
const ADMIN = { name: 'keeper', password: 'only-for-tests-1' };

function settings(folder: string, port: number): string {
  return `RUN_USER = ${USER.username}
WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Error
`;
}

export type Gitea = Awaited<ReturnType<typeof startGitea>>;

/** A folder that an earlier run has left keeps its repositories. `token` may only read. */
export async function startGitea(folder: string) {
  const [port, file] = [await freePort(), join(folder, 'app.ini')];
  const url = `http://127.0.0.1:${port}`;
  const isNew = !existsSync(file);
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, settings(folder, port));
  const env = { PATH: process.env.PATH, HOME: folder, USER: USER.username };
  // That user may be unable to reach this checkout.
  const program = join(folder, 'gitea');
  if (isNew) copyFileSync(GITEA, program);
  for (const path of [folder, file]) chownSync(path, USER.uid, USER.gid);
  const options = { env, cwd: folder, uid: USER.uid, gid: USER.gid };
  const run = async (words: string): Promise<string> =>
    (await promisify(execFile)(program, [...words.split(' '), '--config', file], options)).stdout.trim();
  if (isNew) {
    await run('migrate');
    await run(
      `admin user create --admin --username ${ADMIN.name} --password ${ADMIN.password} --email keeper@example.com`,
    );
  }
  const makeToken = (scopes: string): Promise<string> =>
    run(
      `admin user generate-access-token --raw --username ${ADMIN.name} --token-name t${Date.now()} --scopes ${scopes}`,
    );
  const [adminToken, token] = [await makeToken('all'), await makeToken('read:organization,read:repository')];

  const child = spawn(program, ['web', '--config', file], { ...options, stdio: 'ignore' });
  const exited = once(child, 'exit');
  while (!(await fetch(`${url}/api/v1/version`).then(Boolean, () => false))) {
    if (child.exitCode !== null) throw new Error(`Gitea ended with ${child.exitCode}.`);
    await sleep(100);
  }
  async function api(method: string, path: string, body?: object): Promise<Response> {
    const headers = { authorization: `token ${adminToken}`, 'content-type': 'application/json' };
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return response;
  }
  return {
    url,
    token,
    api,
    pid: child.pid,
    /** Pushes a checkout's HEAD to `main` of `OWNER/NAME`. */
    async push(checkout: string, repository: string): Promise<void> {
      const remote = `http://${ADMIN.name}:${adminToken}@127.0.0.1:${port}/${repository}.git`;
      await promisify(execFile)('git', ['-C', checkout, 'push', '-q', remote, 'HEAD:refs/heads/main'], {
        env: { PATH: env.PATH },
      });
    },
    async close(): Promise<void> {
      child.kill('SIGKILL');
      await exited;
    },
  };
}
