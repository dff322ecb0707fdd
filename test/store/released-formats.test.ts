import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY, sandbox } from '../support/sandbox.ts';

/** Built once, by the release that brought the format, from roots that no longer exist. Never rebuild it. */
const SAMPLE = join(REPOSITORY, 'test/data/index-v1');

function expectWhole(box) {
  const texts = JSON.parse(readFileSync(join(SAMPLE, 'texts.json'), 'utf8'));
  for (const [path, text] of Object.entries(texts)) expect(box.read(path).text, path).toBe(text);
  const firstHit = (...args) => box.search(...args).hits[0];
  expect(firstHit('督促メール')).toMatchObject({ path: '請求/docs/payments.md', title: '入金 > 督促' });
  for (const query of ['applyCoupon', 'coupons']) expect(firstHit(query, '--kind', 'code').path).toBe('shop/cart.py');
  expect(firstHit('BL-1002', '--mode', 'exact').title).toContain('エラーコード');
  expect(firstHit('(?i)free_shipping', '--mode', 'regex').first).toBe(4);
  expect(box.read('shop/cart.py', '--section', 'Cart.total').first).toBe(18);
  expect(box.ok('status')).toMatch(/exclude: hr.*sensitive name.*shop\/app\.ini:2 +mask\[0\]/s);
}

test('an index of format 1 opens whole, and a build carries it on', () => {
  const box = sandbox();
  cpSync(SAMPLE, box.dir, { recursive: true });
  expectWhole(box);
  expect(box.write({ 'new/a.md': 'new' }).run('build', 'new').stderr).toContain('marked stale');
  expect(box.read('new/a.md').text).toBe('new');
  expectWhole(box);
});
