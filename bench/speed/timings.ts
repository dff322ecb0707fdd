import { spawnSync } from 'node:child_process';
import { BARE_ENV, CLI, Server } from '../support/program.ts';
import { median } from '../support/statistics.ts';

/** Loaded into a process, it reports the peak memory of all its threads. */
const PEAK_PROBE = `data:text/javascript,process.on('exit',()=>console.log('peak',process.resourceUsage().maxRSS*1024))`;
const STARTS = 7;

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

export function timeBuild(index: string, ...args: string[]): { ms: number; peak: number } {
  const { ms, stdout } = timeCommand(process.execPath, '--import', PEAK_PROBE, CLI, 'build', '--index', index, ...args);
  return { ms, peak: Math.max(...[...stdout.matchAll(/^peak (\d+)/gm)].map(([, bytes]) => Number(bytes))) };
}

export function timeBareNode(): number {
  return median(Array.from({ length: STARTS }, () => timeCommand(process.execPath, '-e', '0').ms));
}

/** The median time to list the files that have each string, after a run that warms the cache. */
export function timeRipgrep(root: string, strings: readonly string[]): number {
  const search = (string: string): number => timeCommand('rg', '--no-ignore', '--hidden', '-lF', '--', string, root).ms;
  search(strings[0]);
  return median(strings.map(search));
}

/** From the start of the process, each time with another first question. */
export async function timeStarts(
  index: string,
  queries: readonly string[],
): Promise<{ toolList: number; answer: number }> {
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

/** One new server, each query asked once. */
export async function timeSession(index: string, queries: Record<string, string[]>): Promise<Session> {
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
