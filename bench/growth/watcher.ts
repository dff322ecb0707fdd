/** A watcher's start on an index that is current, beside a build that finds nothing to do. */
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { timeBuild } from '../speed/timings.ts';
import { childrenOf, cpuOf, cpuSecondsBelow } from '../support/cpu.ts';
import { build, openServer, peakBytesOf } from '../support/program.ts';

const FILES_PER_FOLDER = 50;
/** The start is over once the watcher uses no more than this. */
const IDLE = { cpuSeconds: 0.05, ms: 5000 };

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
  let plainPeak = 0;
  const plainSeconds = cpuOf(() => {
    plainPeak = timeBuild(index).peak;
  });

  const others = childrenOf(process.pid);
  const server = await openServer(index, '--watch');
  const [pid] = childrenOf(process.pid).filter((child) => !others.includes(child));
  for (let last = -1; cpuSecondsBelow(pid) - last > IDLE.cpuSeconds; await sleep(IDLE.ms)) last = cpuSecondsBelow(pid);
  if ((await server.call('read_file', {})).includes('[stale')) throw new Error('The watcher is idle, and yet behind.');
  const [seconds, peak] = [cpuSecondsBelow(pid), Math.max(...childrenOf(pid).map(peakBytesOf))];
  await server.close();
  const figures = (time: number, memory: number): string =>
    `${time.toFixed(1)} s and ${Math.round(memory / 2 ** 20)} MiB`;
  console.log(
    `${files} files: a rebuild ${figures(plainSeconds, plainPeak)}, the watcher's start ${figures(seconds, peak)} ` +
      `(${(seconds / plainSeconds).toFixed(2)} and ${(peak / plainPeak).toFixed(2)} times)`,
  );
}
