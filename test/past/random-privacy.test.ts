/** Set PAST_SEEDS to try more histories. */
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { HIDDEN, makeRandomHistory, RULES } from './random-history.ts';

const SEEDS = Array.from({ length: Number(process.env.PAST_SEEDS ?? 1) }, (_, at) => at + 1);
const STEPS = 14;

const read = (path, rest = {}) => ['read_file', { path, ...rest }];
const search = (query, mode, path, rest = {}) => ['search_files', { query, mode, path, ...rest }];
const everyLine = (path, rest = {}) => search('.', 'regex', path, { limit: 50, context: 3, ...rest });

/** Calls that between them show all that is served of the past. None has a hidden word in it. */
function sweep({ commits, openPaths }) {
  const root = commits.at(-1);
  return [
    ...['', 'p', 'p@history', 'p@nothing', 'p@v1*/**', 'p@release/**', `p@${root}...release`].map((path) => read(path)),
    ...['p', 'p/src', 'p@release/src'].map((path) => read(path, { section: ':history' })),
    ...['p@changes', 'p@changes/src', 'p@changes/**/*.py', 'p@history', 'p@release'].map((path) => everyLine(path)),
    everyLine('p@changes', { files_only: true }),
    ...['ranked', 'usages'].map((mode) => search('password', mode, `p@${root}`)),
    ...commits.flatMap((id) => [
      read(`p@history/${id}`),
      read(`p@${id}/**`),
      read(`p@${id}/src/open.py`),
      read(`p@${id}^..${id}`),
      read(`p@${id}^..${id}/**`),
      everyLine(`p@${id}`),
    ]),
    ...openPaths.flatMap((path) => [
      read(`p/${path}`, { section: ':history' }),
      read(`p/${path}:1-9`, { section: ':history' }),
      read(`p@${root}../${path}`),
    ]),
  ];
}

test.each(SEEDS)('nothing private is in any reply about a random history (seed %i)', async (seed) => {
  const box = sandbox();
  const history = makeRandomHistory(box, seed, STEPS);
  box.config({ p: { root: 'p', ...RULES } }, { maxReplyBytes: 1_000_000 }).build();
  const server = await box.connect('--index', 'index.json');
  const { commits, hiddenTexts, hiddenPaths, openPaths, outOfReach } = history;

  let shown = '';
  for (const [name, args] of sweep(history)) {
    for (let offset; offset !== null; ) {
      const { text } = await server.call(name, { ...args, offset });
      expect(text, JSON.stringify(args)).not.toMatch(HIDDEN);
      for (const id of outOfReach) expect(text, JSON.stringify(args)).not.toContain(id.slice(0, 7));
      shown += text;
      offset = Number(/\[more: offset=(\d+)/.exec(text)?.[1]) || null;
    }
  }
  // The sweep proves nothing unless it reached patches, changed lines, line histories and the masks.
  for (const sign of [
    /^\+\+\+ b\//m,
    /^\d+: \+.*\[MASKED\]/m,
    /history of lines/,
    /^ {2}\+ def open_/m,
    /First release/,
  ])
    expect(shown).toMatch(sign);
  const uri = `project-index:///${encodeURIComponent(`p@history/${commits.at(-1)}`)}`;
  expect(JSON.stringify(await server.client.readResource({ uri }))).toMatch(/^(?!.*hush).*MASKED/);

  /** A reply may repeat what it was asked, or its first word as absent, so that is taken out. */
  const expectAlike = async (hidden, absent, callsFor) => {
    const [a, b] = await Promise.all(
      [hidden, absent].map(async (word) => {
        const replies = [];
        for (const [name, args] of callsFor(word)) replies.push(await server.call(name, args));
        return JSON.stringify(replies).replaceAll(word, 'X').replaceAll(word.split('-')[0], 'X');
      }),
    );
    expect(a, hidden).toBe(b);
  };
  const [root, newest] = [commits.at(-1), commits[0]];
  const few = (items) => items.filter((_, at) => at % Math.ceil(items.length / 8) === 0);

  for (const text of few(hiddenTexts)) {
    const [part] = text.split(/[A-Z]/);
    await expectAlike(part, part.replace('hush', 'husk'), (word) => [
      ...['p@changes', 'p@history', `p@${root}`].map((path) => search(word, 'exact', path)),
      search(word, 'ranked', 'p@history'),
      // Were git's unmasked patch to choose the lines, a right guess would find more than a wrong one.
      search(`MASKED|${word}`, 'regex', 'p@changes', { files_only: true, limit: 50 }),
    ]);
  }
  // The first few were there from the start, so every call below could have found them.
  for (const path of [...hiddenPaths.slice(0, 4), hiddenPaths.at(-1)]) {
    await expectAlike(path, path.replace(/[^/]*hush[^/.]*/, 'husk').replace('private', 'prived'), (given) => [
      ...[`p@${root}`, `p@history/${root}`, `p@${root}..${newest}`].map((tree) => read(`${tree}/${given}`)),
      read(`p@${root}/${given}:1-2`, { section: ':history' }),
      everyLine(`p@changes/${given}`),
    ]);
  }
  for (const id of outOfReach) {
    await expectAlike(id.slice(0, 12), '0123456789ab', (given) => [
      ...[given, `${given}^`, `${given}/${openPaths[0]}`, `HEAD...${given}`, `history/${given}`].map((rest) =>
        read(`p@${rest}`),
      ),
      read(`p@v0.0.0-20240101000000-${given}/**`),
      everyLine(`p@changes:${given}`),
    ]);
  }
  for (const ref of ['wip', 'fork/wip', 'stash', 'refs/stash', 'refs/heads/wip', 'notes/wip', 'gone'])
    await expectAlike(ref, 'nonesuch', (given) => [read(`p@${given}/**`), read(`p@HEAD..${given}`)]);
});
