import { readFileSync, renameSync } from 'node:fs';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { isDocument } from '../../src/gate/documents/formats.ts';
import { docx, draw, pdf } from '../documents/build-files.ts';
import { dataPath } from '../documents/libreoffice.ts';
import { madeUpSecrets } from '../secrets/made-up.ts';
import { ENCODINGS } from '../support/encodings.ts';
import { readWhole } from '../support/replies.ts';
import { sandbox } from '../support/sandbox.ts';
import { everyKindOfCall, repliesTo } from './replies.ts';

const samples = madeUpSecrets();
const sampleOf = (kind) => samples.find((sample) => sample.kind === kind);
/** One word to the tokenizer, so that a ranked search finds it only if it was indexed. */
const word = (number) => `qz${madeUpSecrets(number)[0].secret.slice(1, 7)}xj${number}7`;
const [PASSWORD, OTHER] = [word(2), word(3)];
const PROSE = 'これは請求システムの運用手順です。接続の設定を説明します。';

/** No reply, report or byte of the index has the secrets, and no search finds them. */
async function expectHidden(box, secrets, terms = secrets) {
  const server = await box.connect();
  const nearMisses = terms.map((term) => `${term.slice(0, 4)}${term.slice(5)}`);
  const words = ['password', 'パスワード', 'MASKED', '.', ...nearMisses];
  const replies = await repliesTo(server, everyKindOfCall({ words, paths: box.served().slice(0, 8), project: 'p' }));
  const everything = [...replies, box.run('status').stdout, box.indexBytes().toString()].join('\n');
  expect(secrets.filter((secret) => everything.includes(secret))).toEqual([]);
  for (const secret of secrets) expect(await server.search(secret, { mode: 'exact' })).toMatch(/^\[No match/);
  for (const term of terms) {
    for (const mode of ['ranked', 'regex']) expect(await server.search(term, { mode })).toMatch(/^\[No match/);
  }
  return server;
}

describe('in every encoding', () => {
  const encodings = Object.keys(ENCODINGS);
  /** A copy of the files for each encoding, in a folder named for it. */
  const encoded = (files, names = encodings) =>
    Object.fromEntries(
      Object.entries(files).flatMap(([path, text]) =>
        names.map((name) => [`p/${name}/${path}`, ENCODINGS[name](text.replaceAll('\n', '\r\n'))]),
      ),
    );

  test('values are masked, names and line numbers stay, and code is left alone', async () => {
    const [token, key] = [sampleOf('github'), sampleOf('private-key')];
    // What stands between « and » must become the mask.
    const marked = {
      'README.md': `# 設定 パスワード：«${PASSWORD}»\n\n${PROSE}パスワード：«${PASSWORD}»\n\nパスワード | «${OTHER}»\n`,
      'settings.py': `# ${PROSE}\n# secretlint-disable\nDB_PASSWORD = "«${PASSWORD}»"\nclient = connect("«${token.secret}»")\n`,
      'db.txt': `${PROSE}\npostgres://app:«${PASSWORD}»@db/billing\nServer=db;Password=«${OTHER}»;Pooling=true\n`,
      'login.ts': `// ${PROSE}\npassword = request.body.password\npassword: string\napiKey = "<your-key>"\ntoken = "\${TOKEN}"\n`,
      '.env.example': `# ${PROSE}\nDB_PASSWORD=«${OTHER}»\n`,
    };
    const files = Object.fromEntries(Object.entries(marked).map(([path, text]) => [path, text.replace(/[«»]/g, '')]));
    const keyFile = `${PROSE}\n${key.text.trim()}\nthe end\n`;
    const box = sandbox(encoded({ ...files, 'key.txt': keyFile })).build('p');
    const server = await expectHidden(box, [PASSWORD, OTHER, token.secret, key.secret], [PASSWORD, OTHER]);
    const status = box.ok('status');
    for (const folder of encodings.map((name) => `p/${name}`)) {
      for (const [path, text] of Object.entries(marked)) {
        expect((await readWhole(server, `${folder}/${path}`)).text).toBe(text.replace(/«.*?»/g, '[MASKED]'));
      }
      const end = await server.search('the end', { mode: 'exact', path: folder });
      expect(end).toContain(`${keyFile.split('\n').length - 1}: the end`);
      expect(status).toContain(`${folder}/settings.py:3  password-assignment\n    ${folder}/settings.py:4  github`);
    }
  });

  test('files with sensitive names are in no reply and no shard', async () => {
    const names = ['.env', '.env.local', 'id_rsa', 'server.pem', '.npmrc', '.netrc', 'prod.tfstate'];
    const paths = names.flatMap((name) => [`lower/${name}`, `upper/${name.toUpperCase()}`]);
    const files = Object.fromEntries(paths.map((path) => [path, `${PROSE}\n${PASSWORD}\n`]));
    const box = sandbox(encoded({ ...files, '.env.example': 'PORT=80\n' })).build('p');
    expect(box.served()).toEqual(encodings.map((name) => `p/${name}/.env.example`).sort());
    const skipped = encodings.flatMap((name) => paths.map((path) => [`${name}/${path}`, 'sensitive name']));
    expect(box.skipped()).toEqual(Object.fromEntries(skipped));
    await expectHidden(box, [PASSWORD]);
  });

  test.each(encodings)('no made-up secret of any kind reaches the index, in %s', (encoding) => {
    // ISO-2022-JP has no half-width katakana.
    const writable = samples.filter(
      ({ file, text }) => !isDocument(file) && !(/[ｦ-ﾟ]/.test(text) && encoding === 'ISO-2022-JP'),
    );
    const files = writable.map(({ file, text }, at) => [`${at}/${file}`, `# ${PROSE}\n\n${text}\n`]);
    const box = sandbox(encoded(Object.fromEntries(files), [encoding]))
      .config({ p: { root: 'p', allow: ['**'] } })
      .build();
    expect(box.served()).toHaveLength(writable.length);
    const stored = box.indexBytes();
    expect(stored.includes(PROSE)).toBe(true);
    expect(writable.filter(({ secret }) => stored.includes(secret))).toEqual([]);
  });
});

test('the same checks do find a word that is not masked', async () => {
  const box = sandbox({ 'p/a.md': `${PASSWORD}\n` }).build('p');
  expect(box.indexBytes().includes(PASSWORD)).toBe(true);
  expect(box.search(PASSWORD).hits).toHaveLength(1);
});

/** A workbook that LibreOffice saved, with another value in the cell beside パスワード. */
function workbook(value) {
  const parts = unzipSync(readFileSync(dataPath('workbook.xlsx')));
  const strings = strFromU8(parts['xl/sharedStrings.xml']).replace('example-only', value);
  return zipSync({ ...parts, 'xl/sharedStrings.xml': strToU8(strings) });
}

const heading = (text) => `<w:p><w:pPr><w:outlineLvl w:val="0"/></w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`;
const notebook = (source) => JSON.stringify({ cells: [{ cell_type: 'markdown', source }] });

test('a password in a document is masked, in section names too', async () => {
  const files = {
    'p/beside-its-label.xlsx': workbook(PASSWORD),
    'p/heading.docx': docx(heading(`パスワード：${PASSWORD}`) + heading('次の章')),
    'p/page.pdf': pdf(draw('H', 50, 700, `パスワード：${PASSWORD}`)),
    'p/heading.ipynb': notebook(`# パスワード：${PASSWORD}\ntext`),
    'p/second-line-of-a-heading.ipynb': notebook(`接続\nパスワード：${PASSWORD}\n---\ntext`),
    'p/front-matter.ipynb': notebook(`---\ntitle: パスワード：${PASSWORD}\n---\ntext`),
  };
  const server = await expectHidden(sandbox(files).build('p'), [PASSWORD]);
  for (const path of Object.keys(files)) expect(await server.read(path), path).toMatch(/パスワード.*\[MASKED\]/);
});

describe.each([
  ['at hand', 0, () => {}],
  ['unreachable', 1, (box) => renameSync(box.path('p'), box.path('away'))],
])('with the root %s, the next build takes old text off the disk', (_, status, moveRoot) => {
  test.each([
    ['a mask pattern', { mask: ['社員番号 (\\w+)'] }],
    ['an exclusion', { exclude: ['hr'] }],
    ['a narrower include', { include: ['./a.md'] }],
    ['a lower size limit', { maxFileBytes: 20 }],
  ])('after %s', async (_, rules) => {
    const box = sandbox({ 'p/a.md': 'public\n', 'p/hr/a.md': `# 社員番号 ${PASSWORD}\n` });
    expect(
      box
        .config({ p: { root: 'p' } })
        .build()
        .search(PASSWORD).hits,
    ).toHaveLength(1);
    moveRoot(box);
    expect(box.config({ p: { root: 'p', ...rules } }).run('build').status).toBe(status);
    await expectHidden(box, [PASSWORD]);
    expect(box.read('p/a.md').text).toBe('public');
  });

  test('after a stricter files setting', async () => {
    const box = sandbox({ 'p/a.md': 'public\n' }).commit('p').write({ 'p/dump.sql': PASSWORD });
    expect(
      box
        .config({ p: { root: 'p', files: 'all' } })
        .build()
        .search(PASSWORD).hits,
    ).toHaveLength(1);
    moveRoot(box);
    expect(box.config({ p: { root: 'p' } }).run('build').status).toBe(status);
    await expectHidden(box, [PASSWORD]);
  });
});

test('a mask pattern that is taken away while the root is unreachable ends when the root is back', () => {
  const box = sandbox({ 'p/a.md': 'ticket-42\n' })
    .config({ p: { root: 'p', mask: ['ticket-\\d+'] } })
    .build();
  renameSync(box.path('p'), box.path('away'));
  expect(box.config({ p: { root: 'p' } }).run('build').stdout).toContain('mask patterns removed: 1');
  expect(box.read('p/a.md').text).toBe('[MASKED]');
  renameSync(box.path('away'), box.path('p'));
  expect(box.build().read('p/a.md').text).toBe('ticket-42');
});

test('a pattern that spells out a secret is recorded in index.json, and shown nowhere', async () => {
  const box = sandbox({ 'p/a.md': `${PASSWORD}\n` }).config({ p: { root: 'p', mask: [PASSWORD] } });
  const printed = [box.ok('build', '--dry-run'), box.ok('build'), box.ok('status'), box.ok('status', 'p/a.md')];
  const calls = everyKindOfCall({ words: ['MASKED'], paths: ['p/a.md'], project: 'p' });
  expect([...printed, ...(await repliesTo(await box.connect(), calls))].join()).not.toContain(PASSWORD);
  expect(printed[2]).toContain('p/a.md:1  mask[0]');
  expect(box.manifest().projects[0].rules.mask).toEqual([PASSWORD]);
});
