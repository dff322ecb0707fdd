/**
 * Times the first search in an installed package, in a new server, and the searches after it.
 * Usage: tsx bench/installed.ts [CHECKOUT PACKAGE]. The default is this checkout's zod, which has about 5 MB.
 */
import { realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import fastGlob from 'fast-glob';
import { scratchFolder } from './support/files.ts';
import { build, openServer, type Server } from './support/program.ts';
import { median } from './support/statistics.ts';

const RUNS = 5;
const SEARCHES = [
  { query: 'parse error message' },
  { query: 'flattenError', mode: 'usages' },
  { query: 'return null', mode: 'exact' },
  { query: 'function \\w+\\(', mode: 'regex' },
  { query: 'default options' },
];

// In a linked worktree, `node_modules` may be a link, which a server does not follow.
const modules = realpathSync(fileURLToPath(new URL('../node_modules', import.meta.url)));
const [checkout = dirname(modules), name = 'zod'] = process.argv.slice(2);
const folder = scratchFolder();
const index = join(folder, 'index.json');

async function timeSearch(server: Server, search: object): Promise<number> {
  const started = performance.now();
  const reply = await server.call('search_files', { ...search, path: `p@deps/${name}` });
  if (/^\[(incomplete|No match)/m.test(reply)) throw new Error(`${JSON.stringify(search)}: ${reply}`);
  return performance.now() - started;
}

const files = fastGlob.sync('**', { cwd: join(checkout, 'node_modules', name), absolute: true, dot: true });
const bytes = files.reduce((sum, file) => sum + statSync(file).size, 0);
console.log(`${name}: ${files.length} files, ${(bytes / 1e6).toFixed(1)} MB in node_modules`);
build(index, `p=${resolve(checkout)}`, '--installed');
const first: number[] = [];
const next: number[] = [];
for (let run = 0; run < RUNS; run++) {
  const server = await openServer(index);
  first.push(await timeSearch(server, SEARCHES[0]));
  for (const search of SEARCHES.slice(1)) next.push(await timeSearch(server, search));
  await server.close();
}
const figures = (times: number[], target: number): object => ({
  'median ms': Math.round(median(times)),
  'worst ms': Math.round(Math.max(...times)),
  'target ms': target,
});
console.table({ first: figures(first, 2000), next: figures(next, 100) });
