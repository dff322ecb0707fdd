import { expect, test } from 'vitest';
import { FIXTURES, sandbox } from '../support/sandbox.ts';
import { runCodex } from './codex.ts';

test('Codex, registered with the line that a build prints, gives its model a search and then a read', () => {
  const box = sandbox();
  const [register] = /codex mcp add .*/.exec(box.ok('build', ...FIXTURES));

  const { firstRequest, outputs } = runCodex(box, register, [
    ['search_files', { query: '金額を間違えた請求書を訂正するには' }],
    ['read_file', { path: 'billing/docs/payments.md', section: '督促' }],
  ]);

  expect(firstRequest).toContain('other projects (billing, shop)');
  expect(outputs).toHaveLength(2);
  expect(outputs[0]).toContain('billing/docs/invoices.md:25-27  請求 > 請求書の訂正');
  expect(outputs[1]).toContain('支払期限を7日過ぎても入金がない場合は、督促メールを自動で送ります。');
});
