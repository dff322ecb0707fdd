import { expect, test } from 'vitest';
import { parseRead } from '../support/replies.ts';
import { sandbox } from '../support/sandbox.ts';

const FILES = {
  'p/go.mod': 'module example.com/p\n',
  'p/conf/conf.go': `package conf

const (
	Retries = 3 // at most
	Low, High = 1, 9
	Open = iota
	URL = "http://a/b;c"
)

var Level = 2

func Wait() {}
`,
  'p/other/conf.go': 'package other\n\nconst Retries = 7\n\nfunc Wait() {}\n',
  'p/run.go': `package p

import "example.com/p/conf"

const limit = 5

func Run(limit int) {
	// other.Wait is not called
	use(conf.Retries, conf.High, conf.Open, conf.URL, conf.Level, limit)
	conf.Wait()
}
`,
  'p/src/Order.java': `class Order {
  static final String NOTE = "a"
      + "b";
  private int total = 4;
  int getTotal() { return total; }
  void ship(int days) {}
  void ship(String day) {}
  void ship() {}
  void close() {
    ship();
    ship(NOTE);
    getTotal();
  }
}
`,
  'p/web/limits.ts': `export const SIZES = {
  small: 1, // one
  large: 2,
};
export const step = 5, gap = 6;
export const store = createStore();
export let count = 0;
export enum State { Paid = 'paid', Due = 'due' }
export const round = (value) => value;
export const WORDS = '${'word '.repeat(30)}';
export const QUOTE = /[';]/g;
export const seen = [];
`,
  'p/web/page.ts': `import { SIZES, step, store, count, State, round, WORDS, QUOTE, seen } from './limits';
export function draw() {
  return round(SIZES.small + step + store + count + State.Paid + WORDS, QUOTE, seen);
}
`,
  'p/job.py':
    'TTL = 60 // 2  # half\nMODE = 1\nMODE = 2\n\ndef work(thing):\n    return thing.rest(TTL, MODE, rest())\n\ndef rest():\n    pass\n',
  'p/lib.rs': `const MAX: u32 = 8;
fn clamp() {}
fn apply() {}
fn len() {}
fn grow(apply: fn()) {
    apply();
    items.len();
    clamp(MAX);
}
`,
  'p/Cart.php': `<?php
class Cart {
    public const FREE_FROM = 5000;
    public function fee() {
        return self::FREE_FROM;
    }
}
`,
};

test('the read of a definition closes with the constants and functions that it is known to use', async () => {
  const box = sandbox(FILES).build('p');
  const server = await box.connect();
  const uses = async (path) => parseRead(await server.read(path)).remarks.join('\n');
  expect(await uses('run.go#Run')).toBe(
    '[uses: Retries = 3; High p/conf/conf.go:5-5; Open p/conf/conf.go:6-6; URL = "http://a/b;c"; Wait p/conf/conf.go:12-12]',
  );
  expect(await uses('run.go:10-10')).toBe('[uses: Wait p/conf/conf.go:12-12]');
  expect(await uses('run.go')).toBe('');
  expect(await uses('Order.java#close')).toBe('[uses: NOTE = "a" + "b"; ship p/src/Order.java:8-8]');
  expect(await uses('Order.java#Order')).toBe('');
  expect(await uses('page.ts#draw')).toBe(
    "[uses: SIZES = { small: 1, large: 2, }; step = 5; Paid = 'paid'; WORDS p/web/limits.ts:10-10; QUOTE = /[';]/g; round p/web/limits.ts:9-9]",
  );
  expect(await uses('job.py#work')).toBe('[uses: TTL = 60 // 2; rest p/job.py:8-9]');
  expect(await uses('Cart.php#fee')).toBe('[uses: FREE_FROM = 5000]');
  expect(await uses('lib.rs#grow')).toBe('[uses: MAX = 8; clamp p/lib.rs:2-2]');
  expect(box.read('p#fee').remarks).toEqual(['[uses: FREE_FROM = 5000]']);
});
