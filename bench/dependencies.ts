/**
 * Compares the versions that `:dependencies` states with those of each ecosystem's own tool or lock file, and times it.
 *
 *   npx tsx bench/dependencies.ts INDEX [FOLDER...]
 *
 * With folders, it builds the index first. It needs npm, and Maven and Cargo for their manifests. None goes online.
 */
import { join } from 'node:path';
import { sum } from '../src/collections.ts';
import { askMaven, type Expected, expectedVersions } from './dependencies/yardsticks.ts';
import { manifestOf } from './speed/corpora.ts';
import { build, openServer } from './support/program.ts';
import { timed } from './support/statistics.ts';

const [index, ...folders] = process.argv.slice(2);
if (folders.length > 0) build(index, ...folders);
const { projects } = manifestOf(index);
const MANIFEST = /(^|\/)(package\.json|pom\.xml|go\.mod|composer\.json|Cargo\.toml|pyproject\.toml|Gemfile|mix\.exs)$/;
const SAMPLE = /(^|\/)(vendor|tests?|fixtures?|examples?)\//;
const manifestsIn = (files: string[]): string[] => files.filter((path) => MANIFEST.test(path) && !SAMPLE.test(path));

// The times come first, while nothing else of ours is running. Each project gets a server that has read nothing.
const times = new Map<string, number[]>();
for (const { name } of projects) {
  const server = await openServer(index);
  const time = async (): Promise<number> =>
    Math.round((await timed(() => server.call('read_file', { path: name, section: ':dependencies' }))).ms);
  times.set(name, [await time(), await time()]);
  await server.close();
}

const byMaven = askMaven(
  projects.flatMap(({ root, files }) =>
    manifestsIn(files)
      .filter((path) => path.endsWith('pom.xml'))
      .map((path) => join(root, path)),
  ),
);
const server = await openServer(index);
const rows: (Record<'expected' | 'stated' | 'wrong', number> & Record<string, unknown>)[] = [];
for (const { name, root, files } of projects) {
  const row = { project: name, expected: 0, stated: 0, wrong: 0, unchecked: 0 };
  for (const path of manifestsIn(files)) {
    const expected: Expected = byMaven.get(join(root, path)) ?? expectedVersions(root, join(root, path)) ?? [];
    const [list] = ((await server.readAll(`${name}/${path}`, ':dependencies')) ?? '').split('Used by:\n');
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
  sum(rows.map((row) => row[key])),
);
console.log(`${stated} of ${expected} versions stated (${((100 * stated) / expected).toFixed(1)}%), ${wrong} wrong`);
