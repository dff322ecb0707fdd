import { spawnSync } from 'node:child_process';
import { BARE_ENV, CLI, Server } from '../support/program.ts';
import { median } from '../support/statistics.ts';

/** Loaded into a process, it reports what all its threads used. */
const USAGE_PROBE = `data:text/javascript,process.on('exit',()=>console.log(JSON.stringify(process.resourceUsage())))`;
const SESSIONS = 3;
const FIRST_CALLS = 10;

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

export function timeBuild(index: string, ...args: string[]): { ms: number; cpuMs: number; peak: number } {
  const { ms, stdout } = timeCommand(
    process.execPath,
    '--import',
    USAGE_PROBE,
    CLI,
    'build',
    '--index',
    index,
    ...args,
  );
  // Workers may report too. The main thread is the last.
  const usage: NodeJS.ResourceUsage = JSON.parse(stdout.trimEnd().split('\n').at(-1) ?? '');
  return { ms, cpuMs: (usage.userCPUTime + usage.systemCPUTime) / 1000, peak: usage.maxRSS * 1024 };
}

/** The median time to count each string's lines in every file. */
export function timeRipgrep(root: string, strings: readonly string[]): number {
  const search = (string: string): number => timeCommand('rg', '--no-ignore', '--hidden', '-cF', '--', string, root).ms;
  warm(root);
  return median(strings.map(search));
}

/** From the start of the process, each time with another first question. */
export async function timeStarts(
  index: string,
  queries: readonly string[],
): Promise<{ toolList: number; answer: number }> {
  const [toolList, answer]: number[][] = [[], []];
  for (const query of queries) {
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
  /** The milliseconds of each of the first calls, while the server's code is not yet optimised. */
  firstTimes: number[];
  peak: number;
  openFiles: number;
  incomplete: number;
  projectList: string;
}

/** The median of several sessions' times, and the worst of their other figures. */
export async function timeSession(index: string, queries: Record<string, string[]>, path?: string): Promise<Session> {
  const sessions: Session[] = [];
  while (sessions.length < SESSIONS) sessions.push(await runSession(index, queries, path));
  const worst = (key: 'peak' | 'openFiles' | 'incomplete'): number =>
    Math.max(...sessions.map((session) => session[key]));
  const times = Object.keys(queries).map((mode) => [mode, median(sessions.map(({ times }) => times[mode]))]);
  return {
    ...sessions[0],
    times: Object.fromEntries(times),
    firstTimes: sessions[0].firstTimes.map((_, at) => median(sessions.map(({ firstTimes }) => firstTimes[at]))),
    peak: worst('peak'),
    openFiles: worst('openFiles'),
    incomplete: worst('incomplete'),
  };
}

/** One new server, each query asked once. */
export async function runSession(index: string, queries: Record<string, string[]>, path?: string): Promise<Session> {
  const server = new Server('--index', index);
  await server.open();
  const times: Session['times'] = {};
  const all: number[] = [];
  let incomplete = 0;
  for (const [mode, texts] of Object.entries(queries)) {
    const each: number[] = [];
    for (const query of texts) {
      const started = performance.now();
      if (/^\[incomplete: /m.test(await server.call('search_files', { query, mode, path }))) incomplete++;
      each.push(performance.now() - started);
    }
    times[mode] = median(each);
    all.push(...each);
  }
  const projectList = await server.call('read_file', {});
  const session = {
    times,
    firstTimes: all.slice(0, FIRST_CALLS),
    incomplete,
    projectList,
    peak: server.peakBytes(),
    openFiles: server.openFiles(),
  };
  await server.close();
  return session;
}
