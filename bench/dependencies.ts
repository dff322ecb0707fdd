/**
 * Compares the versions that `:dependencies` states with those of each ecosystem's own tool or lock file, and times it.
 *
 *   npx tsx bench/dependencies.ts INDEX [FOLDER...]
 *
 * With folders, it builds the index first. It needs npm, and Maven and Cargo for their manifests. None goes online.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { askMaven, type Expected, expectedVersions } from './dependencies/yardsticks.ts';
import { build, Server } from './support/program.ts';

const [index, ...folders] = process.argv.slice(2);
if (folders.length > 0) build(index, ...folders);
const { projects }: { projects: { name: string; root: string; files: string[] }[] } = JSON.parse(
  readFileSync(index, 'utf8'),
);
const MANIFEST = /(^|\/)(package\.json|pom\.xml|go\.mod|composer\.json|Cargo\.toml|pyproject\.toml|Gemfile|mix\.exs)$/;
const SAMPLE = /(^|\/)(vendor|tests?|fixtures?|examples?)\//;
const manifestsIn = (files: string[]): string[] => files.filter((path) => MANIFEST.test(path) && !SAMPLE.test(path));

async function open(): Promise<Server> {
  const server = new Server('--index', index);
  await server.open();
  return server;
}

async function time(server: Server, name: 'read_file' | 'search_files', args: object): Promise<number> {
  const start = performance.now();
  await server.call(name, args);
  return Math.round(performance.now() - start);
}

async function readList(server: Server, path: string, start_line = 1): Promise<string> {
  const page = await server.call('read_file', { path, section: ':dependencies', start_line });
  const next = /\[more: start_line=(\d+)/.exec(page)?.[1];
  return next ? `${page}\n${await readList(server, path, Number(next))}` : page;
}

// The times come first, while nothing else of ours is running. Each project gets a server that has read nothing.
const times = new Map<string, number[]>();
for (const { name } of projects) {
  const server = await open();
  const list = { path: name, section: ':dependencies' };
  times.set(name, [await time(server, 'read_file', list), await time(server, 'read_file', list)]);
  await server.close();
}

const byMaven = askMaven(
  projects.flatMap(({ root, files }) =>
    manifestsIn(files)
      .filter((path) => path.endsWith('pom.xml'))
      .map((path) => join(root, path)),
  ),
);
const server = await open();
const rows: (Record<'expected' | 'stated' | 'wrong', number> & Record<string, unknown>)[] = [];
for (const { name, root, files } of projects) {
  const row = { project: name, expected: 0, stated: 0, wrong: 0, unchecked: 0 };
  for (const path of manifestsIn(files)) {
    const expected: Expected = byMaven.get(join(root, path)) ?? expectedVersions(root, join(root, path)) ?? [];
    const [list] = (await readList(server, `${name}/${path}`)).split('\nUsed by:');
    const stated = [...list.matchAll(/^ {2}(\S+) ([^\s(]+)(?: \((.*?)\))? {2}/gm)].filter(
      ([, , , notes = '']) => !/unresolved|local|git|parent|import/.test(notes),
    );
    const found = new Set<string>();
    for (const [, dependency, version, notes = ''] of stated) {
      const matching = expected.filter(([other]) => other === dependency || other === /^as ([^,]+)/.exec(notes)?.[1]);
      const isRight = matching.some(([, other]) => other === version);
      for (const [other] of matching) found.add(other);
      if (matching.length === 0) row.unchecked++;
      else if (!isRight) row.wrong++;
      if (!isRight)
        console.error(`${matching.length === 0 ? 'unchecked' : 'WRONG'}: ${name}/${path} ${dependency} ${version}`);
    }
    const names = new Set(expected.map(([other]) => other));
    for (const other of names) if (!found.has(other)) console.error(`not stated: ${name}/${path} ${other}`);
    row.expected += names.size;
    row.stated += found.size;
  }
  const [first, next] = times.get(name) ?? [];
  rows.push({ ...row, 'first, ms': first, 'next, ms': next });
}
await server.close();
console.table(rows);
const [expected, stated, wrong] = (['expected', 'stated', 'wrong'] as const).map((key) =>
  rows.reduce((sum, row) => sum + row[key], 0),
);
console.log(`${stated} of ${expected} versions stated (${((100 * stated) / expected).toFixed(1)}%), ${wrong} wrong`);
