// Time and memory under hostile input, and how they grow with its size. Linux only.
// npx tsx bench/limits.ts [refusals] [growth] [masking] [outlines]
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { createMasker } from '../src/gate/secrets/mask.ts';
import { READERS } from '../src/outline/file-outline.ts';
import * as hostile from '../test/limits/hostile.ts';
import { inScratchFolder, put, rawServer, run, type Sandbox } from '../test/support/processes.ts';
import { peakBytesOf } from './support/program.ts';
import { timed } from './support/statistics.ts';

const { MIB, request } = hostile;
type Server = ReturnType<typeof rawServer>;
type Load = (server: Server) => Promise<unknown>;

const smallRead = (id: number): string => request(id, 'read_file', { path: 'p/small.md' });

/** On a new server that has answered one call. */
async function measure(box: Sandbox, load: Load): Promise<string> {
  const server = rawServer(box, [hostile.MEMORY_CAP]);
  await server.ask(smallRead(0));
  const { ms } = await timed(() => load(server));
  const peak = peakBytesOf(server.child.pid);
  server.child.kill();
  return `${ms.toFixed(0)} ms, ${(peak / MIB).toFixed(0)} MiB`;
}

const send =
  (line: string): Load =>
  (server) =>
    server.ask(line);
const search = (args: object): Load => send(request(1, 'search_files', { query: 'needle', ...args }));

const longLine =
  (mib: number): Load =>
  async ({ child: { stdin }, next, ask }) => {
    const chunk = Buffer.alloc(MIB, 'x');
    for (let sent = 0; sent < mib; sent++) if (!stdin.write(chunk)) await once(stdin, 'drain');
    assert.ok((await ask('')).error);
    stdin.write(`${smallRead(1)}\n`);
    assert.ok((await next()).result);
  };

const flood =
  (count: number, deafMs = 0): Load =>
  async ({ child, next }) => {
    child.stdin.write(Array.from({ length: count }, (_, id) => `${smallRead(id)}\n`).join(''));
    if (deafMs > 0) {
      child.stdout.pause();
      return sleep(deafMs);
    }
    for (let left = count; left > 0; left--) assert.ok((await next()).result);
  };

async function refusals(box: Sandbox): Promise<void> {
  for (const [path, text] of Object.entries(hostile.hostileFiles())) put(box, path, text);
  assert.equal(run(box, 'build', 'p').status, 0);
  const cases: [string, Load[]][] = [
    ['a small read', [send(smallRead(1))]],
    ['a line of 20 and 200 MiB', [longLine(20), longLine(200)]],
    ['JSON nested 50,000 and 500,000 deep', [50_000, 500_000].map((depth) => send(hostile.deepRequest(1, depth)))],
    ['2,000 and 20,000 requests at once', [flood(2000), flood(20_000)]],
    ['20,000 and 200,000 requests, no reply read for 2 s', [flood(20_000, 2000), flood(200_000, 2000)]],
    ['a query of a million characters', [search({ query: 'a'.repeat(1e6) })]],
    ['a read of a 2 MiB line', [send(request(1, 'read_file', { path: 'p/long/a.txt' }))]],
    ['a wrong path of 1,000 kanji', [send(request(1, 'read_file', { path: hostile.COSTLY_NAME }))]],
    ['regexes that expand', hostile.EXPLODING_REGEXES.map((query) => search({ query, mode: 'regex' }))],
    [
      'costly regexes on a 2 MiB line',
      hostile.COSTLY_REGEXES.map((query) => search({ query, mode: 'regex', path: 'p/long/a.txt' })),
    ],
    ['costly regexes on every file', hostile.COSTLY_REGEXES.map((query) => search({ query, mode: 'regex' }))],
    ['costly globs', hostile.COSTLY_GLOBS.map((path) => search({ path }))],
  ];
  for (const [name, loads] of cases) {
    const figures: string[] = [];
    for (const load of loads) figures.push(await measure(box, load));
    console.log(`${name}: ${figures.join(' | ')}`);
  }
}

/** One line of `scale` times 2 MiB, and `scale` times 1,000 paths. */
async function growth(box: Sandbox, scale: number): Promise<void> {
  put(box, 'p/small.md', 'small\n');
  put(box, 'p/line.txt', `${'password = a word, '.repeat((scale * 2 * MIB) / 20)}needle\n`);
  for (let file = 0; file < scale * 1000; file++) put(box, `p/names/${hostile.noise(100)}`, 'text\n');
  put(box, 'project-index.config.json', JSON.stringify({ projects: { p: { root: 'p', maxFileBytes: 32 * MIB } } }));
  const started = performance.now();
  assert.equal(run(box, 'build').status, 0);
  console.log(
    `${scale * 2} MiB in a line and ${scale * 1000} paths: build ${(performance.now() - started).toFixed(0)} ms`,
  );
  const loads = {
    ranked: search({}),
    exact: search({ mode: 'exact' }),
    glob: search({ path: hostile.COSTLY_GLOBS[0] }),
  };
  for (const [name, load] of Object.entries(loads)) console.log(`  ${name}: ${await measure(box, load)}`);
}

const REPEATED = [
  'a',
  ' ',
  '\n',
  '(',
  '{\n',
  '[',
  '"',
  '/*',
  '<h1>',
  '> - ',
  '# a\n',
  'a\n=\n',
  '{"a":\n',
  'a:\n ',
  'class A {\n',
  'def f(\n',
  'password=',
  'password | ',
  'パスワード：',
  'a://b:',
  'eyJa.',
];

/** The slowest pair of a reader and a text made of one piece over and over. */
async function slowest(name: string, readers: [string, (text: string) => unknown][]): Promise<void> {
  let worst = { ms: [0, 0], what: '' };
  for (const piece of REPEATED) {
    const texts = [0.2, 2].map((mib) => `${piece.repeat((mib * MIB) / Buffer.byteLength(piece))}\n`);
    for (const [file, read] of readers) {
      const ms: number[] = [];
      for (const text of texts) ms.push(Math.round((await timed(() => read(text))).ms));
      if (ms[1] > worst.ms[1]) worst = { ms, what: `${file}, ${JSON.stringify(piece)}` };
    }
  }
  console.log(`slowest ${name} on 0.2 and 2 MiB (${worst.what}): ${worst.ms.join(' and ')} ms`);
}

const mask = createMasker([]);
const PARTS: Record<string, () => Promise<void>> = {
  refusals: () => inScratchFolder(refusals),
  growth: async () => {
    for (const scale of [1, 10]) await inScratchFolder((box) => growth(box, scale));
  },
  masking: () =>
    slowest(
      'masking',
      ['a.ts', 'a.md', 'a.yml'].map((file) => [file, (text) => mask(file, text)]),
    ),
  outlines: () => {
    const files = new Map([...READERS].reverse().map(([file, read]) => [read, file]));
    return slowest(
      'outline',
      [...files].map(([read, file]) => [file, read]),
    );
  },
};
const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(PARTS)) await PARTS[name]();
