/**
 * What `history: "all"` costs beside git, and whether it agrees with git. It exits with 1 if a target is missed.
 * Usage: tsx bench/past.ts CHECKOUT [time | check]. The checkout must be clean, and have all its objects.
 */
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { checkPast } from './past/agreement-with-git.ts';
import { Subject } from './past/subject.ts';
import { manifestOf } from './speed/corpora.ts';
import { scratchFolder } from './support/files.ts';
import { build, openServer, type Server } from './support/program.ts';
import { median, timed } from './support/statistics.ts';

const SAMPLES = { commits: 30, lines: 10, strings: 4, searches: 20 };
const READ_S = 0.3;
const OVER_GIT_S = 0.5;
const MAX_MEGABYTES = 400;
/** The version that is searched whole is this many first parents back, or else the oldest. */
const VERSION_AGE = 200;

const [checkout, only] = process.argv.slice(2);
if (checkout === undefined) throw new Error('Usage: tsx bench/past.ts CHECKOUT [time | check]');
const root = resolve(checkout);
const folder = scratchFolder();

/** In seconds. `beside` is what git, a build or a stored version takes. */
interface Timing {
  own: number;
  beside: number;
  target: number;
}

const secondsOf = async (work: () => unknown): Promise<number> => (await timed(work)).ms / 1000;

async function buildAndServe(
  name: string,
  rules: object,
): Promise<{ seconds: number; server: Server; files: string[] }> {
  const [config, index] = [join(folder, `${name}.config.json`), join(folder, `${name}.json`)];
  writeFileSync(config, JSON.stringify({ projects: { p: { root, ...rules } } }));
  const seconds = await secondsOf(() => build(index, '--config', config));
  const server = await openServer(index);
  return { seconds, server, files: manifestOf(index).projects[0].files };
}

async function timeEach<Item>(items: readonly Item[], time: (item: Item) => Promise<Timing>): Promise<Timing[]> {
  const timings: Timing[] = [];
  for (const item of items) timings.push(await time(item));
  return timings;
}

async function timeCalls(subject: Subject): Promise<Record<string, Timing[]>> {
  const { server } = subject;
  const besideGit = async (call: () => unknown, args: string[], target: (git: number) => number): Promise<Timing> => {
    const beside = await secondsOf(() => subject.bytes(...args));
    return { own: await secondsOf(call), beside, target: target(beside) };
  };
  const twiceGit = (git: number): number => 2 * git + OVER_GIT_S;
  const read = (path: string, section?: string) => () => server.call('read_file', { path, section });
  const changes = subject.sampleChanges(2 * SAMPLES.commits);
  return {
    'a file at a commit': await timeEach(changes.slice(0, SAMPLES.commits), ({ commit, path }) =>
      besideGit(read(`p@${commit}/${path}`), ['show', `${commit}:${path}`], () => READ_S),
    ),
    "a commit's patch": await timeEach(changes.slice(SAMPLES.commits), ({ commit }) =>
      besideGit(read(`p@history/${commit}`), ['show', commit], () => READ_S),
    ),
    'the history of some lines': await timeEach(subject.sampleLines(SAMPLES.lines), ({ path, first, last }) =>
      besideGit(read(`p/${path}:${first}-${last}`, ':history'), ['log', `-L${first},${last}:${path}`], twiceGit),
    ),
    'a search of changes': await timeEach(subject.sampleStrings(SAMPLES.strings), (query) =>
      besideGit(
        () => server.call('search_files', { query, mode: 'exact', path: 'p@changes', files_only: true, limit: 50 }),
        ['log', `-G${query}`, '--format=%H', ...subject.reach],
        twiceGit,
      ),
    ),
  };
}

/** The queries are the subjects of the version's last commits, so they suit any repository. */
async function timeWholeVersion(subject: Subject): Promise<Record<string, Timing[]>> {
  const commit = subject.git('rev-list', '--first-parent', `-${VERSION_AGE}`, 'HEAD').trim().split('\n').at(-1) ?? '';
  const subjects = subject.git('log', '--no-merges', `-${SAMPLES.searches}`, '--format=%s', commit);
  const [first, ...queries] = subjects.match(/^.*\w.*/gm) ?? [];
  const stored = await buildAndServe('version', { ref: commit });
  const inMounted = (query?: string) =>
    secondsOf(() => subject.server.call('search_files', { query, path: `p@${commit}` }));
  const inStored = (query?: string) => secondsOf(() => stored.server.call('search_files', { query, path: 'p' }));
  await inStored(first);
  const mounting = { own: await inMounted(first), beside: stored.seconds, target: 1.5 * stored.seconds };
  const pairs = await timeEach(queries, async (query) => {
    const beside = await inStored(query);
    return { own: await inMounted(query), beside, target: 2 * beside };
  });
  await stored.server.close();
  // A single search is too short to be timed alone.
  const [own, beside] = [pairs.map(({ own }) => own), pairs.map(({ beside }) => beside)].map(median);
  return { 'the first search of a version': [mounting], 'the next searches': [{ own, beside, target: 2 * beside }] };
}

/** Returns whether every timing is within its target. */
function report(timings: Record<string, Timing[]>): boolean {
  const ms = (seconds: number): string => `${(1000 * seconds).toFixed(seconds < 0.1 ? 1 : 0)} ms`;
  const isMet = ({ own, target }: Timing): boolean => own <= target;
  const rows = Object.entries(timings).map(([what, all]) => [
    what,
    {
      median: ms(median(all.map(({ own }) => own))),
      slowest: ms(Math.max(...all.map(({ own }) => own))),
      beside: ms(median(all.map(({ beside }) => beside))),
      'within target': `${all.filter(isMet).length} of ${all.length}`,
    },
  ]);
  console.table(Object.fromEntries(rows));
  return Object.values(timings).flat().every(isMet);
}

const { seconds, server, files } = await buildAndServe('all', { history: 'all' });
const subject = new Subject(root, server, files);
if (/^\?/m.test(subject.git('rev-list', '--objects', '--missing=print', ...subject.reach)))
  throw new Error("The repository lacks objects, at which git's own commands would stop. Use a full clone.");
const commits = subject.git('rev-list', '--count', ...subject.reach).trim();
const cold = await secondsOf(() => server.call('read_file', { path: `p@HEAD/${files[0]}` }));
console.log(
  `${commits} commits. The build: ${seconds.toFixed(1)} s. The first call that reads git: ${cold.toFixed(2)} s.`,
);
const results: boolean[] = [];
if (only !== 'check') results.push(report({ ...(await timeWholeVersion(subject)), ...(await timeCalls(subject)) }));
if (only !== 'time') results.push(await checkPast(subject));
const megabytes = server.peakBytes() / 1e6;
console.log(`The server's peak memory: ${megabytes.toFixed(0)} MB, of ${MAX_MEGABYTES}.`);
await server.close();
if (results.includes(false) || megabytes > MAX_MEGABYTES) process.exitCode = 1;
