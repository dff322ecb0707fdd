/** `npm run bench -- [--go DIR] [--linux DIR] [--skip-linux]`, on Linux with ripgrep. docs/performance.md has the method. */
import { appendFileSync, cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import type { Manifest } from '../src/store/manifest.ts';
import { bytesOf, fetchTree, splitTree } from './speed/corpora.ts';
import { GO, LINUX } from './speed/queries.ts';
import {
  ROUNDS,
  type Session,
  timeBareNode,
  timeBuild,
  timeCommand,
  timeRipgrep,
  timeSession,
  timeStarts,
  warm,
} from './speed/timings.ts';
import { median } from './support/statistics.ts';

const YARDSTICK = fileURLToPath(new URL('./speed/yardstick.mjs', import.meta.url));
const PROJECTS = 200;
const EDITS = 30;

const { values: flags } = parseArgs({
  options: { go: { type: 'string' }, linux: { type: 'string' }, 'skip-linux': { type: 'boolean' } },
});
const scratch = mkdtempSync(join(tmpdir(), 'project-index-speed-'));
const indexOf = (name: string): string => join(scratch, `${name}.json`);
const filesOf = (name: string): string[] =>
  (JSON.parse(readFileSync(indexOf(name), 'utf8')) as Manifest).projects[0].files;

function diskBytes(name: string): number {
  const shards = readdirSync(join(scratch, `${name}.shards`)).map((shard) => `${name}.shards/${shard}`);
  return bytesOf(scratch, [`${name}.json`, ...shards]);
}

/** A copy, since the benchmark edits it. */
function copyOf(name: 'go' | 'linux'): string {
  const given = flags[name];
  cpSync(given ? resolve(process.env.INIT_CWD ?? '.', given) : fetchTree(name), join(scratch, name), {
    recursive: true,
    verbatimSymlinks: true,
  });
  // So that writing the copy out is not counted against the build.
  timeCommand('sync');
  return join(scratch, name);
}

const time = (ms: number): string => (ms < 1000 ? `${ms.toPrecision(3)} ms` : `${(ms / 1000).toPrecision(3)} s`);
const size = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;

function heading(title: string): void {
  console.log(`\n| ${title} | Ours | Beside | Ratio | Target |\n| --- | --- | --- | --- | --- |`);
}

function row(what: string, ours: string, beside = '', ratio?: number, target = ''): void {
  console.log(
    `| ${what} | ${ours} | ${beside} | ${ratio === undefined ? '' : `${ratio.toPrecision(3)}×`} | ${target} |`,
  );
}

function faster(what: string, ours: number, name: string, theirs: number, times: number): void {
  row(what, time(ours), `${name}: ${time(theirs)}`, theirs / ours, `${times}× faster`);
}

function atMost(what: string, ours: number, name: string, theirs: number, times: number, show = time): void {
  row(what, show(ours), `${name}: ${show(theirs)}`, ours / theirs, `at most ${times}×`);
}

function compareSearches(ours: Session, name: string, theirs: Session, times: number): void {
  for (const mode of ['ranked', 'exact'])
    atMost(`Median ${mode} search`, ours.times[mode], name, theirs.times[mode], times);
}

async function measureGo(): Promise<number> {
  const root = copyOf('go');
  // In turns, so that a slow spell of the machine falls on both.
  const rounds = Array.from({ length: ROUNDS }, () => {
    for (const old of [indexOf('go'), join(scratch, 'go.shards')]) rmSync(old, { recursive: true, force: true });
    warm(root);
    const ours = timeBuild(indexOf('go'), root).ms;
    const theirs = timeCommand(process.execPath, YARDSTICK, 'build', root, indexOf('plain')).ms;
    return { ours, theirs, ...timeCommand(process.execPath, YARDSTICK, 'ask', indexOf('plain'), GO.ranked[0]) };
  });
  const middle = (pick: (round: (typeof rounds)[number]) => number): number => median(rounds.map(pick));
  const buildMs = middle(({ ours }) => ours);
  const ripgrep = timeRipgrep(root, GO.exact);
  const start = await timeStarts(indexOf('go'), GO.ranked);
  const session = await timeSession(indexOf('go'), GO);
  const files = filesOf('go');
  heading(`Go, ${files.length} files`);
  faster(
    'Build',
    buildMs,
    'MiniSearch',
    middle(({ theirs }) => theirs),
    4,
  );
  faster(
    'Start to first answer',
    start.answer,
    'MiniSearch',
    middle(({ ms }) => ms),
    20,
  );
  atMost(
    "The server's peak memory",
    session.peak,
    'MiniSearch',
    middle(({ stdout }) => Number(stdout)),
    0.2,
    size,
  );
  faster('Median ranked search', session.times.ranked, 'ripgrep', ripgrep, 5);
  faster('Median exact search', session.times.exact, 'ripgrep', ripgrep, 5);
  row('Median regex search', time(session.times.regex));
  row('Incomplete searches', String(session.incomplete));
  atMost('Index on disk', diskBytes('go'), 'the text', bytesOf(root, files), 1.6, size);

  timeBuild(indexOf('split'), '--no-ignore', ...splitTree(root, files, PROJECTS, join(scratch, 'split')));
  const split = await timeSession(indexOf('split'), GO);
  heading(`Go as ${PROJECTS} projects`);
  atMost(
    'Start to first answer',
    (await timeStarts(indexOf('split'), GO.ranked)).answer,
    'one project',
    start.answer,
    2,
  );
  compareSearches(split, 'one project', session, 2);
  row('Open files', String(split.openFiles), '', undefined, 'under 256');
  row('The project list', /\[more: /.test(split.projectList) ? 'paged' : 'whole', '', undefined, 'paged');

  for (let edit = 0; edit < EDITS; edit++) {
    const file = join(root, files[Math.floor(((edit * 0.618) % 1) * files.length)]);
    if (edit % 3 === 0) rmSync(file);
    else if (edit % 3 === 1) cpSync(file, `${file}.copy`);
    else appendFileSync(file, `// edit ${edit}\n`);
    timeBuild(indexOf('go'));
  }
  timeBuild(indexOf('fresh'), root);
  heading(`Go after ${EDITS} updates`);
  compareSearches(await timeSession(indexOf('go'), GO), 'fresh', await timeSession(indexOf('fresh'), GO), 1.2);
  atMost('Index on disk', diskBytes('go'), 'fresh', diskBytes('fresh'), 1.2, size);
  return buildMs;
}

async function measureLinux(goBuildMs: number): Promise<void> {
  const root = copyOf('linux');
  warm(root);
  const build = timeBuild(indexOf('linux'), root, '--no-ignore');
  appendFileSync(join(root, 'kernel', 'fork.c'), '/* edited */\n');
  warm(root, join(scratch, 'linux.shards'));
  const rebuild = timeBuild(indexOf('linux'));
  const ripgrep = timeRipgrep(root, LINUX.exact);
  const start = await timeStarts(indexOf('linux'), LINUX.ranked);
  const session = await timeSession(indexOf('linux'), LINUX);
  heading(`Linux, ${filesOf('linux').length} files, ${size(bytesOf(root, filesOf('linux')))}`);
  atMost('Build', build.ms, "Go's", goBuildMs, 17);
  row("The build's peak memory", size(build.peak), '', undefined, '1,500 MB');
  atMost('Rebuild after one edit', rebuild.ms, 'the build', build.ms, 0.1);
  atMost('Start to the tool list', start.toolList, '`node -e 0`', timeBareNode(), 6);
  faster('Median exact search', session.times.exact, 'ripgrep', ripgrep, 10);
  row('Median ranked search', time(session.times.ranked));
  row('Incomplete searches', String(session.incomplete));
  row("The server's peak memory", size(session.peak), '', undefined, '400 MB');
}

try {
  console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}`);
  const goBuildMs = await measureGo();
  if (!flags['skip-linux']) await measureLinux(goBuildMs);
} finally {
  rmSync(scratch, { recursive: true });
}
