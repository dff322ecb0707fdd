/**
 * How soon an edit is searchable, and what a watcher costs. It works on a git repository made from a copy of DIR.
 * Usage, on Linux: npx tsx bench/freshness.ts DIR [--only edits,replaced,idle,log,compare] [--work FOLDER]
 * A work folder is kept, with its copy and its index, for the next run.
 */
import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { DiskChecker } from '../src/freshness/disk-checker.ts';
import { Pacer } from '../src/pacer.ts';
import { Searcher } from '../src/search/searcher.ts';
import { IndexReader } from '../src/store/index-reader.ts';
import { locateIndex } from '../src/store/location.ts';
import type { Snapshot } from '../src/store/snapshot.ts';
import { cpuSecondsBelow } from './support/cpu.ts';
import { git, scratchFolder } from './support/files.ts';
import { build, openServer, type Server } from './support/program.ts';
import { median } from './support/statistics.ts';

const EDITS = 10;
/** Long enough for ten sweeps of Go's tree, so that one is a listing. */
const IDLE_SECONDS = 960;
const LOG = { seconds: 60, everyMs: 20 };
const CHECKS = 1000;

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string' }, work: { type: 'string' } },
});
const [source] = positionals;
if (!source) throw new Error('Usage: npx tsx bench/freshness.ts DIR');
const scratch = values.work ?? scratchFolder();
const [root, index] = [join(scratch, 'tree'), join(scratch, 'index.json')];
const isChosen = (name: string): boolean => values.only?.split(',').includes(name) ?? true;

async function cpuShare(seconds: number): Promise<string> {
  const before = cpuSecondsBelow(process.pid);
  await sleep(seconds * 1000);
  return `${((100 * (cpuSecondsBelow(process.pid) - before)) / seconds).toFixed(2)}% of a core`;
}

async function compareTimes(snapshot: Snapshot): Promise<number[]> {
  const searcher = new Searcher(snapshot, new Pacer());
  const times: number[] = [];
  for (let round = 0; round < CHECKS; round++) {
    const files = [0, 1, 2, 3, 4, 5]
      .map((at) => (round * 7919 + at * 1013) % snapshot.fileCount)
      .flatMap((start) => searcher.list({ start, end: start + 1 }));
    const started = performance.now();
    const differences = await new DiskChecker(locateIndex(index)).compareFiles(searcher, files, 1000);
    times.push(performance.now() - started);
    if (differences.size > 0) throw new Error('The tree differs from its index.');
  }
  return times;
}

async function untilCurrent(server: Server): Promise<void> {
  while ((await server.call('read_file', {})).includes('[stale')) await sleep(100);
}

async function editTime(server: Server, file: string): Promise<number> {
  const word = `freshword${Date.now()}x`;
  const started = performance.now();
  appendFileSync(join(root, file), `\n// ${word}\n`);
  while (!(await server.call('search_files', { query: word, mode: 'exact' })).includes(`// ${word}`)) await sleep(20);
  return performance.now() - started;
}

async function editTimes(server: Server, files: readonly string[], edits: number): Promise<string> {
  const times: number[] = [];
  for (let edit = 0; edit < edits; edit++) {
    await sleep(1000);
    times.push(await editTime(server, files[Math.floor(((edit + 0.5) * files.length) / edits)]));
  }
  return `median ${median(times).toFixed(0)} ms, worst ${Math.max(...times).toFixed(0)} ms`;
}

/** As `rm -rf gen; mv tmp gen` does. Every file in it gets a new stamp, and so is read again. */
async function replace(server: Server, folder: string, files: readonly string[]): Promise<string> {
  execFileSync('cp', ['-a', join(root, folder), join(scratch, 'copy')]);
  rmSync(join(root, folder), { recursive: true });
  renameSync(join(scratch, 'copy'), join(root, folder));
  const inside = files.filter((file) => file.startsWith(folder));
  const first = await editTime(server, inside[inside.length - 1]);
  await untilCurrent(server);
  return `at once ${first.toFixed(0)} ms, afterwards ${await editTimes(server, inside, 3)} (${inside.length} files)`;
}

async function withServer(file: string, work: (server: Server) => Promise<void>): Promise<void> {
  const server = await openServer(file, '--watch');
  await untilCurrent(server);
  await work(server).finally(() => server.close());
}

if (!existsSync(root)) {
  cpSync(source, root, { recursive: true });
  for (const step of ['init -q', 'add -A', 'commit -q -m Copy']) git(root, step);
}
build(index, root);
const snapshot = new IndexReader(locateIndex(index)).current();
if (!snapshot) throw new Error('The build left no index.');
const { files } = snapshot.projects[0];
// The folder around the file in the middle of the list.
const folder = files[files.length >> 1].replace(/[^/]*$/, '').replace(/^([^/]*\/[^/]*\/).*/, '$1');
console.log(`${files.length} files`);
if (isChosen('compare'))
  console.log(`comparing six files: median ${median(await compareTimes(snapshot)).toFixed(2)} ms`);
await withServer(index, async (server) => {
  if (isChosen('edits')) console.log(`edit to hit: ${await editTimes(server, files, EDITS)}`);
  if (isChosen('replaced')) {
    console.log(`edit to hit, ${folder} replaced: ${await replace(server, folder, files)}`);
    console.log(`edit to hit, root replaced: ${await replace(server, '', files)}`);
  }
  if (isChosen('idle')) console.log(`idle: ${await sleep(2000).then(() => cpuShare(IDLE_SECONDS))}`);
});
if (isChosen('log')) {
  const [plain, plainIndex] = [join(scratch, 'plain'), join(scratch, 'plain.json')];
  cpSync(source, plain, { recursive: true });
  build(plainIndex, plain);
  await withServer(plainIndex, async () => {
    const writer = setInterval(
      () => appendFileSync(join(plain, 'run.log'), `${Date.now()} request served\n`),
      LOG.everyMs,
    );
    console.log(`a busy log outside git: ${await cpuShare(LOG.seconds)}`);
    clearInterval(writer);
  });
}
