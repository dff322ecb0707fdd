import { spawnSync } from 'node:child_process';
import { BARE_ENV, CLI, Server } from '../support/program.ts';
import { median } from '../support/statistics.ts';

/** Loaded into a process, it reports the peak memory of all its threads. */
const PEAK_PROBE = `data:text/javascript,process.on('exit',()=>console.log('peak',process.resourceUsage().maxRSS*1024))`;
const STARTS = 7;
export const ROUNDS = 3;

export function timeCommand(command: string, ...args: string[]): { ms: number; stdout: string } {
  const started = performance.now();
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    env: BARE_ENV,
    encoding: 'utf8',
    maxBuffer: 1 << 30,
  });
  const ms = performance.now() - started;
  // ripgrep exits with 1 when nothing matches.
  if (status !== 0 && !(command === 'rg' && status === 1)) throw error ?? new Error(stderr);
  return { ms, stdout };
}

/** Brings folders into the page cache. */
export function warm(...folders: string[]): void {
  timeCommand('rg', '--no-ignore', '--hidden', '--text', '-lF', 'no file has this', ...folders);
}

const shardsOf = (index: string): string => index.replace(/json$/, 'shards');

export function timeBuild(index: string, ...args: string[]): { ms: number; peak: number } {
  const { ms, stdout } = timeCommand(process.execPath, '--import', PEAK_PROBE, CLI, 'build', '--index', index, ...args);
  return { ms, peak: Math.max(...[...stdout.matchAll(/^peak (\d+)/gm)].map(([, bytes]) => Number(bytes))) };
}

export function timeBareNode(): number {
  return median(Array.from({ length: STARTS }, () => timeCommand(process.execPath, '-e', '0').ms));
}

/** The median time to list the files that have each string. */
export function timeRipgrep(root: string, strings: readonly string[]): number {
  const search = (string: string): number => timeCommand('rg', '--no-ignore', '--hidden', '-lF', '--', string, root).ms;
  warm(root);
  return median(strings.map(search));
}

/** From the start of the process, each time with another first question. */
export async function timeStarts(
  index: string,
  queries: readonly string[],
): Promise<{ toolList: number; answer: number }> {
  warm(shardsOf(index));
  const [toolList, answer]: number[][] = [[], []];
  for (const query of queries.slice(0, STARTS)) {
    const started = performance.now();
    const server = new Server('--index', index);
    await server.open();
    toolList.push(performance.now() - started);
    await server.call('search_files', { query });
    answer.push(performance.now() - started);
    await server.close();
  }
  return { toolList: median(toolList), answer: median(answer) };
}

export interface Session {
  /** Median milliseconds, by mode. */
  times: Record<string, number>;
  peak: number;
  openFiles: number;
  incomplete: number;
  projectList: string;
}

/** The median of several sessions' times, and the worst of their other figures. */
export async function timeSession(index: string, queries: Record<string, string[]>): Promise<Session> {
  const sessions: Session[] = [];
  while (sessions.length < ROUNDS) sessions.push(await runSession(index, queries));
  const worst = (key: 'peak' | 'openFiles' | 'incomplete'): number =>
    Math.max(...sessions.map((session) => session[key]));
  const times = Object.keys(queries).map((mode) => [mode, median(sessions.map(({ times }) => times[mode]))]);
  return {
    ...sessions[0],
    times: Object.fromEntries(times),
    peak: worst('peak'),
    openFiles: worst('openFiles'),
    incomplete: worst('incomplete'),
  };
}

/** One new server, each query asked once. */
async function runSession(index: string, queries: Record<string, string[]>): Promise<Session> {
  warm(shardsOf(index));
  const server = new Server('--index', index);
  await server.open();
  const times: Session['times'] = {};
  let incomplete = 0;
  for (const [mode, texts] of Object.entries(queries)) {
    const each: number[] = [];
    for (const query of texts) {
      const started = performance.now();
      if (/^\[incomplete: /m.test(await server.call('search_files', { query, mode }))) incomplete++;
      each.push(performance.now() - started);
    }
    times[mode] = median(each);
  }
  const projectList = await server.call('read_file', {});
  const session = { times, incomplete, projectList, peak: server.peakBytes(), openFiles: server.openFiles() };
  await server.close();
  return session;
}
