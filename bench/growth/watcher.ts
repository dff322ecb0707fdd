/** A watcher's start on an index that is current, beside a build that finds nothing to do. */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { childrenOf, cpuOf, cpuSecondsBelow } from '../support/cpu.ts';
import { BARE_ENV, build, CLI, Server } from '../support/program.ts';

const FILES_PER_FOLDER = 50;
/** The start is over once the watcher uses no more than this. */
const IDLE = { cpuSeconds: 0.05, ms: 5000 };
/** Has a process print its peak memory, in KiB, as it ends. */
const PRINT_PEAK = "data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))";

function peakKibibytesOf(pid: string): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
}

export async function measureWatcher(folder: string, files: number): Promise<void> {
  const [root, index] = [join(folder, 'p'), join(folder, 'index.json')];
  if (!existsSync(index)) {
    for (let at = 0; at < files; at++) {
      const inside = join(root, `module${at % 100}`, `part${Math.floor(at / 100 / FILES_PER_FOLDER)}`);
      mkdirSync(inside, { recursive: true });
      writeFileSync(join(inside, `file${at}.ts`), `export const value${at} = ${at};\n`);
    }
    build(index, root);
  }
  let printed = '';
  const plainSeconds = cpuOf(() => {
    const args = ['--import', PRINT_PEAK, CLI, 'build', '--index', index];
    printed = execFileSync(process.execPath, args, { encoding: 'utf8', env: BARE_ENV });
  });
  const plainPeak = Number(printed.trim().split('\n').at(-1));

  const others = childrenOf(process.pid);
  const server = new Server('--watch', '--index', index);
  await server.open();
  const [pid] = childrenOf(process.pid).filter((child) => !others.includes(child));
  for (let last = -1; cpuSecondsBelow(pid) - last > IDLE.cpuSeconds; await sleep(IDLE.ms)) last = cpuSecondsBelow(pid);
  if ((await server.call('read_file', {})).includes('[stale')) throw new Error('The watcher is idle, and yet behind.');
  const [seconds, peak] = [cpuSecondsBelow(pid), Math.max(...childrenOf(pid).map(peakKibibytesOf))];
  await server.close();
  const figures = (time: number, memory: number): string => `${time.toFixed(1)} s and ${Math.round(memory / 1024)} MiB`;
  console.log(
    `${files} files: a rebuild ${figures(plainSeconds, plainPeak)}, the watcher's start ${figures(seconds, peak)} ` +
      `(${(seconds / plainSeconds).toFixed(2)} and ${(peak / plainPeak).toFixed(2)} times)`,
  );
}
