/** What is taken out of a commit message: patches and e-mail addresses, and nothing else. */
import { expect, test } from 'vitest';
import { withoutAddresses, withoutPatches } from '../../src/gate/commit-message.ts';
import { sandbox } from '../support/sandbox.ts';
import { importHistory } from './support.ts';

const HUNK = '@@ -1,3 +1,3 @@\n private\n\n-private\n+private';
const PATCHES = {
  git: `diff --git a/private b/private\nindex 12ab..34cd 100644\n--- a/private\n+++ b/private\n${HUNK}`,
  unified: `--- private.orig\t2024-01-01\n+++ private\t2024-01-02\n${HUNK}`,
  hunk: HUNK,
  subversion: `Index: private\n${'='.repeat(67)}\n--- private\n+++ private\n${HUNK}`,
  context: '*** private\n--- private\n***************\n*** 1 ****\n! private\n--- 1 ----\n! private',
  normal: '3c3\n< private\n---\n> private',
  binary: 'diff --git a/private b/private\nindex 12..34\nGIT binary patch\nliteral 5\nprivate\n\nliteral 0\nprivate',
  fenced: '```diff\n-private\n+private\n```',
};

test.each(['    ', '\t', '> ', '>> ', '  > > ', '| ', '# ', '　', 'aki> '])('a patch behind %j goes', (margin) => {
  for (const [name, patch] of Object.entries(PATCHES)) {
    for (const end of ['\n', '\r\n']) {
      const message = `Fix\n\n${patch.replace(/^/gm, margin)}\n\nWhy:\n- a reason\n`.replaceAll('\n', end);
      expect(withoutPatches(message), name).toBe('Fix\n\nWhy:\n- a reason\n'.replaceAll('\n', end));
    }
  }
});

test('a patch goes with no margin too, and where a reply interrupts it', () => {
  for (const patch of Object.values(PATCHES)) expect(withoutPatches(`Fix\n\n${patch}`).trim()).toBe('Fix');
  expect(withoutPatches('Fix\n> @@ -1 +1 @@\n> -private\nWhy?\n> +private\nFine.')).toBe('Fix\nWhy?\nFine.');
  expect(withoutPatches('Squash\n    @@ -1 +1 @@\n    -private\n\n    Next commit')).toBe('Squash\n\n    Next commit');
});

test('text that only looks like a patch stays', () => {
  const message =
    'Fix\n\ndiff -u shows it\nat once.\n--- Notes ---\n- one\n+ two\n*** Breaking ***\nIndex: rebuilt\n12a34\n';
  expect(withoutPatches(message)).toBe(message);
});

test.each([
  ['Ask 山田@例え.jp.', 'Ask [e-mail].'],
  ['連絡は山田@例え.jpまで', '連絡は[e-mail]まで'],
  ['担当taro@example.co.jpとb.txt', '担当[e-mail]とb.txt'],
  ['やまだ@例え.テスト、taro＠example.jp', '[e-mail]、[e-mail]'],
  ['josé@bücher.example иван@пример.рф', '[e-mail] [e-mail]'],
  ['a@163.com b@10.20.co.jp "c d"@x.xn--p1ai', '[e-mail] [e-mail] [e-mail]'],
  ['Cc: a@localhost, b@10.0.0.1', 'Cc: [e-mail], [e-mail]'],
  ['Co-authored-by: 山田 <山田@社内>', 'Co-authored-by: 山田'],
])('%s has no address left', (line, served) => expect(withoutAddresses(line)).toBe(served));

test.each([
  'logo@2x.png, ロゴ@3x.webp and <icon@1.5x.PNG>',
  'pkg@1.2.3, @scope/pkg@1.2.3-beta.rc, pkg@18.x.zip and pkg@1.2.3を更新.した',
  'Fixed-by: pkg@1.2.3',
  'getty@tty1.service, actions/checkout@v4 and 型に@Schema.Typeを付ける',
])('%s is whole', (line) => expect(withoutAddresses(line)).toBe(line));

test('the history serves a message without them', () => {
  const message = `Add logo@2x.png\n\n${PATCHES.git.replace(/^/gm, '    ')}\n\nAsk 山田@例え.jp\n`;
  const box = importHistory(sandbox(), 'p', [{ message, files: { 'a.md': 'a' } }]).build('p', '--history', '1');
  expect(box.read(`p@history/${box.git('p', 'rev-parse', 'HEAD').trim()}`).text).toBe(
    'Add logo@2x.png\n2023-11-14  Aki Sato\n\nAsk [e-mail]\n\nA a.md',
  );
});
