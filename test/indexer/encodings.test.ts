import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeFile } from '../../src/gate/text-rules.ts';
import { ENCODINGS } from '../support/encodings.ts';
import { listedFiles, parseRead, parseSearch } from '../support/replies.ts';
import { sandbox } from '../support/sandbox.ts';

const TEXT = '# 請求\n\n請求書を画面に表示する。\nconst total = 1;\n';

test('every encoding is found, and read back intact with no BOM', async () => {
  const files = Object.entries(ENCODINGS).map(([name, encode]) => [`p/${name}.md`, encode(TEXT)]);
  const server = await sandbox(Object.fromEntries(files)).build('p').connect();
  expect((await listedFiles(server, '請求書 表示')).sort()).toEqual(files.map(([path]) => path).sort());
  for (const [path] of files) expect(`${parseRead(await server.read(path)).lines.join('\n')}\n`, path).toBe(TEXT);
});

test("CP932's own characters, and its second bytes that look like a backslash, survive", () => {
  const box = sandbox({ 'p/a.txt': Buffer.from('90bf8b818f9120955c8ea6208740fbfc', 'hex') }).build('p');
  expect(box.read('p/a.txt').text).toBe('請求書 表示 ①髙');
  expect(box.search('髙').hits).toHaveLength(1);
});

test('line ends change neither hits nor line numbers', async () => {
  const lf = '# One\n\nfirst\n\n## Two\n\nthe needle\nlast';
  const variants = [
    lf,
    `${lf}\n`,
    lf.replaceAll('\n', '\r\n'),
    `${lf}\n`.replaceAll('\n', '\r\n'),
    lf.replaceAll('\n', '\r'),
  ];
  const server = await sandbox(Object.fromEntries(variants.map((text, at) => [`p/${at}.md`, text])))
    .build('p')
    .connect();
  for (const at of variants.keys()) {
    const path = `p/${at}.md`;
    expect(parseSearch(await server.search('needle', { path })).hits).toMatchObject([
      { first: 5, last: 8, title: 'One > Two' },
    ]);
    expect(await server.search('needle$', { path, mode: 'regex' })).toBe(`${path}:7-7  One > Two\n7: the needle`);
    expect(await server.read(path)).toBe(`${path}:1-8 of 8\n${lf}`);
  }
});

test('the encoding setting cures what cannot be recognised', () => {
  const box = sandbox({
    'p/legacy/menu.txt': Buffer.from('caf\xe9 cr\xe8me\n', 'latin1'),
    'p/kana.csv': Buffer.from('c3deb0c0cddeb0bd', 'hex'),
    'p/bare.txt': Buffer.from('no BOM\n', 'utf16le'),
  });
  box.config({ p: { root: 'p' } }).build();
  expect(box.ok('status', 'p/bare.txt')).toMatch(/not served: binary.*encoding/);

  box
    .config({ p: { root: 'p', encoding: { legacy: 'windows-1252', '*.csv': 'shift_jis', 'bare.txt': 'utf-16le' } } })
    .build();
  expect(['legacy/menu.txt', 'kana.csv', 'bare.txt'].map((path) => box.read(path).text)).toEqual([
    'café crème',
    'ﾃﾞｰﾀﾍﾞｰｽ',
    'no BOM',
  ]);
  expect(box.search('cafe').hits).toHaveLength(1);
});

const SECRET = 'Xk9mQ2vLp7Zr';
const latin1 = (text) => Buffer.from(text, 'latin1');

test('a stray byte gets a file skipped, naming the setting that has it served and masked', () => {
  const damaged = (name) => Buffer.concat([ENCODINGS[name](`パスワード：${SECRET}\n`), latin1('\xe9\n')]);
  const box = sandbox({ 'p/a.txt': damaged('UTF-8'), 'p/b.txt': damaged('CP932'), 'p/c.txt': latin1('caf\xe9\n') });
  expect(box.run('build', 'p').stderr).toMatch(/warning: .*garbled.*p\/a\.txt, p\/b\.txt.*encoding/);
  expect([box.served(), box.indexBytes().includes(SECRET)]).toEqual([['p/c.txt'], false]);
  expect(box.ok('status', 'p/a.txt')).toMatch(/not served: encoding.*name its encoding/);

  box.config({ p: { root: 'p', encoding: { 'a.txt': 'utf-8', 'b.txt': 'shift_jis' } } });
  expect(box.run('build').stderr).toMatch(/warning: .*could not be decoded in p\/a\.txt, p\/b\.txt/);
  for (const path of ['p/a.txt', 'p/b.txt']) expect(box.read(path).text).toContain('パスワード：[MASKED]');
});

test('whatever the stray byte, and wherever it stands between lines, a label is read rightly or not served', () => {
  for (const name of ['UTF-8', 'UTF-8 with a BOM', 'CP932', 'EUC-JP', 'ISO-2022-JP']) {
    for (const label of ['パスワード：', 'DBのパスワード=', '管理者用パスワード: ']) {
      for (let byte = 0x80; byte <= 0xff; byte++) {
        for (const after of ['', '\n', 'e\n']) {
          const file = decodeFile(
            'a',
            Buffer.concat([ENCODINGS[name](`${label}${SECRET}\n`), Buffer.of(byte), latin1(after)]),
          );
          if ('text' in file) expect(file.text, `${name} ${byte} ${after}`).toContain(label);
        }
      }
    }
  }
});

test.each(['café crème\n', 'Größe à 20 °C ± 2\n', '«\xa0déjà vu, café\xa0»\n', 'ação é ¡sí!\n', 'José García\n'])(
  'Latin-1 that reads rightly is served: %s',
  (text) => expect(decodeFile('a', latin1(text)).text).toBe(text),
);

test.each(['shift_jis', 'euc-jp', 'utf-16le', 'latin1'])('UTF-8 is read as such when it is said to be %s', (label) => {
  for (const name of ['UTF-8', 'UTF-8 with a BOM'])
    expect(decodeFile('a', ENCODINGS[name](TEXT), label).text).toBe(TEXT);
});

test.each([
  ['CP932', 'utf-8'],
  ['EUC-JP', 'utf-8'],
  ['CP932', 'euc-jp'],
  ['EUC-JP', 'shift_jis'],
])('%s is not served garbled when it is said to be %s', (name, label) => {
  expect(decodeFile('a', ENCODINGS[name](`パスワード：${SECRET}\n`), label).refusal?.reason).toBe('encoding');
});

test("git's working-tree-encoding is followed, and a change to it has the files read again", () => {
  const gbk = Buffer.from('c4e3bac3cac0bde70a', 'hex');
  const box = sandbox({
    'r/.gitattributes': '*.txt working-tree-encoding=CP936\n*.ps1 text working-tree-encoding=UTF-16LE eol=crlf\n',
    'r/p/a.txt': gbk,
    'r/p/b.ps1': Buffer.from('echo 請求\n', 'utf16le'),
    'r/p/c.rc': ENCODINGS['UTF-16BE with a BOM']('請求\n'),
    'r/p/.gitattributes':
      '*.rc working-tree-encoding=UTF-16\n"(旧) x/*" -working-tree-encoding\nd working-tree-encoding=IBM1047\n',
    'r/p/(旧) x/e.txt': '請求\n',
    'r/p/nested/f.txt': '請求\n',
    'r/p/d': 'x',
  });
  for (const folder of ['r', 'r/p/nested']) box.git(folder, 'init', '-q');
  box.build('r/p');
  const texts = ['a.txt', 'b.ps1', 'c.rc', '(旧) x/e.txt', 'nested/f.txt'].map((path) => box.read(`p/${path}`).text);
  expect(texts).toEqual(['你好世界', 'echo 請求', '請求', '請求', '請求']);
  expect(box.ok('status', 'p/d')).toContain('"ibm1047" is not supported');

  box.write({ 'r/.git/info/attributes': 'a.txt working-tree-encoding=latin1\n' }).build();
  expect(box.read('p/a.txt').text).toBe('ÄãºÃÊÀ½ç');
});

test('source code with a raw NUL is served, and UTF-16 with no BOM is not', () => {
  const source = 'export function joinKey(a: string, b: string) {\n  return a + "\0" + b; // 連結\n}\n';
  const box = sandbox({ 'p/keys.ts': source, 'p/bare.txt': Buffer.from(`${'あいうえお'.repeat(9)}\n`, 'utf16le') });
  expect(box.build('p').read('p/keys.ts', '--section', 'joinKey').text).toContain('a + "␀" + b; // 連結');
  expect(box.skipped()).toEqual({ 'bare.txt': 'binary' });
  expect(decodeFile('a', ENCODINGS.CP932(source), 'shift_jis').text).toBe(source);
});

test('the escapes of a property file are read as the characters, and masked as them', () => {
  const escaped = (text) => text.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16)}`);
  const kept = 'path=C:\\\\u90f5 \\u000a \\u003d \\ud800 \\u2028';
  const box = sandbox({
    'p/messages_ja.properties': `${escaped(`E1=郵便番号が𠮷\n# パスワード：${SECRET}\n`)}${kept}\n`,
    'p/a.js': escaped('"郵便番号"'),
  }).build('p');
  expect(box.search('郵便番号').hits.map(({ path }) => path)).toEqual(['p/messages_ja.properties']);
  expect(box.read('p/messages_ja.properties').text).toBe(`E1=郵便番号が𠮷\n# パスワード：[MASKED]\n${kept}`);
});

test('control codes leave text whole, and only data is called binary', () => {
  const box = sandbox({
    'p/reset.txt': 'bold\x1b(B\x1b[m plain\x1b(B\n',
    'p/only-reset.txt': 'a\x1b(Bb\n',
    'p/utf8.log': '\x1b[32m✓\x1b[0m 成功\x07\n',
    'p/cp932.log': ENCODINGS.CP932('\x1b[31m請求に失敗しました\x1b[0m\n'),
    'p/a.dat': latin1('\xff\x01\xc3\x02data'),
    'p/b.dat': 'a\0b',
    'p/c.png': 'text',
  }).build('p');
  expect(['reset.txt', 'only-reset.txt', 'utf8.log', 'cp932.log'].map((name) => box.read(`p/${name}`).text)).toEqual([
    'bold␛(B␛[m plain␛(B',
    'a␛(Bb',
    '␛[32m✓␛[0m 成功␇',
    '␛[31m請求に失敗しました␛[0m',
  ]);
  expect(box.skipped()).toEqual({ 'a.dat': 'binary', 'b.dat': 'binary', 'c.png': 'binary' });
});

test('other languages are read with no declaration, or by their own', async () => {
  const korean = '주문을 취소하려면 담당자에게 문의하십시오.';
  const japanese = '注文を取り消すには、担当者に問い合わせてください。';
  const files = [
    ['quotes.txt', 'windows-1252', '“hello” €5'],
    ['fr.txt', 'windows-1252', 'La commande a été annulée à cause d’un défaut : voilà où ça mène, n’est-ce pas ?'],
    ['ru.txt', 'windows-1251', 'Чтобы отменить заказ, обратитесь к ответственному сотруднику отдела продаж.'],
    ['cn.txt', 'gbk', '如果需要取消订单，请联系销售部门的负责人。发票会在每个月的最后一天寄给客户，请及时确认。'],
    ['tw.txt', 'big5', '如果需要取消訂單，請聯絡銷售部門的負責人。發票會在每個月的最後一天寄給客戶，請及時確認。'],
    ['kr.html', 'euc-kr', `<meta http-equiv="Content-Type" content="text/html; charset=EUC-KR">\n<p>${korean}`],
    ['kr.xml', 'euc-kr', `<?xml version="1.0" encoding="EUC-KR"?>\n<a>${korean}</a>`],
    ['kr.py', 'euc-kr', `# -*- coding: euc-kr -*-\n# ${korean}`],
    ['converted.html', 'utf-8', `<meta charset="euc-kr">\n<p>${korean}`],
    ['template.html', 'shift_jis', `<meta charset="iso-8859-1">\n<p>${japanese}`],
    ['moved.html', 'euc-jp', `<meta charset="Shift_JIS">\n<p>${japanese}`],
    ['kana.csv', 'shift_jis', 'ﾄｳｷｮｳ,ﾃｽﾄ'],
    ['kana-euc.csv', 'euc-jp', 'ｶﾌﾞｼｷｶﾞｲｼｬ,ﾔﾏﾀﾞ ﾀﾛｳ'],
    ['one-kanji.sql', 'euc-jp', '-- WHEN句'],
  ];
  const encoded = files.map(([name, encoding, text]) => [`p/${name}`, iconv.encode(`${text}\n`, encoding)]);
  const server = await sandbox(Object.fromEntries(encoded)).build('p').connect();
  for (const [name, , text] of files)
    expect(parseRead(await server.read(`p/${name}`)).lines.join('\n'), name).toBe(text);
  expect(decodeFile('a', iconv.encode('“hello” €5', 'windows-1252'), 'windows-1252').text).toBe('“hello” €5');
});

test('a file that is part one encoding and part another is not served', () => {
  for (const first of ['UTF-8', 'CP932', 'EUC-JP', 'ISO-2022-JP']) {
    for (const second of ['UTF-8', 'CP932', 'EUC-JP'].filter((name) => name !== first)) {
      const bytes = Buffer.concat([ENCODINGS[first](TEXT), ENCODINGS[second](`DBのパスワードは ${SECRET}\n`)]);
      expect(decodeFile('a', bytes).refusal?.reason, `${first} ${second}`).toBe('encoding');
    }
  }
});

test("the user's own attributes file declares encodings, and macros, below the repository's", () => {
  const korean = iconv.encode('주문\n', 'euc-kr');
  const box = sandbox({
    'r/a.txt': korean,
    'r/b.csv': korean,
    'r/c.txt': latin1('\xc1\xd6\n'),
    'r/.gitattributes': 'c.txt working-tree-encoding=latin1\n*.csv korean\n',
    attributes: '[attr]korean working-tree-encoding=EUC-KR\n*.txt working-tree-encoding=EUC-KR\n',
  });
  box.git('r', 'init', '-q');
  box.git('r', 'config', 'core.attributesFile', box.path('attributes'));
  box.build('r');
  expect(['a.txt', 'b.csv', 'c.txt'].map((path) => box.read(`r/${path}`).text)).toEqual(['주문', '주문', 'ÁÖ']);
});
