import { applyPatch, diffArrays } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Pacer } from '../../src/pacer.ts';
import { diffLines } from '../../src/search/versions/line-diff.ts';
import { unifiedDiff } from '../../src/tools/render/unified-diff.ts';
import { sandbox } from '../support/sandbox.ts';
import { allLines, importHistory } from './support.ts';

const line = fc.oneof(
  fc.constantFrom('', '}', 'refund', '請求書', '-- a', '+ b'),
  fc.nat(30).map((n) => `line ${n}`),
);
const lines = fc.array(line, { maxLength: 40, size: 'max' });
const textOf = (lines) => lines.map((line) => `${line}\n`).join('');

test('a diff applies to the old text and gives the new', async () => {
  const edited = fc.tuple(lines, fc.nat(40), fc.nat(3), fc.array(line, { maxLength: 3 }));
  const pair = fc.oneof(
    fc.tuple(lines, lines),
    edited.map(([old, at, removed, added]) => [old, ['new', ...old.toSpliced(at, removed, ...added)]]),
  );
  const sideOf = (lines) => ({ lineCount: lines.length, read: () => Buffer.from(textOf(lines)) });
  const diffOf = (before, after) => diffLines(sideOf(before), sideOf(after), new Pacer());
  const applies = async ([before, after]) => {
    const found = await diffOf(before, after);
    const whole = unifiedDiff('a', found);
    const diff = [];
    for (let at = 0; at < whole.length; at += 7) diff.push(...whole.slice(at, at + 7));
    expect(diff).toHaveLength(whole.length);
    if (!found.isCoarse) {
      const fewestAdded = diffArrays(before, after).flatMap(({ added, value }) => (added ? value : []));
      expect(found.added).toBe(fewestAdded.length);
    }
    expect(diff.length > 0 ? applyPatch(textOf(before), textOf(diff)) : textOf(before)).toBe(textOf(after));
  };
  await fc.assert(fc.asyncProperty(pair, applies), { seed: 5, numRuns: 300 });

  const long = Array.from({ length: 3000 }, (_, at) => `line ${at}`);
  expect((await diffOf(long, long.toReversed())).isCoarse).toBe(true);
  await applies([long, long.toReversed()]);
});

test('on a generated history, versions, comparisons, diffs and commits agree with git', async () => {
  const path = fc.constantFrom('a.md', 'b.ts', 'docs/c d.md', 'docs/請求.md', 'src/e.py', 'src/x/f.txt', 'hr/g.md');
  const file = fc.oneof(
    { weight: 3, arbitrary: lines.map(textOf) },
    fc.constantFrom(null, 'same\n', { mode: '100755', data: 'same\n' }),
  );
  const commits = fc
    .sample(fc.dictionary(path, file, { minKeys: 1, maxKeys: 3 }), { seed: 7, numRuns: 36 })
    .map((files, at) => ({ files, message: `Change ${at}`, tag: at % 3 === 2 && `v${(at + 1) / 3}` }));
  const box = importHistory(sandbox(), 'p', commits);
  const git = (...args) => box.git('p', '-c', 'core.quotePath=false', ...args);
  const listed = (...args) =>
    git(...args, '--', '.', ':!hr')
      .split('\n')
      .slice(0, -1);
  const rules = { root: 'p', exclude: ['hr'] };
  const scores = () => ['refund', '請求書 line'].map((query) => box.search(query, '--limit', '50'));
  box.config({ p: rules }, { maxReplyBytes: 1000 }).build();
  const without = scores();
  // The second build starts from versions that the first has stored.
  box.config({ p: { ...rules, versions: ['v[4-6]'] } }).build();
  box.config({ p: { ...rules, versions: ['v*'], history: 30 } }, { maxReplyBytes: 1000 });
  expect(box.run('build').stderr).toContain('matches 12, and the newest 10');
  expect(scores()).toEqual(without);

  const server = await box.connect('--index', 'index.json');
  const tags = Array.from({ length: 10 }, (_, at) => `v${at + 3}`);
  const texts = new Map();
  for (const tag of tags) {
    const paths = git('ls-tree', '-r', '--name-only', tag)
      .split('\n')
      .filter((path) => /^(?!hr\/)./.test(path));
    expect(await allLines(server, `p@${tag}/**`)).toEqual(paths.map((path) => `p@${tag}/${path}`));
    for (const path of paths) {
      texts.set(`${tag}:${path}`, git('show', `${tag}:${path}`));
      expect(textOf(await allLines(server, `p@${tag}/${path}`))).toBe(texts.get(`${tag}:${path}`));
    }
  }
  for (const [from, to] of [...tags.slice(1).map((tag, at) => [tags[at], tag]), ['v3', 'v12'], ['v9', 'v4']]) {
    const reply = await allLines(server, `p@${from}..${to}`);
    const files = reply.flatMap((line) => /^([AMD]) (.*) {2}\+\d+ -\d+$/.exec(line)?.slice(1).join('\t') ?? []);
    expect(files).toEqual(listed('diff', '--name-status', '--no-renames', from, to));
    expect(reply.flatMap((line) => /Change \d+$/.exec(line) ?? [])).toEqual(
      listed('log', '--format=%s', `${from}...${to}`),
    );
    for (const path of files.map((line) => line.slice(2))) {
      const diff = await allLines(server, `p@${from}..${to}/${path}`);
      const [before, after] = [from, to].map((tag) => texts.get(`${tag}:${path}`) ?? '');
      expect(diff.length > 2 ? applyPatch(before, textOf(diff)) : before).toBe(after);
    }
  }
  const log = listed('log', '--abbrev=9', '--format=%h  %as  %s', 'main~30..main');
  expect(await allLines(server, 'p@history')).toEqual(log);
});

test('a blob is read once, however many versions have it', () => {
  const commits = [1, 2, 3, 4].map((at) => ({
    files: { 'a.md': 'same', 'b.md': `${at % 2}`, 'c.dat': '\0' },
    tag: `v${at}`,
  }));
  expect(importHistory(sandbox(), 'p', commits).ok('build', 'p', '--ref', 'main', '--versions', 'v*')).toContain(
    'read 4 new',
  );
});
