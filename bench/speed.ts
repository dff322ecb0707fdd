/** `npm run bench -- [--go DIR] [--rounds N]`, on Linux with ripgrep. docs/measurements.md has the method. */
import { appendFileSync, cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { bytesOf, indexBytes, manifestOf, splitTree, treeOf } from './speed/corpora.ts';
import { GO } from './speed/queries.ts';
import { heading, machine, row, size, time, times } from './speed/table.ts';
import { type Session, timeBuild, timeCommand, timeRipgrep, timeSession, timeStarts, warm } from './speed/timings.ts';
import { median } from './support/statistics.ts';

const YARDSTICK = fileURLToPath(new URL('./speed/yardstick.mjs', import.meta.url));
const PROJECTS = 200;
const EDITS = 30;
const FIRST_QUERIES = GO.ranked.slice(0, 7);

const { values: flags } = parseArgs({ options: { go: { type: 'string' }, rounds: { type: 'string', default: '3' } } });
const scratch = mkdtempSync(join(tmpdir(), 'project-index-speed-'));
const indexOf = (name: string): string => join(scratch, `${name}.json`);
/** A copy, since the benchmark edits it. */
const root = join(scratch, 'go');

function table(title: string): void {
  heading(title, 'Ours', 'Beside', 'Ratio');
}

function faster(what: string, ours: number, name: string, theirs: number): void {
  row(what, time(ours), `${name}: ${time(theirs)}`, `${times(theirs / ours)} faster`);
}

function beside(what: string, ours: number, name: string, theirs: number, format = time): void {
  row(what, format(ours), `${name}: ${format(theirs)}`, times(ours / theirs));
}

function compareSearches(ours: Session, name: string, theirs: Session): void {
  for (const mode of ['ranked', 'exact']) beside(`Median ${mode} search`, ours.times[mode], name, theirs.times[mode]);
}

/** In turns, so that a slow spell of the machine falls on both. */
async function timeBesideMiniSearch() {
  const rounds = [];
  while (rounds.length < Number(flags.rounds)) {
    for (const old of [indexOf('go'), join(scratch, 'go.shards')]) rmSync(old, { recursive: true, force: true });
    warm(root);
    const build = timeBuild(indexOf('go'), root).ms;
    const theirBuild = timeCommand(process.execPath, YARDSTICK, 'build', root, indexOf('plain')).ms;
    const theirs = timeCommand(process.execPath, YARDSTICK, 'ask', indexOf('plain'), FIRST_QUERIES[0]);
    const start = await timeStarts(indexOf('go'), FIRST_QUERIES);
    rounds.push({ build, theirBuild, ...start, theirAnswer: theirs.ms, theirPeak: Number(theirs.stdout) });
  }
  return rounds;
}

async function measureOneProject(): Promise<{ files: string[]; answer: number; session: Session }> {
  const rounds = await timeBesideMiniSearch();
  const middle = (key: keyof (typeof rounds)[number]): number => median(rounds.map((round) => round[key]));
  const ripgrep = timeRipgrep(root, GO.exact);
  const session = await timeSession(indexOf('go'), GO);
  const { files } = manifestOf(indexOf('go')).projects[0];
  table(`Go, ${files.length.toLocaleString('en')} files`);
  faster('Build', middle('build'), 'MiniSearch', middle('theirBuild'));
  row('Start to the tool list', time(middle('toolList')), '', '');
  faster('Start to first answer', middle('answer'), 'MiniSearch', middle('theirAnswer'));
  beside("The server's peak memory", session.peak, 'MiniSearch', middle('theirPeak'), size);
  faster('Median ranked search', session.times.ranked, 'ripgrep', ripgrep);
  faster('Median of the first ten', median(session.firstTimes), 'ripgrep', ripgrep);
  faster('Median exact search', session.times.exact, 'ripgrep', ripgrep);
  row('Median regex search', time(session.times.regex), '', '');
  row('Incomplete searches', String(session.incomplete), '', '');
  beside('Index on disk', indexBytes(indexOf('go')), 'the text', bytesOf(root, files), size);
  return { files, answer: middle('answer'), session };
}

async function measureManyProjects({ files, answer, session }: Awaited<ReturnType<typeof measureOneProject>>) {
  timeBuild(indexOf('split'), '--no-ignore', ...splitTree(root, files, PROJECTS, join(scratch, 'split')));
  const split = await timeSession(indexOf('split'), GO);
  table(`Go as ${PROJECTS} projects`);
  beside('Start to first answer', (await timeStarts(indexOf('split'), FIRST_QUERIES)).answer, 'one project', answer);
  compareSearches(split, 'one project', session);
  row('Open files', String(split.openFiles), '', '');
  row('The project list', /\[more: /.test(split.projectList) ? 'paged' : 'whole', '', '');
}

async function measureUpdates(files: readonly string[]): Promise<void> {
  for (let edit = 0; edit < EDITS; edit++) {
    const file = join(root, files[Math.floor(((edit * 0.618) % 1) * files.length)]);
    if (edit % 3 === 0) rmSync(file);
    else if (edit % 3 === 1) cpSync(file, `${file}.copy`);
    else appendFileSync(file, `// edit ${edit}\n`);
    timeBuild(indexOf('go'));
  }
  timeBuild(indexOf('fresh'), root);
  table(`Go after ${EDITS} updates`);
  compareSearches(await timeSession(indexOf('go'), GO), 'fresh', await timeSession(indexOf('fresh'), GO));
  beside('Index on disk', indexBytes(indexOf('go')), 'fresh', indexBytes(indexOf('fresh')), size);
}

try {
  console.log(machine());
  cpSync(treeOf('go', flags.go), root, { recursive: true, verbatimSymlinks: true });
  // So that writing the copy out is not counted against the build.
  timeCommand('sync');
  const oneProject = await measureOneProject();
  await measureManyProjects(oneProject);
  await measureUpdates(oneProject.files);
} finally {
  rmSync(scratch, { recursive: true });
}
