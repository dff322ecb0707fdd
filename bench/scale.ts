/** `npm run bench:scale -- [--copies N] [--projects N] [--linux DIR] [--prepare]`. docs/measurements.md has the method. */
import { appendFileSync, existsSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { locateIndex } from '../src/store/location.ts';
import { writeCopy } from './scale/copies.ts';
import { CORPORA, indexBytes, manifestOf, treeOf } from './speed/corpora.ts';
import { LINUX } from './speed/queries.ts';
import { heading, machine, row, size, time, times } from './speed/table.ts';
import { runSession, timeBuild, timeCommand, timeRipgrep, timeSession, timeStarts, warm } from './speed/timings.ts';
import { scratchFolder } from './support/files.ts';

const EDITED = 'kernel/fork.c';
const STARTS = 3;

const { values: flags } = parseArgs({
  options: {
    copies: { type: 'string', default: '10' },
    projects: { type: 'string', default: '1000' },
    linux: { type: 'string' },
    prepare: { type: 'boolean' },
  },
});

function writeConfig(index: string, roots: readonly string[]): string {
  const config = index.replace(/json$/, 'config.json');
  const projects = Object.fromEntries(roots.map((root) => [basename(root), { root, files: 'all' }]));
  writeFileSync(config, JSON.stringify({ projects }));
  return config;
}

function timeRebuild(index: string, config: string, file: string): number {
  const { size } = statSync(file);
  appendFileSync(file, '/* edited */\n');
  try {
    return timeBuild(index, '--config', config).ms;
  } finally {
    truncateSync(file, size);
  }
}

/** `project` is the one that is edited, and searched by itself. */
async function measure(index: string, roots: readonly string[], project: string) {
  const config = writeConfig(index, roots);
  warm(...new Set(roots.map((root) => dirname(root))));
  const build = timeBuild(index, '--config', config);
  warm(locateIndex(index).shards);
  const rebuild = timeRebuild(index, config, join(project, EDITED));
  const start = await timeStarts(index, LINUX.ranked.slice(0, STARTS));
  const all = await runSession(index, LINUX);
  const within = await runSession(index, LINUX, basename(project));
  const files = manifestOf(index).projects.reduce((sum, { files }) => sum + files.length, 0);
  return { projects: roots.length, files, bytes: indexBytes(index), build, rebuild, start, all, within };
}

type Figures = Awaited<ReturnType<typeof measure>>;

const count = (value: number): string => value.toLocaleString('en');
const ROWS: [title: string, value: (figures: Figures) => number, format: (value: number) => string][] = [
  ['Projects', ({ projects }) => projects, count],
  ['Files', ({ files }) => files, count],
  ['Index on disk', ({ bytes }) => bytes, size],
  ['Build', ({ build }) => build.ms, time],
  ["The build's CPU time", ({ build }) => build.cpuMs, time],
  ["The build's peak memory", ({ build }) => build.peak, size],
  ['Rebuild after one edit', ({ rebuild }) => rebuild, time],
  ['Start to the tool list', ({ start }) => start.toolList, time],
  ['Start to first answer', ({ start }) => start.answer, time],
  ['Median ranked search', ({ all }) => all.times.ranked, time],
  ['Median exact search', ({ all }) => all.times.exact, time],
  ['Incomplete searches', ({ all }) => all.incomplete, count],
  ["The server's peak memory", ({ all }) => all.peak, size],
  ['Open files', ({ all }) => all.openFiles, count],
];

async function compare(copies: readonly string[][], scratch: string): Promise<void> {
  const [first] = copies;
  const project = first.find((root) => existsSync(join(root, EDITED))) ?? first[0];
  const ripgrep = timeRipgrep(dirname(project), LINUX.exact.slice(0, 9));
  const one = await measure(join(scratch, 'one.json'), first, project);
  // So that the page cache has room for the large index.
  rmSync(join(scratch, 'one.shards'), { recursive: true });
  const alone = join(scratch, 'alone.json');
  timeBuild(alone, '--config', writeConfig(alone, [project]));
  const itself = await timeSession(alone, LINUX, basename(project));
  const many = await measure(join(scratch, 'many.json'), copies.flat(), project);

  heading('Linux', 'One copy', `${copies.length} copies`);
  for (const [title, value, format] of ROWS) row(title, format(value(one)), format(value(many)));
  heading('A search within one project', 'Indexed alone', `Among ${count(many.projects)}`, 'Ratio');
  for (const mode of Object.keys(LINUX)) {
    const [before, after] = [itself.times[mode], many.within.times[mode]];
    row(`Median ${mode} search`, time(before), time(after), times(after / before));
  }
  console.log(`\nThe build took ${times(many.build.ms / one.build.ms)} the time of one copy's.`);
  console.log(`The rebuild took 1/${Math.round(many.build.ms / many.rebuild)} of it.`);
  console.log(`ripgrep's median search of one copy took ${time(ripgrep)}.`);
}

const tree = treeOf('linux', flags.linux);
const projectsPerCopy = Math.ceil(Number(flags.projects) / Number(flags.copies));
const copies = Array.from({ length: Number(flags.copies) }, (_, copy) =>
  writeCopy(tree, copy, projectsPerCopy, join(CORPORA, 'scale')),
);
// So that writing the copies out is not counted against the build.
timeCommand('sync');
if (!flags.prepare) {
  console.log(machine());
  await compare(copies, scratchFolder());
}
