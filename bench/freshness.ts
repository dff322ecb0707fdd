/**
 * How soon an edit is searchable, and what an idle watcher costs. It works on a git repository made from a copy of DIR.
 * Usage, on Linux: npx tsx bench/freshness.ts DIR
 */
import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DiskChecker } from '../src/freshness/source-checker.ts';
import { Pacer } from '../src/pacer.ts';
import { Searcher } from '../src/search/searcher.ts';
import { IndexReader } from '../src/store/index-reader.ts';
import { locateIndex } from '../src/store/location.ts';
import type { Snapshot } from '../src/store/snapshot.ts';
import { build, Server } from './support/program.ts';
import { median } from './support/statistics.ts';

const EDITS = 10;
const IDLE_SECONDS = 60;
const CHECKS = 1000;
const TICKS_PER_SECOND = 100;

const [source] = process.argv.slice(2);
if (!source) throw new Error('Usage: npx tsx bench/freshness.ts DIR');
const scratch = mkdtempSync(join(tmpdir(), 'freshness-'));
const [root, index] = [join(scratch, 'tree'), join(scratch, 'index.json')];

/** Of all processes below this one, with those that they have waited for. */
function cpuSecondsBelow(pid: number | string): number {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  return children.reduce((sum, child) => {
    const ticks = readFileSync(`/proc/${child}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 15);
    return sum + ticks.reduce((all, each) => all + Number(each), 0) / TICKS_PER_SECOND + cpuSecondsBelow(child);
  }, 0);
}

async function checkTimes(snapshot: Snapshot): Promise<number[]> {
  const searcher = new Searcher(snapshot, new Pacer());
  const times: number[] = [];
  for (let round = 0; round < CHECKS; round++) {
    const files = [0, 1, 2, 3, 4, 5]
      .map((at) => (round * 7919 + at * 1013) % snapshot.fileCount)
      .flatMap((start) => searcher.list({ start, end: start + 1 }));
    const started = performance.now();
    const differences = await new DiskChecker(locateIndex(index)).compareFiles(files, 1000);
    times.push(performance.now() - started);
    if (differences.size > 0) throw new Error('The tree differs from its index.');
  }
  return times;
}

async function editTimes(server: Server, files: readonly string[]): Promise<number[]> {
  const times: number[] = [];
  for (let edit = 0; edit < EDITS; edit++) {
    await sleep(1000);
    const word = `freshword${edit}x`;
    const started = performance.now();
    appendFileSync(join(root, files[Math.floor(((edit + 0.5) * files.length) / EDITS)]), `\n// ${word}\n`);
    while (!(await server.call('search_files', { query: word, mode: 'exact' })).includes(`// ${word}`)) await sleep(20);
    times.push(performance.now() - started);
  }
  return times;
}

try {
  cpSync(source, root, { recursive: true });
  const git = ['-C', root, '-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0'];
  for (const step of ['init -q', 'add -A', 'commit -q -m Copy']) execFileSync('git', [...git, ...step.split(' ')]);
  build(index, root);
  const snapshot = new IndexReader(locateIndex(index)).current();
  if (!snapshot) throw new Error('The build left no index.');
  console.log(`${snapshot.fileCount} files`);
  console.log(`checking six files: median ${median(await checkTimes(snapshot)).toFixed(2)} ms`);

  const server = new Server('--watch', '--index', index);
  await server.open();
  await server.call('read_file', {});
  const times = await editTimes(server, snapshot.projects[0].files);
  console.log(`edit to searchable: median ${median(times).toFixed(0)} ms, worst ${Math.max(...times).toFixed(0)} ms`);
  await sleep(2000);
  const before = cpuSecondsBelow(process.pid);
  await sleep(IDLE_SECONDS * 1000);
  console.log(`idle: ${((100 * (cpuSecondsBelow(process.pid) - before)) / IDLE_SECONDS).toFixed(2)}% of a core`);
  await server.close();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
