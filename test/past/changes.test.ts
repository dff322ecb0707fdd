import { existsSync, rmSync } from 'node:fs';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { grid, xlsx } from '../documents/build-files.ts';
import { message, send, startHttp, textOf } from '../http/support.ts';
import { ENCODINGS } from '../support/encodings.ts';
import { parseRead, parseSearch, searchPages } from '../support/replies.ts';
import { sandbox } from '../support/sandbox.ts';
import { allLines, importHistory, RELEASES } from '../versions/support.ts';

const HISTORY = { section: ':history' };
const numbered = (name, count) => Array.from({ length: count }, (_, at) => `${name} line ${at}\n`);
const idsOf = (box, ...args) => box.git('app', 'log', '-s', '--format=id %H', ...args).match(/(?<=^id )\w{9}/gm) ?? [];
const idOf = (box, subject) => idsOf(box, '--all', `--grep=^${subject}$`)[0];
const idsIn = (lines) => lines.flatMap((line) => /^(\w{9}) {2}\d{4}-/.exec(line)?.[1] ?? []);
const changedLines = (lines) => lines.filter((line) => /^[-+](?![-+]{2} )/.test(line));

async function serve(commits, settings = {}, rest = {}) {
  const box = importHistory(sandbox(), 'app', commits);
  box.config({ app: { root: 'app', history: 'all', ...settings } }, rest).build();
  return { box, server: await box.connect() };
}

/** Edits, renames and deletions of files whose lines all differ, so that each diff has one right answer. */
function generateHistory(seed, length) {
  let state = seed;
  const below = (count) => {
    state = (state * 48271) % 2147483647;
    return state % count;
  };
  const tree = new Map(['a', 'b', 'c', 'd'].map((name) => [`lib/${name}.txt`, numbered(name, 30)]));
  const commits = [
    { message: 'Step 0', files: Object.fromEntries([...tree].map(([path, all]) => [path, all.join('')])) },
  ];
  for (let step = 1; step < length; step++) {
    const path = [...tree.keys()][below(tree.size)];
    const lines = tree.get(path);
    for (let edit = below(3); edit >= 0; edit--) {
      const added = numbered(`${['apple', 'pear', '請求'][below(3)]} ${step}.${edit}`, below(3));
      lines.splice(below(lines.length), added.length === 0 ? 1 : below(2), ...added);
    }
    const name = below(4) === 0 ? `src/名前 ${step}.txt` : path;
    tree.delete(path);
    tree.set(name, lines);
    const files = { [path]: null, [name]: lines.join(''), 'private/notes.txt': `apple ${step}\n` };
    commits.push({ message: `Step ${step}`, files });
  }
  return { commits, paths: [...tree.keys()] };
}

test('patches, histories and searches agree with git', async () => {
  const { commits, paths } = generateHistory(2024, 16);
  const { box, server } = await serve(commits, { exclude: ['private'] }, { maxReplyBytes: 1000 });
  const served = ['--', '.', ':!private'];
  const git = (...args) => box.git('app', '-c', 'core.quotePath=false', ...args).split('\n');

  for (const id of idsOf(box)) {
    const patch = await allLines(server, `app@history/${id}`);
    const expected = git('show', '--format=', '-M', id, ...served)
      .filter((line) => /^([-+ ]|@@)/.test(line))
      .map((line) => line.replace(/\t$/, '').replace(/^(@@ .* @@).*/, '$1'));
    expect(patch.slice(patch.findIndex((line) => line.startsWith('--- ')))).toEqual(expected);
  }
  for (const path of paths) {
    expect(idsIn(await allLines(server, `app/${path}`, HISTORY))).toEqual(idsOf(box, '--follow', '--', path));
    const lines = await allLines(server, `app/${path}:4-16`, HISTORY);
    expect(idsIn(lines)).toEqual(idsOf(box, `-L4,16:${path}`));
    expect(changedLines(lines)).toEqual(changedLines(git('log', '--format=', `-L4,16:${path}`)));
  }
  for (const [query, mode] of [
    ['apple', 'exact'],
    ['請求 1', 'exact'],
    ['^(pear|b) .*[01]$', 'regex'],
    ['^.{8}$', 'regex'],
  ]) {
    const hits = (await searchPages(server, query, { mode, path: 'app@changes' })).flatMap((page) => page.hits);
    expect([...new Set(hits.map(({ path }) => path.split('/')[1]))]).toEqual(idsOf(box, `-G${query}`, ...served));
    const all = changedLines(git('log', '-p', '--format=', ...served));
    const expected = all.filter((line) => new RegExp(query).test(line.slice(1)));
    expect(hits.flatMap(({ lines }) => lines.map(({ text }) => text)).sort()).toEqual(expected.sort());
  }
});

test('a commit names its first release and its merge, in every form of reply', async () => {
  const { box, server } = await serve([
    ...RELEASES,
    { message: 'Add a discount', branch: 'topic', from: 4, files: { 'lib/fee.ex': 'fee = 8.99\ndiscount = 1\n' } },
    { message: 'Merge the discount', merge: 5, files: { 'lib/fee.ex': 'fee = 8.99\ndiscount = 1\n' }, tag: 'v2.0-rc1' },
    { message: 'Release', files: { 'README.md': '# Plug 2\n' }, tag: 'v2.0' },
    { message: 'Fix the old line', branch: 'old', from: 0, files: { 'lib/fee.ex': 'fee = 6.49\n' }, tag: 'v1.0.1' },
    {
      message: 'Many',
      files: Object.fromEntries(numbered('', 302).map((line, at) => [`many/${1000 + at}.txt`, line])),
    },
  ]);
  const [id, merge, many] = ['Add a discount', 'Merge the discount', 'Many'].map((subject) => idOf(box, subject));
  const reply = await server.read(`app@history/${id}`);
  expect(reply.split('\n')).toEqual([
    `app@history/${id}:1-9 of 9  commit`,
    ...['Add a discount', '2023-11-19  Aki Sato', '', 'M lib/fee.ex'],
    ...['--- a/lib/fee.ex', '+++ b/lib/fee.ex', '@@ -1,1 +1,2 @@', ' fee = 8.99', '+discount = 1'],
    `[First release: v2.0. Merged by ${merge} 2023-11-20 Merge the discount]`,
  ]);
  expect(box.read(`app@history/${id}`).text).toBe(parseRead(reply).lines.join('\n'));
  const { url } = await startHttp(box);
  const call = message('tools/call', { name: 'read_file', arguments: { path: `app@history/${id}` } });
  expect(textOf(await send(url, call))).toBe(reply);

  expect(await server.read(`app@history/${idOf(box, 'Fix the old line')}`)).toContain('v1.0.1. Not in HEAD.]');
  expect(await server.read(`app@history/${many}`)).toMatch(
    /\[In no release\.\]\n\[incomplete: no patch for the last 2 files/,
  );
  expect(await server.read(`app@history/${many}/many/1301.txt`)).toContain('+ line 301');
  const refusal = (path) => server.refusal('read_file', { path });
  expect(await refusal(`app@history/${idOf(box, 'Backport')}`)).toBe(await refusal('app@history/1234567'));

  const found = box.search('fee = 6', '--mode', 'exact', '--path', 'app@changes/lib/*.ex');
  expect(found.hits).toMatchObject([
    { title: '2023-11-22 Fix the old line (not in HEAD)', lines: [{ text: '+fee = 6.49' }] },
  ]);
  expect(await server.read(`${found.hits[0].path}:1-1`)).toContain('-fee = 5.99\n+fee = 6.49');
  expect(await server.refusal('search_files', { query: 'the fee', path: 'app@changes' })).toContain('mode=exact');
  expect(await server.search('discount', { path: 'app@changes' })).toMatch(
    /2: \+discount = 1\n\[commits: \w+ by .*, first in v2\.0\]/,
  );
  expect(await server.read('app@v1.0.1..v2.0/{README.md,lib/*.ex}')).toMatch(
    /^\S+ of \d+ {2}diff\n--- a\/README.md\n.*\n\+# Plug 2\n--- a\/lib\/fee.ex\n.*\n\+discount = 1\n.*\n-walrus$/s,
  );
  expect(await server.read('app@v1.0.1..v2.0/*.go')).toContain('No file that differs matches');
  expect(await server.refusal('search_files', { query: '(', mode: 'regex', path: 'app@changes' })).toContain('Invalid');
  const onward = await server.search('fee =', { mode: 'exact', path: `app@changes:${id}/lib`, files_only: true });
  expect(onward.match(/(?<=history\/)\w+/g)).toEqual(idsOf(box, 'v1.1', '--', 'lib/fee.ex'));

  rmSync(box.path('app/.git'), { recursive: true });
  expect(await server.read(`app@history/${id}`)).toMatch(/M lib\/fee.ex\n\[The repository is out of reach/);
  expect(await server.read('app/lib/fee.ex', HISTORY)).toMatch(/Add a discount.*out of reach/s);
});

test('lines are mapped from the served text, and uncommitted ones are marked', async () => {
  const lines = numbered('kept', 8);
  const utf16 = (all) => ENCODINGS['UTF-16LE with a BOM'](`上限\n${all.join('')}`);
  const box = importHistory(sandbox(), 'top', [
    {
      message: 'Start',
      files: { 'app/a.txt': lines.join(''), 'app/wide.txt': utf16(lines), 'outside.txt': 'limit 1\n' },
    },
    {
      message: 'Limit',
      files: { 'app/a.txt': lines.with(4, 'limit 5\n').join(''), 'app/wide.txt': utf16(lines.with(4, 'limit 5\n')) },
    },
    { message: 'Other', files: { 'app/wide.txt': utf16(['new\n', ...lines.with(4, 'limit 5\n')]) } },
  ]);
  box.write({ 'top/app/a.txt': ['new\n', 'new too\n', ...lines.with(4, 'limit 5\ndraft\n')].join('') });
  const server = await box
    .config({ app: { root: 'top/app', history: 'all' } })
    .build()
    .connect();
  const history = async (path) =>
    (await allLines(server, path, HISTORY)).map((line) => line.replace(/^\w{9} {2}\S+ {2}/, ''));
  expect(await history('app/a.txt:7-8')).toEqual([
    ...['uncommitted', '@@ -5,1 +7,2 @@', ' limit 5', '+draft'],
    ...['Aki Sato  Limit', '@@ -5,1 +5,1 @@', '-kept line 4', '+limit 5'],
    ...['Aki Sato  Start', '@@ -0,0 +5,1 @@', '+kept line 4'],
  ]);
  expect(await history('app/a.txt:1')).toEqual(['uncommitted', '@@ -0,0 +1,1 @@', '+new']);
  expect(await history('app/wide.txt:7')).toEqual([
    ...['Aki Sato  Limit', '@@ -6,1 +6,1 @@', '-kept line 4', '+limit 5'],
    ...['Aki Sato  Start', '@@ -0,0 +6,1 @@', '+kept line 4'],
  ]);
  expect(await server.refusal('read_file', { path: 'app/a.txt:99', ...HISTORY })).toContain('11');
  const { hits } = parseSearch(await server.search('limit', { mode: 'exact', path: 'app@changes' }));
  expect(hits.map(({ path, first }) => `${path.split('/')[2]}:${first}`)).toEqual(['a.txt:5', 'wide.txt:6']);
});

test('changes are searched in every encoding, and in a document that the path names', async () => {
  const text = (word) => `これは請求書の仕様について説明する文章です。\n締め日は${word}とします。\n`;
  const version = (word, ...rows) => ({
    ...Object.fromEntries(Object.values(ENCODINGS).map((encode, at) => [`${at}.txt`, encode(text(word))])),
    'cr.txt': text(word).replaceAll('\n', '\r'),
    'ja.properties': text(word).replace(/[^\n]/g, (one) => `\\u${one.charCodeAt(0).toString(16)}`),
    'ru.txt': iconv.encode(
      `Это описание правил выставления счетов.\nСрок ${word === '月末' ? 'истекает' : 'идёт'}\n`,
      'cp1251',
    ),
    'spec.xlsx': Buffer.from(xlsx({ rows: grid(...rows, `締め日,${word}`, '支払,振込') })),
  });
  const { server } = await serve([{ files: version('二十日') }, { files: version('月末', '新規,行') }]);
  for (const [query, mode] of [
    ['は月末と', 'exact'],
    ['日.月末', 'regex'],
  ]) {
    const { hits, remarks } = parseSearch(await server.search(query, { mode, path: 'app@changes' }));
    expect(hits.map(({ lines }) => lines)).toEqual(Array(9).fill([{ number: 2, text: '+締め日は月末とします。' }]));
    expect(remarks.slice(1)).toEqual(['[1 changed document not searched. To search one, add its path.]']);
  }
  expect(await server.search('истекает', { mode: 'exact', path: 'app@changes' })).toContain('2: +Срок истекает');
  const { hits } = parseSearch(await server.search('月末|振込', { mode: 'regex', path: 'app@changes/spec.xlsx' }));
  expect(hits.map(({ lines }) => lines.map(({ text }) => text.slice(-2)))).toEqual([['月末'], ['振込']]);
  expect(await server.read('app/spec.xlsx:2', HISTORY)).toMatch(/of 2 {2}commits.*history of the whole file/s);
});

test('no reply tells of a masked value, an excluded file or a withheld name', async () => {
  const [first, second] = ['Zq8vLk2mWx9pTr4s', 'Hn3bYc7dJf5gQa1e'];
  const settings = (secret) => `host=db\npassword=${secret}\n`;
  const report = numbered('report', 12).join('');
  const { box, server } = await serve(
    [
      { message: 'Start', files: { 'db.properties': settings(first), 'hr/report.txt': `${report}salary 900\n` } },
      { message: 'Rotate', files: { 'db.properties': settings(second) } },
      { message: 'Hidden', files: { 'hr/report.txt': `${report}salary 950\n`, 'hr/pay.xlsx': 'salary' } },
      { message: 'Publish', files: { 'hr/report.txt': null, 'report.txt': report } },
      { message: `Edit, with password=${first}`, files: { 'report.txt': `${report}end\n` } },
    ],
    { exclude: ['hr'] },
  );
  // Reading the past runs none of the programs that a repository's config names.
  box.write({ 'app/.git/info/attributes': '* diff=own\n' });
  for (const key of ['diff.external', 'diff.own.command', 'diff.own.textconv', 'core.pager'])
    box.git('app', 'config', key, `touch "${box.path('ran')}"; cat`);
  const search = (query, mode = 'exact', path = 'app@changes') => server.search(query, { mode, path });
  const never = await search('never existed');
  for (const query of [first, second.slice(0, 6), 'password=Z', 'salary']) expect(await search(query)).toBe(never);
  expect(await search('salary', 'exact', 'app@changes/hr')).toBe(await search('salary', 'exact', 'app@changes/none'));
  // A right guess beside the mask must find no more than a wrong one.
  const masked = await search('[MASKED]');
  expect(parseSearch(masked).hits).toMatchObject([
    { title: '2023-11-14 Start', lines: [{ text: '+password=[MASKED]' }] },
  ]);
  for (const guess of ['Zq8', 'Hn3', 'Xx0']) {
    for (const query of [`MASKED|${guess}`, `password=(\\[M|${guess})`, `(?i)ED\\]$|${guess}`])
      expect(await search(query, 'regex')).toBe(masked);
  }

  const [publish, hidden] = [idOf(box, 'Publish'), idOf(box, 'Hidden')];
  const replies = [
    await server.read('app/report.txt', HISTORY),
    await server.read('app/report.txt:1-13', HISTORY),
    await server.read('app/db.properties:2', HISTORY),
    await search('report line 3'),
  ];
  for (const id of idsOf(box).filter((id) => id !== hidden)) replies.push(await server.read(`app@history/${id}`));
  expect(replies.join('\n')).not.toMatch(new RegExp(`${first}|${second}|salary|hr/|${hidden}|corp.example`));
  for (const reply of replies.slice(0, 2)) expect(idsIn(reply.split('\n')).slice(1)).toEqual([publish]);
  expect(replies[3]).toContain(`${publish}/report.txt:4-4`);
  expect(existsSync(box.path('ran'))).toBe(false);
  const refusal = (path) => server.refusal('read_file', { path: `app@history/${path}` });
  for (const path of [hidden, `${publish}/hr/report.txt`, `${publish}/../x`])
    expect(await refusal(path)).toBe(await refusal('1234567'));
});

test('a tag outside the default branch does not tell of a file that has become private', async () => {
  const [open, pay] = [{ 'a.txt': 'alpha\n' }, Buffer.from(xlsx({ rows: grid('salary') }))];
  const { box, server } = await serve(
    [
      { message: 'Start', files: open },
      { message: 'Add the pay', branch: 'old', from: 0, files: { 'pay.xlsx': pay }, tag: 'v1' },
      { message: 'File the pay', files: { 'hr/pay.xlsx': pay } },
    ],
    { exclude: ['hr'] },
  );
  const search = (path) => server.search('salary', { mode: 'exact', path });
  expect(await search('app@changes/pay.*')).toBe(await search('app@changes/none.*'));
  for (const reply of [await server.read('app@v1', HISTORY), await server.read('app@HEAD..v1')])
    expect(reply).not.toMatch(/pay/);
  box.config({ app: { root: 'app', history: 'all', versions: ['v1'], exclude: ['hr'] } }).build();
  expect(box.search('pay', '--mode', 'exact', '--path', 'app@history').hits).toEqual([]);
});

test('a missing object or a shallow clone is named, and the rest is still found', async () => {
  const box = sandbox({ 'app/a.txt': 'alpha 1\n', 'app/b.txt': 'beta 1\n' }).commit('app');
  box.write({ 'app/a.txt': 'alpha 2\n', 'app/b.txt': 'beta 2\n' }).commit('app');
  box.write({ 'app/a.txt': 'alpha 3\n' }).commit('app');
  box.git('.', 'clone', '-q', '--depth=2', `file://${box.path('app')}`, 'shallow');
  box.build('app', 'shallow', '--history', 'all');
  const blob = box.git('app', 'rev-parse', 'HEAD~2:b.txt').trim();
  rmSync(box.path('app/.git/objects', blob.slice(0, 2), blob.slice(2)));
  const server = await box.connect();
  const search = async (path) => parseSearch(await server.search('alpha', { mode: 'exact', path }));
  const whole = await search('app@changes');
  expect(whole.hits).toHaveLength(3);
  expect(whole.remarks.slice(1)).toEqual([expect.stringContaining('lacks the content of 1 file')]);
  const shallow = await search('shallow@changes');
  expect(shallow.hits).toHaveLength(1);
  expect(shallow.remarks.slice(1)).toEqual(['[Older commits are missing: the clone is shallow.]']);
  expect(await server.read('shallow/a.txt:1', HISTORY)).toMatch(/of 4 .*the clone is shallow/s);
});
