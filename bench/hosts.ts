/**
 * Times `build --every` against a real Gitea on loopback: the first round, rounds with no change, and how long a push
 * takes to be served. It needs `bash .ci/install gitea`. The repositories are kept in FOLDER for the next run.
 *
 *   npx tsx bench/hosts.ts FOLDER [REPOSITORIES=200] [INTERVAL_SECONDS=30]
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Gitea, startGitea } from '../test/support/gitea.ts';
import { cpuSecondsOf } from './support/cpu.ts';
import { git } from './support/files.ts';
import { CLI, Server } from './support/program.ts';

const [given, count = '200', interval = '30'] = process.argv.slice(2);
if (!given) throw new Error('Usage: npx tsx bench/hosts.ts FOLDER [REPOSITORIES] [INTERVAL_SECONDS]');
const folder = resolve(given);
const [seed, run] = [join(folder, 'seed'), join(folder, 'run')];
const owner = `org${count}`;

function commit(file: string, text: string): void {
  writeFileSync(join(seed, file), text);
  for (const step of ['add -A', `commit -qm ${file}`]) git(seed, step);
}

/** Each repository has the fixtures' files. */
async function fill(gitea: Gitea): Promise<void> {
  if (!existsSync(seed)) {
    cpSync(new URL('../fixtures', import.meta.url), seed, { recursive: true });
    git(seed, 'init -q -b main');
    commit('NOTES.md', 'Start\n');
  }
  const exists = (path: string): Promise<boolean> => gitea.api('GET', path).then(Boolean, () => false);
  if (await exists(`/repos/${owner}/r${count}`)) return;
  if (!(await exists(`/orgs/${owner}`))) await gitea.api('POST', '/orgs', { username: owner });
  for (let at = 1; at <= Number(count); at++) {
    if (await exists(`/repos/${owner}/r${at}`)) continue;
    await gitea.api('POST', `/orgs/${owner}/repos`, { name: `r${at}`, private: true, default_branch: 'main' });
    const stored = join(folder, 'gitea/data/gitea-repositories', owner, `r${at}.git`);
    // A copy into Gitea's storage spares the hooks of a push, which take most of a second.
    if (at > 1)
      for (const part of ['objects', 'refs/heads'])
        cpSync(join(seed, '.git', part), join(stored, part), { recursive: true });
    else await gitea.push(seed, `${owner}/r1`);
  }
}

async function measure(gitea: Gitea): Promise<void> {
  rmSync(run, { recursive: true, force: true });
  const [config, index] = [join(folder, 'team.json'), join(run, 'index.json')];
  const hosts = [{ kind: 'gitea', url: gitea.url, owner, tokenEnv: 'GIT_TOKEN', private: true }];
  writeFileSync(config, JSON.stringify({ hosts, defaults: { history: 'all' } }));
  const env = { PATH: process.env.PATH, XDG_CACHE_HOME: run, GIT_TOKEN: gitea.token };
  const builder = spawn(
    process.execPath,
    [CLI, 'build', '--config', config, '--index', index, '--every', `${interval}s`],
    { env },
  );
  const lines = createInterface(builder.stderr)[Symbol.asyncIterator]();
  let used = [0, cpuSecondsOf(`${gitea.pid}`)];
  const nextRound = async (): Promise<void> => {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      console.log(line.value);
      if (!/ round \d+:/.test(line.value)) continue;
      const now = [builder.pid, gitea.pid].map((pid) => cpuSecondsOf(`${pid}`));
      const [ours, its] = now.map((seconds, at) => (seconds - used[at]).toFixed(1));
      used = now;
      return console.log(`  CPU: builder and git ${ours} s, Gitea ${its} s; load ${loadavg()[0].toFixed(1)}`);
    }
    throw new Error('The builder has ended.');
  };
  const server = new Server('--index', index);
  try {
    for (let round = 0; round < 3; round++) await nextRound();
    await server.open();
    // Just after a round, so that it has to wait for the next.
    const word = `narwhal${Date.now()}`;
    commit('NOTES.md', `${word}\n`);
    await gitea.push(seed, `${owner}/r1`);
    const pushed = performance.now();
    while (!(await server.call('read_file', { path: 'r1/NOTES.md' })).includes(word)) await sleep(200);
    const seconds = (performance.now() - pushed) / 1000;
    await nextRound();
    console.log(`A push was served after ${seconds.toFixed(1)} s, with an interval of ${interval} s.`);
  } finally {
    builder.kill();
    await Promise.all([once(builder, 'exit'), server.close()]);
  }
}

const gitea = await startGitea(join(folder, 'gitea'));
try {
  await fill(gitea);
  await measure(gitea);
} finally {
  await gitea.close();
}
