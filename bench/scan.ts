/** `npm run bench:scan -- [--go DIR]`: exact, usages and regex searches with their totals, beside `rg -c`. */
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { treeOf } from './speed/corpora.ts';
import { GO } from './speed/queries.ts';
import { heading, machine, row, time, times } from './speed/table.ts';
import { timeCommand, warm } from './speed/timings.ts';
import { scratchFolder } from './support/files.ts';
import { build, openServer } from './support/program.ts';
import { median } from './support/statistics.ts';

const ROUNDS = 3;

const NAMES = `ParseDuration ErrUnexpectedEOF NewReader WaitGroup MaxIdleConnsPerHost GOMAXPROCS Shutdown KeepAlive
  DeepEqual StatusNotFound NewScanner mallocgc DecodeRuneInString Fprintf WithTimeout CompareAndSwapInt32 ReadFull
  maxHeaderBytes SIGPIPE Marshal noSuchName`.split(/\s+/);

/** None has a literal of three bytes, so the prefilter leaves every block. */
const REGEXES = String.raw`[ぁ-ん]{3}
[ァ-ヶー]{2,}
\p{Han}{2}
\w+\(
\w+\(\w+\(\w+\(\w+\(
\d{4}-\d{2}-\d{2}
\b[A-Z]{12}\d{4}\b
[a-z]+_[a-z]+_[a-z]+_[a-z]+_[a-z]+_[a-z]+
(\d{1,3}\.){3}\d{1,3}
[\w.]+@\w+\.\w+`.split('\n');

const SEARCHES = [
  { mode: 'exact', queries: GO.exact, flags: '-cF' },
  { mode: 'usages', queries: NAMES, flags: '-wic' },
  { mode: 'regex', queries: REGEXES, flags: '-c' },
];

interface Timing {
  ours: number;
  theirs: number;
  /** We stopped before the last matching line, so ripgrep had more work to do. */
  stoppedEarly: boolean;
}

const { values } = parseArgs({ options: { go: { type: 'string' }, index: { type: 'string' } } });
const root = treeOf('go', values.go);
const scratch = scratchFolder();
const index = values.index ?? join(scratch, 'go.json');

/** A new server, asked each query once, in turns with ripgrep. */
async function timeRound(mode: string, queries: readonly string[], flags: string): Promise<Timing[]> {
  const server = await openServer(index);
  const timings: Timing[] = [];
  for (const query of queries) {
    const started = performance.now();
    const reply = await server.call('search_files', { query, mode });
    const ours = performance.now() - started;
    const theirs = timeCommand('rg', '--no-ignore', '--hidden', flags, '--', query, root).ms;
    timings.push({ ours, theirs, stoppedEarly: /^\[(incomplete: |total: (over|at least) )/m.test(reply) });
  }
  await server.close();
  return timings;
}

function compare(what: string, timings: readonly Timing[]): void {
  const whole = timings.filter(({ stoppedEarly }) => !stoppedEarly);
  const leftOut = String((timings.length - whole.length) / ROUNDS);
  const [ours, theirs] = [median(whole.map(({ ours }) => ours)), median(whole.map(({ theirs }) => theirs))];
  row(what, ...(whole.length > 0 ? [time(ours), time(theirs), times(theirs / ours)] : ['', '', '']), leftOut);
}

console.log(machine());
if (!values.index) build(index, '--no-ignore', root);
warm(root);
heading('Search', 'Ours', 'ripgrep', 'Times as fast', 'Left out: we stopped early');
for (const { mode, queries, flags } of SEARCHES) {
  const rounds: Timing[][] = [];
  while (rounds.length < ROUNDS) rounds.push(await timeRound(mode, queries, flags));
  compare(`Median ${mode} search`, rounds.flat());
  for (const [at, query] of mode === 'regex' ? queries.entries() : []) {
    compare(
      `\`${query}\``,
      rounds.map((round) => round[at]),
    );
  }
}
