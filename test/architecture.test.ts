import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import fastGlob from 'fast-glob';
import { describe, expect, test } from 'vitest';
import { withArgumentTables } from '../scripts/tool-docs.ts';
import { REPOSITORY } from './support/sandbox.ts';

const read = (path) => readFileSync(join(REPOSITORY, path), 'utf8');
const find = (...globs) => fastGlob.sync(globs, { cwd: REPOSITORY });

/** The table in the docs is the rule, so the two cannot drift apart. */
function allowedImports() {
  const rows = [...read('docs/architecture.md').matchAll(/^\| (`\w+\/`.*?)\|.*\|(.*)\|$/gm)];
  const namesIn = (cell) => [...cell.matchAll(/`(\w+)\/?`/g)].map(([, name]) => name);
  return new Map(
    rows.flatMap(([, folders, imports]) =>
      namesIn(folders).map((folder) => [folder, imports.includes('Anything') ? undefined : namesIn(imports)]),
    ),
  );
}

const SHARED_CHECKS = 'src/config/user-input.ts';
const SOURCES = find('src/**/*.{ts,tsx}');
const folderOf = (path) => (path.split('/').length > 2 ? path.split('/')[1] : undefined);

/** Those of types, and those made on demand, count too. */
function importsOf(file) {
  return [...read(file).matchAll(/(?:from |import\()'(\.[^']*\.tsx?)'/g)].map(([, target]) =>
    posix.join(posix.dirname(file), target),
  );
}

function importsWhere(isWrong) {
  return SOURCES.flatMap((file) =>
    importsOf(file).flatMap((target) => (isWrong(file, target) ? [`${file} imports ${target}`] : [])),
  );
}

test('imports point one way', () => {
  const allowed = allowedImports();
  for (const folder of new Set(SOURCES.flatMap((file) => folderOf(file) ?? [])))
    expect(allowed.has(folder), folder).toBe(true);
  const isWrong = (file, target) =>
    target !== SHARED_CHECKS &&
    ![undefined, folderOf(file), 'text'].includes(folderOf(target)) &&
    allowed.get(folderOf(file))?.includes(folderOf(target)) === false;
  expect(importsWhere(isWrong)).toEqual([]);
  expect(importsOf(SHARED_CHECKS).filter((target) => !['store', 'text', undefined].includes(folderOf(target)))).toEqual(
    [],
  );
  const isBelow = (upper, lower) => (allowed.get(upper) ?? []).some((next) => next === lower || isBelow(next, lower));
  expect([...allowed.keys()].filter((folder) => isBelow(folder, folder))).toEqual([]);
});

test('no file imports itself by way of others', () => {
  const done = new Set();
  const cyclesFrom = (file, trail) => {
    if (trail.includes(file)) return [[...trail.slice(trail.indexOf(file)), file].join(' > ')];
    if (done.has(file)) return [];
    done.add(file);
    return importsOf(file).flatMap((target) => cyclesFrom(target, [...trail, file]));
  };
  expect(SOURCES.flatMap((file) => cyclesFrom(file, []))).toEqual([]);
});

test('the engine is reached through the Searcher, the syntax of paths, and its work on unindexed text', () => {
  const isWrong = (file, target) =>
    folderOf(target) === 'search' &&
    folderOf(file) !== 'search' &&
    !/^src\/search\/(searcher|paths|unindexed)\.ts$/.test(target);
  expect(importsWhere(isWrong)).toEqual([]);
});

/** The files outside these folders in which a pattern occurs. */
function usesOutside(folders, pattern) {
  return SOURCES.filter((file) => !folders.includes(folderOf(file)) && pattern.test(read(file)));
}

test('only the store, the engine and the indexer know what is in a shard', () => {
  const inside = /store\/(shard|postings|signatures)\.ts'|\bIndexedFile\b|\bshard\.\w+\(|\.(shard\(|allShards\b)/;
  expect(usesOutside(['store', 'search', 'indexer'], inside)).toEqual([]);
});

describe('no byte of a repository reaches a shard or a reply but through the gate', () => {
  const GATE = 'src/gate/gate.ts';
  const filesWith = (pattern) => SOURCES.filter((file) => pattern.test(read(file))).sort();
  const importersOf = (target) => {
    expect(SOURCES).toContain(target);
    return SOURCES.filter((file) => importsOf(file).includes(target)).sort();
  };

  test("only the gate reads a source's bytes", () => {
    expect(filesWith(/\bSourceReader\b/)).toEqual([GATE, 'src/sources/source.ts']);
    expect(filesWith(/\breadDiskFile\b/)).toEqual([
      'src/sources/installed/package-places.ts',
      'src/sources/installed/source-jar.ts',
      'src/sources/source.ts',
      'src/sources/working-tree.ts',
    ]);
    expect(usesOutside(['sources'], /\b(JarReader|readMetadata|readJsonMetadata)\b/)).toEqual([]);
    // It sees the projects that a caller may not.
    expect(filesWith(/\.wholeIndex\(/)).toEqual(['src/tools/installed-replies.ts']);
    expect(importersOf('src/sources/git/commit-log.ts')).toEqual(['src/gate/admit-commits.ts']);
    const readsObjects =
      /\bBlobReader\b|\.blobs\(|\.(read|bytes|run|start|ask)\([\s[]*'(?!rev-list')[a-z-]+',|--format=/;
    expect(usesOutside(['gate', 'sources'], readsObjects)).toEqual([]);
  });

  test('the code that makes shards and replies reads no file and runs no program', () => {
    const reads =
      /import [^;]*\b(readFile|readFileSync|createReadStream|open|openSync)\b[^;]*'node:fs|'node:child_process'/;
    const makers = ['indexer', 'search', 'tools', 'mcp', 'outline', 'analysis'];
    expect(filesWith(reads).filter((file) => makers.includes(folderOf(file)))).toEqual([]);
  });

  test('only the gate decodes, extracts, masks and outlines', () => {
    expect(importersOf('src/gate/text-rules.ts')).toEqual(['src/gate/admit-commits.ts', GATE]);
    for (const step of [
      'gate/documents/extractor',
      'gate/secrets/mask',
      'outline/file-outline',
      'gate/commit-message',
    ]) {
      const users = importersOf(`src/${step}.ts`).filter((file) => !/^src\/gate\/(documents|secrets)\//.test(file));
      expect(users, step).toEqual([GATE]);
    }
    // The config and the command line decode the user's own settings, and sources decode git's attributes.
    expect(usesOutside(['gate', 'text', 'sources', 'config', 'cli'], /\bdecodeText\b/)).toEqual([]);
    const isInner = (target) => /^src\/gate\/\w+\//.test(target) && !/\/(formats|project-patterns)\.ts$/.test(target);
    expect(importsWhere((file, target) => folderOf(file) !== 'gate' && isInner(target))).toEqual([]);
  });

  test('only the gate applies the rules on what is admitted', () => {
    const rules = /\b(PathRules|IgnoreRules|CurrentIgnores|findFormerNames|Glob\.(wide|narrow))\b|new TreeFilter\b/;
    expect(usesOutside(['gate'], rules)).toEqual([]);
  });

  test('only the gate makes a served file, and a shard takes no other new text', () => {
    expect(filesWith(/\bas (Readonly<)?ServedFile\b/)).toEqual([GATE]);
    expect(filesWith(/\bas (Readonly<)?AdmittedCommit\b/)).toEqual(['src/gate/admit-commits.ts']);
    expect(read(GATE)).toMatch(/^declare const hasPassed: unique symbol;$/m);
    const adders = filesWith(/\.addFile\(/).filter((file) => folderOf(file) !== 'store');
    expect(adders).toHaveLength(1);
    expect(read(adders[0])).toMatch(/\bfile: ServedFile\b/);
  });
});

test('only the renderer words a reply or a refusal', () => {
  const others = SOURCES.filter((file) => !file.startsWith('src/tools/render/'));
  expect(others.filter((file) => /\bbracketed\(/.test(read(file)))).toEqual([]);
  const refuses = (file) =>
    ['search', 'freshness', 'tools'].includes(folderOf(file)) && /\bnew \w*Problem\(/.test(read(file));
  expect(others.filter(refuses)).toEqual([]);
});

test('one file marks replies as stale', () => {
  const marks = (file) => ['tools', 'mcp'].includes(folderOf(file)) && /\{ kind: 'stale',/.test(read(file));
  expect(SOURCES.filter(marks)).toEqual(['src/tools/source-remarks.ts']);
});

test('zod is imported so that the bundle can drop what is unused, which a start would otherwise load', () => {
  expect(usesOutside([], /^import \{[^}]*\bz\b[^}]*\} from 'zod'/m)).toEqual([]);
});

test('every link in the docs leads to a file, and to a heading in it', () => {
  const slugOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-');
  const broken = find('*.md', 'docs/*.md').flatMap((page) =>
    [
      ...read(page)
        .replace(/^```[\s\S]*?^```|`[^`\n]*`/gm, '')
        .matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g),
    ].flatMap(([link, path, anchor]) => {
      const target = path === '' ? page : posix.join(posix.dirname(page), path);
      const headings = () => [...read(target).matchAll(/^#+ (.*)/gm)].map(([, heading]) => slugOf(heading));
      return existsSync(join(REPOSITORY, target)) && (!anchor || headings().includes(anchor))
        ? []
        : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});

test("the manual's tables of arguments are those of the tools' schemas", () => {
  const page = read('docs/tools.md');
  const unpadded = (text) => text.replace(/([ -])\1+/g, '$1');
  expect(unpadded(page), 'Run: npx tsx scripts/tool-docs.ts').toBe(unpadded(withArgumentTables(page)));
});

test("zod's translations are not bundled, as they are once any code uses its namespace as a value", () => {
  const chunksWith = (text) => find('dist/*.js').filter((chunk) => read(chunk).includes(text));
  expect(chunksWith('Invalid input')).not.toEqual([]);
  expect(chunksWith('Ung\\xFCltige Eingabe')).toEqual([]);
});
