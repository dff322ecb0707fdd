/**
 * What versions and history cost, and whether they agree with git.
 * Usage: tsx bench/versions.ts CHECKOUT GLOB [time | check]. The checkout needs its tags, and 5,000 commits.
 */
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { locateIndex } from '../src/store/location.ts';
import { removeIndex } from './support/cpu.ts';
import { scratchFolder } from './support/files.ts';
import { build, openServer } from './support/program.ts';
import { median } from './support/statistics.ts';
import { checkAgainstGit } from './versions/agreement.ts';

const RUNS = 3;
const COMMITS = 5000;
const QUERIES = 60;

const [checkout, glob, only] = process.argv.slice(2);
if (glob === undefined) throw new Error('Usage: tsx bench/versions.ts CHECKOUT GLOB [time | check]');
const root = resolve(checkout);
const folder = scratchFolder();
const SETTINGS = {
  plain: {},
  versions: { versions: [glob] },
  history: { history: COMMITS },
  both: { versions: [glob], history: COMMITS },
};
type Setting = keyof typeof SETTINGS;
const indexOf = (setting: Setting): string => join(folder, `${setting}.json`);

function timedBuild(setting: Setting, afresh: boolean): number {
  const config = join(folder, `${setting}.config.json`);
  writeFileSync(config, JSON.stringify({ projects: { p: { root, ...SETTINGS[setting] } }, maxReplyBytes: 1_000_000 }));
  if (afresh) removeIndex(indexOf(setting));
  const started = performance.now();
  build(indexOf(setting), '--config', config);
  return (performance.now() - started) / 1000;
}

function timeBuilds(): void {
  const settings = Object.keys(SETTINGS) as Setting[];
  // By turns, so that a busy moment falls on all of them.
  const medians = (afresh: boolean, runs: number): number[] => {
    const rounds = Array.from({ length: runs }, () => settings.map((setting) => timedBuild(setting, afresh)));
    return settings.map((_, at) => median(rounds.map((round) => round[at])));
  };
  const [fresh, again] = [medians(true, RUNS), medians(false, 3 * RUNS)];
  const rows = settings.map((setting, at) => {
    const { shards } = locateIndex(indexOf(setting));
    const bytes = readdirSync(shards).reduce((sum, name) => sum + statSync(join(shards, name)).size, 0);
    const figure = (times: number[]): string => `${times[at].toFixed(2)} s (${(times[at] / times[0]).toFixed(2)}x)`;
    return [setting, { build: figure(fresh), rebuild: figure(again), shards: `${(bytes / 1e6).toFixed(1)} MB` }];
  });
  console.table(Object.fromEntries(rows));
}

/** The queries are the subjects of the last commits, so they suit any repository. */
async function timeSearches(): Promise<void> {
  const servers = [await openServer(indexOf('plain')), await openServer(indexOf('both'))];
  const commits = await servers[1].call('read_file', { path: 'p@history', end_line: QUERIES });
  const queries = [...commits.matchAll(/^\w+ {2}\S+ {2}(.*\w.*)/gm)].map(([, subject]) => subject);
  const times: number[][] = [[], []];
  let differing = 0;
  for (let round = 0; round < 2 * RUNS; round++) {
    for (const query of queries) {
      const replies = new Set<string>();
      for (const side of round % 2 === 0 ? [0, 1] : [1, 0]) {
        const started = performance.now();
        replies.add(await servers[side].call('search_files', { query, limit: 20 }));
        if (round > 1) times[side].push(performance.now() - started);
      }
      if (round === 0 && replies.size > 1) differing++;
    }
  }
  const [without, withThem] = times.map(median);
  console.log(
    `Search, median: ${without.toFixed(2)} ms without, ${withThem.toFixed(2)} ms with versions and history ` +
      `(${(withThem / without).toFixed(2)}x). ${differing} of ${queries.length} replies differ.`,
  );
  for (const server of servers) await server.close();
}

if (only !== 'check') {
  timeBuilds();
  await timeSearches();
} else timedBuild('both', true);
if (only !== 'time') await checkAgainstGit(root, indexOf('both'));
