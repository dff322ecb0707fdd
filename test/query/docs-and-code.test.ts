import { beforeAll, expect, test } from 'vitest';
import { CURRENT_TOKENIZER, tokenizerNamed } from '../../src/analysis/tokenizer.ts';
import { parseQuery } from '../../src/search/query/parse.ts';
import { docsPriorOf } from '../../src/search/retrieve/docs-lean.ts';
import { pathsOf } from '../support/replies.ts';
import { Sandbox } from '../support/sandbox.ts';

test.each([
  ['how the scheduler picks a worker', 'docsForImplementation'],
  ['how invoices are numbered', 'docsForImplementation'],
  ['How are invoices numbered?', 'docsForMechanism'],
  ['how to number invoices', 'docsForQuestion'],
  ['how many invoices fit a page', 'docsForQuestion'],
  ['invoice numbering and storage', 'docsForDescription'],
  ['helpers for disk I/O', 'docsForDescription'],
  ['invoice numbering', 'docsForTopic'],
  ['rotating the signing keys', 'docsForTopic'],
  ['install and start the server', 'docsForKeywords'],
  ['totals and taxes are wrong', 'docsForKeywords'],
  ['database connection string', 'docsForKeywords'],
  ['MAX_RETRIES meaning', 'docsForKeywords'],
  ['session idle timeout logout expiry configuration', 'docsForKeywords'],
  ['Cancelling an order, refund void', 'docsForKeywords'],
  ['parsing dates, times, and zones', 'docsForDescription'],
  ['InvoiceNumber', undefined],
])('the prior on docs for "%s" is %s', (text, prior) => {
  expect(docsPriorOf(parseQuery(text, [], tokenizerNamed(CURRENT_TOKENIZER)))).toBe(prior);
});

const REFUNDS = '# Refunds\n\nA refund goes back to the card.\n';
const PARCELS = 'A parcel label shows the depot.';
const NAMES = ['Open', 'Close', 'Void', 'Split', 'Join', 'Copy', 'Send', 'Lock', 'Sign', 'Print'];
const FILES = {
  'p/AGENTS.md': REFUNDS,
  'p/ROADMAP.md': REFUNDS,
  'p/llms.txt': REFUNDS,
  'p/docs/shop/money.md': `${REFUNDS}\nIt takes up to five days, and the customer is told by mail.\n`,
  'p/README.md': ['One', 'Two', 'Three', 'Four'].map((title) => `# ${title}\n\n${PARCELS}\n\n`).join(''),
  'p/src/print.js': `// ${PARCELS}\nprint();\n`,
  'p/docs/vans.md': 'Each courier takes the shortest route.\n',
  'p/src/plan.js':
    '// Each courier takes the shortest route.\nfunction shortestRoute(courier) {\n  return courier;\n}\n',
  'p/docs/all.md': NAMES.map((name) => `- Voucher.${name}()\n`).join(''),
  'p/docs/shop/gifts.md': '# Gifts\n\nThe clerk may void a gift that was never used, if it is a voucher.\n',
  'p/src/a.ts': 'export interface Books {\n  closeYear(year: number): void;\n}\n',
  'p/src/b.ts':
    'export class Ledger {\n  closeYear(year: number): void {\n    this.years.push(year);\n    this.save();\n  }\n}\n',
};

let box;
beforeAll(() => {
  box = new Sandbox().write(FILES).build('p');
  return () => box.dispose();
});
const search = (query) => pathsOf(box.ok('search', query).trimEnd());

test('notes for agents, plans and lists of names come after the manual, unless they are asked for', () => {
  expect(search('refund card')[0]).toBe('p/docs/shop/money.md');
  expect(search('planned refund card')[0]).toBe('p/ROADMAP.md');
  expect(search('refund card conventions')[0]).toBe('p/AGENTS.md');
  expect(search('voucher void').filter((path) => path.endsWith('.md'))).toEqual([
    'p/docs/shop/gifts.md',
    'p/docs/all.md',
  ]);
});

test('one document does not fill the first three places when code answers too', () => {
  expect(search('parcel label depot').slice(0, 3)).toEqual(['p/README.md', 'p/README.md', 'p/src/print.js']);
});

test('keywords find the docs first and "how it works" the code', () => {
  expect(search('courier shortest route')).toEqual(['p/docs/vans.md', 'p/src/plan.js']);
  expect(search('how a courier takes the shortest route')[0]).toBe('p/src/plan.js');
});

test("a method's body comes before its signature in an interface", () => {
  expect(search('closeYear').slice(0, 2)).toEqual(['p/src/b.ts', 'p/src/a.ts']);
});
