import { expect, test } from 'vitest';
import { summary } from './summary.ts';

test('TypeScript', () => {
  const sample = `
import { x } from './x';
const fs = require('fs');
/** Parses. */
export function parse(a: string): A;
export function parse(
  a: unknown,
): A {
  const local = \`
function inTemplate() {}
\`;
}
const isQuote = (c) => /[\`]/.test(c);
@Component({
  selector: 'a',
})
export class Cart<T> extends Base {
  private items = [];
  @Input() async add(item: T) {
    if (item) {
    }
  }
  remove = (id) => {};
}
export type Id =
  | string
  | number;
describe('x', () => {
  function hidden() {}
});
`;
  expect(summary('a.ts', sample)).toBe(
    'parse 3-11@4 | isQuote 12-12 | Cart 13-23@16 | add 18-21 | remove 22-22 | Id 24-26',
  );
});

test('JavaScript', () => {
  const sample = `
(function () {
  function helper() {}
})();
var app = {};
/**
 * Mounts.
 */

app.use = function use(fn) {
};
Route.prototype.dispatch = function () {};
exports.compile = function (a) {};
module.exports = {
  start() {
  },
  port: 80,
};
`;
  expect(summary('a.js', sample)).toBe(
    'helper 2-2 | app.use 5-10@9 | Route.dispatch 11-11 | compile 12-12 | start 14-15',
  );
});

test('Vue', () => {
  const sample = `
<template>
  <p>it's \`here</p>
</template>
<script>
export default {
  methods: {
    save() {
    },
  },
};
const label = \`a\`;
</script>
`;
  expect(summary('a.vue', sample)).toBe('save 7-8 | label 11-11');
});

test('Go', () => {
  const sample = `
package a

const (
	// Limit is a limit.
	Limit = 1
	_
)

// Serve serves.
func (s *Server[T]) Serve(
	l Listener,
) error {
loop:
	for {
	}
	var usage = \`
func fake() {
}\`
}
type ID string
`;
  expect(summary('a.go', sample)).toBe('Limit 4-5@5 | Server.Serve 9-19@10 | ID 20-20');
});

test('Rust', () => {
  const sample = `
mod other;
/// A lock.
#[derive(Debug)]
pub struct Lock<'a>(&'a str);
impl<'a, T> fmt::Display for Lock<'a>
where
    T: Send,
{
    pub(crate) const fn fmt(&self) -> char {
        '"'
    }
}
cfg_rt! {
    pub const MAX: usize = 1;
}
macro_rules! ready {
    () => {};
}
`;
  expect(summary('a.rs', sample)).toBe('Lock 2-4@4 | impl Display for Lock 5-12 | fmt 9-11 | MAX 14-14 | ready 16-18');
});

test('C', () => {
  const sample = `
#ifndef A_H
#define A_H
#define MAX(a, b) \\
	((a) > (b))
struct node;
int declared(void);
typedef struct {
	int x;
} point_t;
/* Opens. */
static struct file * __init
open_file(const char *name,
	  int flags)
{
#ifdef DEBUG
	log("}");
#endif
out:
	return NULL;
}
static const struct ops file_ops = {
	.open = open_file,
};
#endif
`;
  expect(summary('a.c', sample)).toBe('MAX 3-4 | point_t 7-9@9 | open_file 10-20@12 | file_ops 21-23');
});

test('C++', () => {
  const sample = `
namespace shop {
class Later;
template <typename T,
          bool B = (1 > 0)>
class API_EXPORT Cart : public Base<T> {
public:
  Cart() : size_(0) {}
  void declared();
  bool operator==(const Cart& o) const { return true; }
};
struct Empty :
    Base
{};
std::function<void(int)> Cart<T>::add(int a)
{
  auto s = R"(
void fake() {
)";
}
}
`;
  expect(summary('a.cpp', sample)).toBe('Cart 3-10@5 | Cart 7-7 | operator== 9-9 | Empty 11-13 | Cart.add 14-19');
});

test('Zig', () => {
  const sample = `
const std = @import("std");
/// A list.
pub const List = struct {
    len: usize,
    pub fn init() List {
        const local = 1;
    }
};
test "init" {
}
`;
  expect(summary('a.zig', sample)).toBe('List 2-8@3 | init 5-7 | test "init" 9-10');
});
