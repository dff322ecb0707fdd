/**
 * `npm run bench:routes -- FOLDER [NAME…]`: the routes that are found in real applications, beside their OpenAPI files
 * or printed route lists. FOLDER holds a checkout of each, and a missing one is cloned. `--list` prints the differences.
 * `--every N` asks `usages` for only every Nth endpoint.
 */
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { parse } from 'yaml';
import { heading, row } from './speed/table.ts';
import { scratchFolder } from './support/files.ts';
import { build, openServer } from './support/program.ts';
import { median, percentile, timed } from './support/statistics.ts';

interface Application {
  repository: string;
  commit: string;
  /** An OpenAPI file, or a file that has the output of `rails routes`. */
  reference: string;
  /** What the reference leaves off the front of its paths. */
  base?: string;
  /** The routes that the reference is meant to cover. */
  covers?: RegExp;
}

const APPLICATIONS: Record<string, Application> = {
  traQ: { repository: 'traPtitech/traQ', commit: 'ac297a77b0', reference: 'docs/v3-api.yaml', base: '/api/v3' },
  knoQ: { repository: 'traPtitech/knoQ', commit: '6bdd9c8431', reference: 'docs/swagger.yaml', base: '/api' },
  Kavita: { repository: 'Kareadita/Kavita', commit: 'ed7e9d4a6e', reference: 'openapi.json' },
  komga: { repository: 'gotson/komga', commit: 'cba53ed375', reference: 'komga/docs/openapi.json', covers: /^\/api\// },
  mealie: { repository: 'mealie-recipes/mealie', commit: 'b5643a9399', reference: 'docs/docs/overrides/api.html' },
  solectrus: { repository: 'solectrus/solectrus', commit: '842c5c3426', reference: 'config/routes.rb' },
  // The rules were written without a look at these.
  gotify: { repository: 'gotify/server', commit: 'd543a8aad2', reference: 'docs/spec.json' },
  marquez: {
    repository: 'MarquezProject/marquez',
    commit: 'a89b89cad2',
    reference: 'spec/openapi.yml',
    base: '/api/v1',
  },
  coolify: { repository: 'coollabsio/coolify', commit: '379abb2526', reference: 'openapi.json', base: '/api/v1' },
  overseerr: { repository: 'sct/overseerr', commit: '46a9b244ef', reference: 'overseerr-api.yml', base: '/api/v1' },
};
const METHODS = ['get', 'post', 'put', 'patch', 'delete', 'head', 'options'];

/** `METHOD /route` for each endpoint. It shares no code with the program. */
function readReference(root: string, { reference, base = '' }: Application): string[] {
  const text = readFileSync(join(root, reference), 'utf8');
  if (reference.endsWith('.rb')) {
    const [own] = text.split(/# Routes for (?!application)/);
    return [...own.matchAll(/^#.* ([A-Z]+) +(\/\S*?)(?:\(\.:format\))? /gm)].map(
      ([, method, path]) => `${method} ${path}`,
    );
  }
  const json = reference.endsWith('.html') ? /\{"openapi".*\}/.exec(text)?.[0] : reference.endsWith('.json') && text;
  const { paths }: { paths: Record<string, object> } = json ? JSON.parse(json) : parse(text, { maxAliasCount: -1 });
  return Object.entries(paths).flatMap(([path, item]) =>
    METHODS.filter((method) => method in item).map((method) => `${method.toUpperCase()} ${base}${path}`),
  );
}

/** Parameters' names, case and a last slash make no difference. */
function comparable(endpoint: string): string {
  return endpoint
    .replace(/\{(?!\?)[^/]*\}|[:*]\w+/g, '{}')
    .replace(/(?<=\S)\/$/, '')
    .toLowerCase();
}

async function measure(name: string, root: string, index: string, showsDifferences: boolean) {
  const application = APPLICATIONS[name];
  const { covers = new RegExp(`^${application.base ?? ''}`) } = application;
  const isCovered = (endpoint: string): boolean => covers.test(endpoint.split(' ')[1]) || endpoint.includes('{?}');
  const expected = [...new Set(readReference(root, application))].filter(isCovered);
  build(index, `${name}=${root}`);
  const server = await openServer(index);
  const read = (start_line: number) => server.call('read_file', { path: name, section: ':routes', start_line });
  const first = await timed(() => read(1));
  let page = first.result;
  for (let tries = 0; tries < 10 && page.includes('s limit'); tries++) page = await read(1);
  const lines = page.split('\n');
  for (let next = /start_line=(\d+)/.exec(page); next; next = /start_line=(\d+)/.exec(page)) {
    page = await read(Number(next[1]));
    lines.push(...page.split('\n'));
  }
  // A line that was taken from a specification is no finding.
  const found = lines
    .map((line) => line.split('  '))
    .filter(
      ([endpoint, place]) => /^[A-Z]+ \//.test(endpoint) && !/\.(json|ya?ml):/.test(place) && isCovered(endpoint),
    );
  const isSame = (ours: string, theirs: string): boolean =>
    comparable(ours.replace(/^ANY/, theirs.split(' ')[0])) === comparable(theirs);
  const missed = expected.filter((endpoint) => !found.some(([ours]) => isSame(ours, endpoint)));
  const extra = found.filter(([ours]) => !expected.some((endpoint) => isSame(ours, endpoint)));
  const times: number[] = [];
  const notFirst: string[] = [];
  for (const query of expected.filter((_, at) => at % Number(values.every) === 0)) {
    const { result: text, ms } = await timed(() => server.call('search_files', { query, mode: 'usages' }));
    const [, path, methods = '', route] = /^(\S+):\d+-\d+ {2}([A-Z|]+) (\S+)/.exec(text) ?? [];
    const isFirst =
      !/\.(json|ya?ml)$/.test(path) && methods.split('|').some((method) => isSame(`${method} ${route}`, query));
    if (!isFirst) notFirst.push(query);
    times.push(ms);
  }
  await server.close();
  if (showsDifferences) {
    for (const endpoint of missed) console.log(`  missed  ${endpoint}`);
    for (const line of extra) console.log(`  extra   ${line.join('  ')}`);
    for (const endpoint of notFirst.filter((each) => !missed.includes(each))) console.log(`  not first  ${endpoint}`);
  }
  const share = (part: number, whole: number): string => `${part} (${((100 * part) / (whole || 1)).toFixed(1)}%)`;
  const count = expected.length;
  const slowest = percentile(times, 0.95);
  const milliseconds = [first.ms, median(times), slowest].map((ms) => `${Math.round(ms)} ms`);
  row(
    name,
    `${count}`,
    share(count - missed.length, count),
    share(extra.length, found.length),
    share(times.length - notFirst.length, times.length),
    ...milliseconds,
  );
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { list: { type: 'boolean' }, every: { type: 'string', default: '1' } },
});
const [folder, ...names] = positionals;
if (!folder) throw new Error('Give the folder for the checkouts: npm run bench:routes -- FOLDER [NAME…]');
const scratch = scratchFolder();
heading(
  'Application',
  'Endpoints',
  'Listed',
  'Lines not in the reference',
  'Handler first',
  'First call',
  'Median usages',
  '95th percentile',
);
for (const name of names.length > 0 ? names : Object.keys(APPLICATIONS)) {
  const { repository, commit } = APPLICATIONS[name];
  const root = join(folder, name);
  if (!existsSync(root)) {
    execFileSync('git', ['clone', '--quiet', `https://github.com/${repository}`, root]);
    execFileSync('git', ['-C', root, 'checkout', '--quiet', commit]);
  }
  await measure(name, root, join(scratch, `${name}.json`), values.list ?? false);
}
