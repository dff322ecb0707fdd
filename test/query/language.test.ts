import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { importHistory } from '../versions/support.ts';

const many = (count, text) => Array.from({ length: count }, () => text);
const filesIn = (folder, texts, ending = 'md') =>
  Object.fromEntries(texts.map((text, at) => [`${folder}/${at}.${ending}`, `${text}\n`]));
const [ENGLISH, JAPANESE] = ['The fee is charged with the order.', '注文の手数料を計算します。'];

test('a language is advised only where nearly all the prose in scope is in it', async () => {
  const files = {
    ...filesIn('english', [...many(9, ENGLISH), JAPANESE]),
    ...filesIn('japanese', [...many(9, JAPANESE), ENGLISH]),
    ...filesIn('mixed', [...many(3, ENGLISH), ...many(3, JAPANESE)]),
    ...filesIn('terse', [...many(9, '顧客番号 | 氏名 | 電話番号'), ENGLISH]),
    ...filesIn('french', [...many(9, 'Les frais sont calculés par commande.'), ENGLISH]),
    ...filesIn('russian', [...many(9, 'Сбор взимается с заказа.'), ENGLISH]),
    ...filesIn('code', [...many(20, 'fee = 1'), `# ${JAPANESE}`], 'py'),
  };
  const messages = [...many(9, 'Fix fee rounding'), ...many(2, '手数料の計算を修正')];
  const commits = messages.map((message, at) => ({ message, files: { ...files, 'n.txt': `${at}\n` } }));
  const server = await importHistory(sandbox(), 'p', commits).build('p', '--history', '20').connect();
  const advice = {};
  for (const path of ['english', 'japanese', 'mixed', 'terse', 'french', 'russian', 'code', '@history']) {
    for (const query of ['Kafka', '送金']) {
      const reply = await server.search(query, { path: path.startsWith('@') ? `p${path}` : `p/${path}` });
      expect(reply).toContain(`[absent: ${query}`);
      const [said] = /English|Japanese|language/.exec(reply) ?? [];
      if (said) advice[`${query} in ${path}`] = said;
    }
  }
  expect(advice).toEqual({ '送金 in english': 'English', 'Kafka in japanese': 'Japanese' });
});
