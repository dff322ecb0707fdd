/** Usages in the languages that are resolved. Each line of the sample says in a comment what it is to its query. */
import { afterAll, beforeAll, expect, test } from 'vitest';
import { placesIn, searchPages } from '../support/replies.ts';
import { Sandbox } from '../support/sandbox.ts';

const SHOP = {
  'go.mod': 'module example.com/shop\n',
  'cart/cart.go': `package cart

type Store interface {
	Save(id int) error // sure
}

type disk struct{}

func (d *disk) Save(id int) error { return nil } // sure

type Service struct{ Store }

func Open() (*Service, error) { return nil, nil }
`,
  'main.go': `package main

import (
	"example.org/lib"

	c "example.com/shop/cart"
)

type log struct{}

func (l log) Save(text string) {} // other

func main() {
	s, _ := c.Open()
	s.Save(1) // sure
	log{}.Save("") // other
	lib.Wrap(s).Save(1) // unsure
}
`,
  'java/a/Orders.java': `package a;
public interface Orders {
  Orders place(int id); // sure
}`,
  'java/b/Till.java': `package b;
import a.Orders;
import java.util.List;
class Till {
  private List<Orders> all;
  void place(int id) {} // other
  void run(Lib lib) {
    all.forEach(each -> each.place(1)); // sure
    all.stream().map(Orders::place); // sure
    place(1); // other
    lib.wrap(all).place(1); // unsure
  }
}`,
  'java/b/Broken.java': `package b;
class Broken {
  void run(Till till) {
    int = ;
    till.place(1); // unsure
  }
}`,
  'java/b/Kiosk.kt': `package b
import a.Orders as Placed
class Kiosk(private val orders: Placed?, val till: Till) {
  fun run() {
    orders?.let { it.place(1) } // sure
    till.place(1) // other
  }
}
`,
  'java/b/Stall.kt': `package b
fun interface Sale {
  fun make()
}
class Stall
@Inject constructor(val orders: a.Orders, val till: Till) {
  fun run(some: Any) {
    find(1).isOpen = false
    val cast = find(2)
      as Till
    when {
      a -> b
      (a) && (b) -> c
      (b) && (c) -> d
    }
    val first = orders
    (some as Till).place(1) // other
    first.place(1) // sure
  }
}
`,
  'java/b/Screen.kt': `package b
import android.app.Dialog
import b.databinding.TillScreenBinding
fun Dialog.orders(): a.Orders = load()
class Screen(val dialog: Dialog) {
  val binding = TillScreenBinding.inflate(dialog)
  fun run() {
    binding.mainTill.place(1) // other
    binding.part.place(1) // unsure
    dialog.edit().place(1) // other
    dialog.orders().place(1) // unsure
    val view = dialog.child()
    if (view is a.Orders) view.place(1) // unsure
  }
}
`,
  'res/layout/till_screen.xml': '<F><b.Till android:id="@+id/main_till" /><include android:id="@+id/part" /></F>',
  'java/b/Doors.kt': `package b

@RestController
@RequestMapping("doors")
class Doors {
  lateinit var orders: a.Orders
  @GetMapping("open")
  fun open(orders: a.Orders) = orders.place(1) // sure
}

@RestController
@RequestMapping("ramps")
class Ramps(val orders: a.Orders) {
  @GetMapping("free")
  fun free() = orders.place(1) // sure
}

@RestController
@RequestMapping(value = ["lifts"])
internal class Lifts {
  lateinit var orders: a.Orders
  @PostMapping
  fun call(ramps: Ramps) = ramps.orders.place(1) // sure
}

data class Lift(val floor: Int)
fun enter(doors: Doors) = doors.orders.place(1) // sure
fun ride(lifts: Lifts) = lifts.orders.place(1) // sure
`,
  'web/mailer.ts': `export class Mailer {
  send(): void {} // sure
}
export const open = async () => new Mailer();`,
  'web/index.ts': `export * from './mailer.js';`,
  'web/Form.vue': `<script setup lang="ts">
import { open } from './index';
const mailer = await open();
function post(socket: WebSocket, some: any) {
  socket.send(); // other
  some.send(); // unsure
}
</script>
<template>
  <b @click="mailer.send()" /> <!-- sure -->
</template>`,
  'py/bills/__init__.py': 'from .ledger import Ledger\n',
  'py/bills/ledger.py': `class Ledger:
    def close(self): # sure
        pass
`,
  'py/job.py': `import bills
class Job:
    def __init__(self, other):
        self.ledger = bills.Ledger()
        other.close() # unsure
    def close(self): # other
        self.ledger.close() # sure
class Remote:
    close = wrap(bills.Ledger.close) # sure
class Relay:
    def __init__(self, some):
        self.close = some.close # unsure
from toolkit import widgets
def run(remote: Remote, relay: Relay, window: widgets.Window):
    window.close() # other
    remote.close() # sure
    relay.close() # unsure
`,
  'php/Basket.php': `<?php
namespace App;
class Basket {
  function clear() {} // sure
}`,
  'php/Page.php': `<?php
namespace App\\Web;
use App\\Basket;
class Page {
  /** @var Basket */
  private $basket;
  function run(\\Cache $cache, $some) {
    $this->basket->clear(); // sure
    $cache->clear(); // other
    $some->clear(); // unsure
    if ($some instanceof Basket) $some->clear(); // sure
    if ($some instanceof \\Countable) $some->clear(); // unsure
    if (!$cache || !$some instanceof Basket) {
      return $some->clear(); // unsure
    }
    $some->clear(); // sure
  }
  function check($some, $next) {
    assert($some instanceof Basket && $next instanceof Page);
    $some->clear(); // sure
    $next = load();
    $next->clear(); // unsure
  }
}`,
  'php/Baskets.php': `<?php
namespace App;
class Baskets extends ServiceEntityRepository {
  private $all = [];
  function __construct($registry) { parent::__construct($registry, Basket::class); }
  /** @param array|Basket $some */
  function setAll($some) {
    if (!is_array($some)) {
      $some->clear(); // sure
      $some = [$some];
    }
    $this->all = $some;
  }
  function run($manager) {
    $this->all[0]->clear(); // sure
    $this->find(1)->clear(); // sure
    $manager->getRepository(Basket::class)->findAll()[0]->clear(); // sure
    $this->createQueryBuilder('b')->where('')->getQuery()->getSingleResult()->clear(); // sure
    $this->createQueryBuilder('b')->select('c')->getQuery()->getSingleResult()->clear(); // unsure
  }
}`,
  'cs/Types.cs': `namespace Shop.Core;
public interface IStock {
  void Take(int count); // sure
}`,
  'cs/Web/Api.cs': `using Shop.Core;
namespace Shop.Web;
class Api(IStock stock) {
  void Run(List<int> list, dynamic some) {
    stock?.Take(1); // sure
    list.Take(1); // other
    some.Take(1); // unsure
  }
}`,
  'bins/Bin.java': '@Data\nclass Bin {\n  private String shelfNo;\n}',
  'bins/Label.java': 'class Label {\n  String of(Bin b) {\n    return b.getShelfNo();\n  }\n}',
  'bins/BinBadge.vue': '<template><b /></template>',
  'bins/Shelf.vue': '<template>\n  <bin-badge />\n</template>',
};

const CLIENT = {
  'go.mod': 'module example.com/client\n',
  'client.go': `package client

import "example.com/shop/cart"

func Run(stores map[string]cart.Store) {
	stores["a"].Save(2) // sure
}
`,
};

const FILES = Object.fromEntries([
  ...Object.entries(SHOP).map(([path, text]) => [`shop/${path}`, text]),
  ...Object.entries(CLIENT).map(([path, text]) => [`client/${path}`, text]),
]);

let box;
let server;
beforeAll(async () => {
  box = new Sandbox().write(FILES);
  server = await box.build('shop', 'client').connect();
});
afterAll(() => box.dispose());

function placesMarked(word, paths) {
  const marked = new RegExp(`(//|#|<!--) ${word}\\b`);
  return Object.entries(FILES)
    .filter(([path]) => paths.test(path))
    .flatMap(([path, text]) => text.split('\n').flatMap((line, at) => (marked.test(line) ? [`${path}:${at + 1}`] : [])))
    .sort();
}

test.each([
  ['cart.Store.Save', /\.go$/],
  ['Orders.place', /\/java\//],
  ['Mailer.send', /\/web\//],
  ['Ledger.close', /\.py$/],
  ['App\\Basket::clear', /\.php$/],
  ['IStock.Take', /\.cs$/],
])('%s: the sure lines, then the unsure, and the others on a later page', async (query, paths) => {
  const [first, ...later] = await searchPages(server, query, { mode: 'usages' });
  const [sure, unsure] = first.text.split(/^\[unsure: .*\n/m);
  const others = placesMarked('other', paths);
  expect(placesIn(sure).sort()).toEqual(placesMarked('sure', paths));
  expect(placesIn(unsure).sort()).toEqual(placesMarked('unsure', paths));
  expect(first.text).toContain(`[others: ${others.length} line`);
  expect(later.flatMap(({ text }) => placesIn(text)).sort()).toEqual(others);
});

test('the definition leads, then what implements it; and a list of files has the same order', async () => {
  const reply = await server.search('Store.Save', { mode: 'usages' });
  expect(placesIn(reply).slice(0, 2)).toEqual(['shop/cart/cart.go:4', 'shop/cart/cart.go:9']);
  const files = await server.search('Orders.place', { mode: 'usages', files_only: true });
  expect(files).toMatch(/^shop\/java\/a\/Orders.java {2}1\n(.*\n){4}\[unsure: .*\nshop\/java\/b\/Broken.java {2}1\n/);
});

test('a bare name with several definitions names them, and leaves nothing off', async () => {
  const reply = await server.search('place', { mode: 'usages' });
  expect(reply).toContain('[several: Orders.place 9, Till.place 4]');
  expect(reply).not.toMatch(/\[(others|more):/);
});

test('a field and its generated accessor find each other', async () => {
  for (const query of ['shelf_no', 'getShelfNo', 'Bin.getShelfNo']) {
    const reply = await server.search(query, { mode: 'usages' });
    expect(placesIn(reply), query).toEqual(['shop/bins/Bin.java:3', 'shop/bins/Label.java:3']);
    expect(reply).toMatch(/\[unsure: none\]$/);
  }
});

test("a component's file is its definition", async () => {
  const reply = await server.search('BinBadge', { mode: 'usages' });
  expect(placesIn(reply)).toEqual(['shop/bins/BinBadge.vue:1', 'shop/bins/Shelf.vue:2']);
  expect(reply).toMatch(/\[unsure: none\]$/);
});
