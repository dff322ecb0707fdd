/** CPU time, which unlike the clock's holds on a busy machine. Linux only. */
import { readFileSync, rmSync } from 'node:fs';
import { sum } from '../../src/collections.ts';
import { locateIndex } from '../../src/store/location.ts';
import { build } from './program.ts';

const TICKS_PER_SECOND = 100;

/** User and system time: a process's own, and then that of the children that it has waited for. */
function secondsOf(pid: number | string): [own: number, children: number] {
  const ticks = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 15).map(Number);
  return [(ticks[0] + ticks[1]) / TICKS_PER_SECOND, (ticks[2] + ticks[3]) / TICKS_PER_SECOND];
}

/** Of a process, with the children that it has waited for. */
export function cpuSecondsOf(pid: number | string): number {
  return sum(secondsOf(pid));
}

export function childrenOf(pid: number | string): string[] {
  return readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
}

/** Of all processes below this one, with those that they have waited for. */
export function cpuSecondsBelow(pid: number | string): number {
  return sum(childrenOf(pid).map((child) => cpuSecondsOf(child) + cpuSecondsBelow(child)));
}

/** The seconds of the processes that `work` runs to their end. */
export function cpuOf(work: () => void): number {
  const [, before] = secondsOf(process.pid);
  work();
  return secondsOf(process.pid)[1] - before;
}

export function cpuOfBuild(index: string, ...args: string[]): number {
  return cpuOf(() => build(index, ...args));
}

export function removeIndex(index: string): void {
  for (const path of Object.values(locateIndex(index))) rmSync(path, { recursive: true, force: true });
}
