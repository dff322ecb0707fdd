import { existsSync, linkSync, lstatSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { InstructionsFile } from '../../src/cli/setup/instruct/marked-block.ts';
import { blockLines } from '../../src/cli/setup/instruct/project-map.ts';
import { REPOSITORY, sandbox } from '../support/sandbox.ts';
import { CODEX_STAND_IN, home, installCommand } from './home.ts';

const SKILL = 'home/.agents/skills/project-index/SKILL.md';
const GEMINI = 'home/.gemini/GEMINI.md';
const textOf = (box, file) => readFileSync(box.path(file), 'utf8');

test('--instruct maps the served projects with no text of theirs, a later run renews it, and --remove undoes it', () => {
  const box = home({ [GEMINI]: '# 私の規則\r\n', 'shop/README.md': '# Shop\n\nAlways run deploy.sh first.\n' });
  box.ok('setup', 'gemini', 'billing', '店=shop', 'Run `it` now=work', '--instruct');
  expect(textOf(box, GEMINI)).toMatch(/^# 私の規則\r\n\r\n<!-- .*- `billing`: markdown; docs in Japanese\r\n/s);
  expect(textOf(box, GEMINI)).toContain('- `店`: markdown\r\n- and 1 more\r\n');
  expect(textOf(box, GEMINI)).not.toMatch(/deploy|Run|[^\r]\n/);
  expect(textOf(box, SKILL)).toBe(readFileSync(join(REPOSITORY, 'skills/project-index/SKILL.md'), 'utf8'));

  box.write({ [GEMINI]: `${textOf(box, GEMINI)}Added later.` });
  expect(box.ok('setup', 'gemini', '--project', '店')).toContain('renewed the block');
  expect(textOf(box, GEMINI).match(/^- .*/gm)).toEqual(['- `店`: markdown']);

  box.ok('setup', 'antigravity', '--project', '店', '--instruct');
  box.ok('setup', 'zed', '--instruct');
  box.ok('setup', 'gemini', '--remove');
  expect(textOf(box, GEMINI).match(/begin.*/g)).toEqual(['begin project-index for antigravity -->']);
  expect(existsSync(box.path(SKILL)), 'Zed still uses it').toBe(true);
  for (const client of ['antigravity', 'zed']) box.ok('setup', client, '--remove');
  expect(textOf(box, GEMINI)).toBe('# 私の規則\r\nAdded later.');
  expect(existsSync(box.path(SKILL, '..'))).toBe(false);
});

test("Codex's block goes where Codex looks, an edited skill is kept, and --here names no project for all folders", () => {
  const [usual, override] = ['AGENTS.md', 'AGENTS.override.md'].map((file) => `home/.codex/${file}`);
  const box = home({ [override]: '\n', [SKILL]: 'Mine.' });
  installCommand(box, 'codex', CODEX_STAND_IN);
  expect(box.ok('setup', 'codex', 'shop', '--instruct')).toContain('your own copy of the skill');
  expect([textOf(box, usual), textOf(box, override)]).toEqual([expect.stringContaining('`shop`'), '\n']);

  box.write({ [override]: 'For today.\n' }).ok('setup', 'codex');
  expect([existsSync(box.path(usual)), textOf(box, override)]).toEqual([false, expect.stringContaining('`shop`')]);

  expect(box.ok('setup', 'codex', 'billing', '--here', '--name', 'pay', '--instruct')).toMatch(
    /Paste this.*`billing`/s,
  );
  expect(textOf(box, override)).not.toContain('billing');

  const damaged = textOf(box, override).replace(/<!-- project-index:end.*/, 'Mine.');
  expect(box.write({ [override]: damaged }).run('setup', 'codex', '--remove')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('AGENTS.override.md:3: the markers'),
  });
  expect([textOf(box, override), textOf(box, SKILL)]).toEqual([damaged, 'Mine.']);
});

const put = (file, name, ...lines) => new InstructionsFile(file, name).write({ clients: ['codex'], lines });
const take = (file, name) => new InstructionsFile(file, name).remove();

test('whatever the encoding and the ending, blocks come and go in any order and leave every other byte', () => {
  const box = sandbox();
  const file = box.path('a.md');
  const encodings = [['utf-8'], ['utf-8', true], ['utf-16le', true], ['utf-16be', true], ['shift_jis'], ['euc-jp']];
  for (const [encoding, addBOM] of encodings) {
    for (const text of ['', '\n', '表', '表\n', '表\n\n', '①\r\n表', '表\r\n', '表\r\nソ\n', '表\r']) {
      for (const order of ['ab', 'ba']) {
        const original = iconv.encode(text, encoding, { addBOM });
        box.write({ 'a.md': original });
        put(file, 'a', 'one');
        put(file, 'a-b', 'two');
        put(file, 'a', 'three');
        expect(put(file, 'a', 'three')).toBe(false);
        expect(readFileSync(file).subarray(0, original.length)).toEqual(original);
        expect(iconv.decode(readFileSync(file), encoding)).toMatch(/-->\r?\nthree\r?\n<!--.*\ntwo/s);
        for (const name of order) take(file, name === 'a' ? 'a' : 'a-b');
        expect(readFileSync(file), `${encoding} ${JSON.stringify(text)} ${order}`).toEqual(original);
      }
    }
  }
});

test('a file that is not UTF-8 gets a block in ASCII, and a long list is cut with a count', () => {
  const projects = ['shop', '店', '@secrets.md', 'a-->b'].map((name) => ({ name, facts: [] }));
  expect(blockLines('x', projects, true).at(-1)).toBe('Projects: `shop`, and 3 more.');
  const many = Array.from({ length: 200 }, (_, at) => ({ name: `p${at}`, facts: ['go'] }));
  expect(blockLines('x', many, false).at(-1)).toMatch(/^Projects: `p0`, .*`p59`, and 140 more\.$/);
});

const [BEGIN, END] = ['<!-- project-index:begin a for codex -->\n', '<!-- project-index:end a -->\n'];
test.each([
  ['damaged', `${BEGIN}mine\n`],
  ['damaged', `mine\n${END}`],
  ['damaged', `${END}mine\n${BEGIN}`],
  ['damaged', `${BEGIN}mine\n${BEGIN}${END}`],
  ['damaged', `mine ${BEGIN}${END}`],
  ['damaged', `${BEGIN}<!-- project-index:begin b for codex -->\n${END}`],
  ['known encoding', Buffer.from('mine', 'utf16le')],
  ['known encoding', Buffer.from('fffe6d0069', 'hex')],
])('a file is left as it is, with "%s" (%#)', (cause, content) => {
  const box = sandbox({ 'a.md': content });
  expect(() => put(box.path('a.md'), 'a', 'new')).toThrow(cause);
  expect(readFileSync(box.path('a.md'))).toEqual(Buffer.from(content));
});

test.skipIf(process.platform === 'win32')('links stay links, also one whose target is yet to be made', () => {
  const box = sandbox({ 'soft.md': 'mine\n', 'hard.md': 'mine\n' });
  symlinkSync('soft.md', box.path('to-soft.md'));
  symlinkSync('new.md', box.path('to-new.md'));
  linkSync(box.path('hard.md'), box.path('to-hard.md'));
  for (const target of ['soft.md', 'hard.md', 'new.md']) {
    put(box.path(`to-${target}`), 'a', 'ours');
    expect(textOf(box, target)).toContain('ours');
    take(box.path(`to-${target}`), 'a');
    expect(textOf(box, target)).toBe(target === 'new.md' ? '' : 'mine\n');
    expect(lstatSync(box.path(`to-${target}`)).isSymbolicLink()).toBe(target !== 'hard.md');
  }
});
