/**
 * `npm run bench:references -- go|java|typescript DIR`: how well usages agree with a compiler on one repository. It
 * needs Go, a JDK or npm. `--labelled FILE` takes questions from a file instead, in any language. `--verbose` lists the
 * lines on which they differ.
 */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { sum } from '../src/collections.ts';
import { pickQuestions, type Question } from './references/questions.ts';
import { readJsonLines, scratchFolder } from './support/files.ts';
import { build, openServer, type Server } from './support/program.ts';
import { median } from './support/statistics.ts';

const program = (name: string): string => fileURLToPath(new URL(`references/${name}`, import.meta.url));

const COMPILERS: Record<string, { glob: string; command: string[]; setup?: string[] }> = {
  go: { glob: '*.go', command: ['go', 'run', program('mentions.go')] },
  java: { glob: '*.java', command: ['java', program('References.java')] },
  typescript: {
    glob: '*.{ts,tsx}',
    command: [process.execPath, program('typescript.mjs')],
    // Later versions have no API for JavaScript.
    setup: ['npm', 'install', '--prefix', '.', 'typescript@5'],
  },
};

/** For questions from a file. */
const OTHER_GLOBS: Record<string, string> = { python: '*.py', php: '*.php', csharp: '*.cs', kotlin: '*.kt' };

const { positionals, values: options } = parseArgs({
  allowPositionals: true,
  options: {
    questions: { type: 'string', default: '40' },
    rows: { type: 'string' },
    labelled: { type: 'string' },
    verbose: { type: 'boolean' },
  },
});
const [compiler, root] = [COMPILERS[positionals[0]], resolve(positionals[1] ?? '')];
const glob = compiler?.glob ?? (options.labelled && OTHER_GLOBS[positionals[0]]);
if (!glob || !positionals[1]) throw new Error('Give go, java or typescript, and then a folder.');

/** The `path:line` of each line of a reply, and whether it stands before `[unsure: …]`. */
function readReply(reply: string): Map<string, boolean> {
  const lines = new Map<string, boolean>();
  let [path, isSure] = ['', reply.includes('[unsure: ')];
  for (const line of reply.split('\n')) {
    const number = /^(\d+): /.exec(line)?.[1];
    if (number) lines.set(`${path}:${number}`, isSure);
    else if (line.startsWith('[unsure: ')) isSure = false;
    else if (line.startsWith('[unrelated: ')) break;
    else path = /^[^/]+\/(.*?):\d/.exec(line)?.[1] ?? path;
  }
  return lines;
}

async function ask(server: Server, { query, right, neutral }: Question) {
  const args = { query, mode: 'usages', limit: 50, path: `${basename(root)}/**/${glob}` };
  const started = performance.now();
  let reply = await server.call('search_files', args);
  const ms = performance.now() - started;
  const page = readReply(reply);
  const shown = [...page.keys()].filter((place) => !neutral.has(place));
  const sure = shown.filter((place) => page.get(place));
  const isPartial = reply.includes('[incomplete: ');
  // A use that is on no page before the unrelated lines was counted as another's.
  const lost = new Set([...right].filter((place) => !page.has(place)));
  for (let offset = /\[more: offset=(\d+)/.exec(reply); offset && lost.size > 0 && !reply.includes('[unrelated: '); ) {
    reply = await server.call('search_files', { ...args, offset: Number(offset[1]) });
    for (const place of readReply(reply).keys()) lost.delete(place);
    offset = /\[more: offset=(\d+)/.exec(reply);
  }
  if (options.verbose) {
    for (const place of shown) if (!right.has(place)) console.log(query, page.get(place) ? 'wrong' : 'extra', place);
    for (const place of right)
      if (!page.get(place)) console.log(query, lost.has(place) ? 'lost' : page.has(place) ? 'unsure' : 'later', place);
  }
  const uses = (places: string[]): number => places.filter((place) => right.has(place)).length;
  const figures = [
    uses(shown) / right.size,
    uses(shown) / (shown.length || 1),
    uses(sure) / right.size,
    sure.length > 0 ? uses(sure) / sure.length : 1,
  ];
  return { figures, ms, isPartial, lost: lost.size, uses: right.size };
}

function compileQuestions(scratch: string): Question[] {
  const run = ([command, ...args]: string[]): string =>
    execFileSync(command, args, { cwd: scratch, encoding: 'utf8', maxBuffer: 2 ** 29 });
  if (compiler.setup && !options.rows) run(compiler.setup);
  const rows = options.rows ? readFileSync(options.rows, 'utf8') : run([...compiler.command, root]);
  return pickQuestions(rows, Number(options.questions));
}

/** Each line is JSON, with a `query`, and `right` and `neutral` as lists of `path:line`. */
function readQuestions(file: string): Question[] {
  return readJsonLines<{ query: string; right: string[]; neutral: string[] }>(file).map(
    ({ query, right, neutral }) => ({ query, right: new Set(right), neutral: new Set(neutral) }),
  );
}

const scratch = scratchFolder();
const questions = options.labelled ? readQuestions(options.labelled) : compileQuestions(scratch);
const index = join(scratch, 'index.json');
build(index, root);
const server = await openServer(index);
const results: Awaited<ReturnType<typeof ask>>[] = [];
for (const question of questions) results.push(await ask(server, question));
await server.close();

console.log(`Questions: ${results.length}`);
[
  'Uses that are on the page',
  'Lines of the page that are uses',
  'Uses that are sure',
  'Sure lines that are uses',
].forEach((name, at) => {
  console.log(`${name}: ${((100 * sum(results.map(({ figures }) => figures[at]))) / results.length).toFixed(1)}%`);
});
console.log(
  `Uses that are counted as another's: ${sum(results.map(({ lost }) => lost))} of ${sum(results.map(({ uses }) => uses))}`,
);
console.log(`Searches that met a limit: ${results.filter(({ isPartial }) => isPartial).length}`);
console.log(
  `First search: ${results[0]?.ms.toFixed(0)} ms; median: ${median(results.map(({ ms }) => ms)).toFixed(0)} ms`,
);
