/** Usages through a name that a file gives to what it imports. The lines that use it are marked. */
import { afterAll, expect, test } from 'vitest';
import { parseSearch } from '../support/replies.ts';
import { Sandbox } from '../support/sandbox.ts';

const FILES = {
  'shop/tax.ts': 'export function roundTax() {} // use',
  'shop/cart.ts': `import { roundTax as round } from './tax'; // use
// round it first
export function total(maths) {
  maths.round();
  round(); // use
}
function own(round) {
  round();
}`,
  'shop/old.js': `const { roundTax: settle } = require('./tax'); // use
settle(); // use`,
  'shop/rates.py': 'def round_tax(): pass # use',
  'shop/bill.py': `from rates import round_tax as settle # use
settle() # use`,
  'shop/RoundTax.php': '<?php namespace Shop; class RoundTax {} // use',
  'shop/bill.php': `<?php use Shop\\RoundTax as Rule; // use
new Rule(); // use`,
};

const box = new Sandbox().write(FILES);
afterAll(() => box.dispose());

test('the lines that use an alias are listed, and those of its namesakes are not', async () => {
  const server = await box.build('shop').connect();
  const { hits } = parseSearch(await server.search('roundTax', { mode: 'usages', limit: 50 }));
  const marked = Object.entries(FILES).flatMap(([path, text]) =>
    text.split('\n').flatMap((line, at) => (line.endsWith(' use') ? [`${path}:${at + 1}`] : [])),
  );
  expect(hits.flatMap(({ path, lines }) => lines.map(({ number }) => `${path}:${number}`)).sort()).toEqual(
    marked.sort(),
  );
});
