import { expect, test } from 'vitest';
import { summary } from './summary.ts';

test('a bracket that closes at the end of a line', () => {
  const sample = `
class Rates {
    private static final int[] steps = {
        5,
        10 };
    static final String[] NAMES = { "}",
        "b" };
    int lowest() {
        return pick(0); }
    int between(int from,
            int to) {
        return pick(1);
    }
}
`;
  expect(summary('A.java', sample)).toBe('Rates 1-13 | NAMES 5-6 | lowest 7-8 | between 9-12');
});

test.each([
  ['A.java', 'void'],
  ['a.cs', 'void'],
  ['a.kt', 'fun'],
  ['a.php', 'function'],
  ['a.ts', 'async'],
])('indentation that is off, or that mixes tabs and spaces, in %s', (path, keyword) => {
  const sample = `
class Till {
   ${keyword} count() {
        log("{");
    }
    ${keyword} close() {
    if (open) {
        lock();
    }
    }
   ${keyword} empty() { }
\t${keyword} tabbed() {
        lock();
    }
${keyword} margin() {
  }
}
`;
  expect(summary(path, sample)).toBe('Till 1-16 | count 2-4 | close 5-9 | empty 10-10 | tabbed 11-13 | margin 14-15');
});

test('a header that is wrapped before or after its name', () => {
  const java = `
interface Api {
    public ResponseEntity<Map<String,
        Object>>
            listOpenOrders(String a);
    void save
        (String a);
    public static <T>
    T first(List<T> a) {
    }
    int LIMIT = 3;
}
`;
  expect(summary('A.java', java)).toBe('Api 1-11 | listOpenOrders 2-4@4 | save 5-6 | first 7-9@8 | LIMIT 10-10');
  const csharp = `
class Api
{
    public static string
        Title(int a)
    {
    }
    new ILogger<T> With(ILogger a);
    public static (int, int)[] Pairs() =>
    [
    ];
    private readonly Set<int> seen
        = new();
}
`;
  expect(summary('a.cs', csharp)).toBe('Api 1-13 | Title 3-6@4 | With 7-7 | Pairs 8-10');
});

test('initializers and enum constants are not methods', () => {
  const sample = `
enum Colour {
    Red(new Paint("r")),
    Blue("b");
    {
        paints.add(1);
    }
    Colour(Paint paint) {
    }
}
`;
  expect(summary('A.java', sample)).toBe('Colour 1-9 | Colour 7-8');
});

test('branches of a preprocessor, and attributes apart from what they mark', () => {
  const sample = `
class Reader
{
    [Fact]

#pragma warning disable 618
#if OLD
    void Read(int a) {
#else
    void Read(long a) {
#endif
    }
    const string Json = @"{
""a"": ""}""
}";
    void Close() { }
}
`;
  expect(summary('a.cs', sample)).toBe('Reader 1-16 | Read 3-11@7 | Json 12-14 | Close 15-15');
});

test('PHP with a string of several lines and a page around it', () => {
  const sample = `
<p>It's here</p>
<?php
#Don't cache.
function 一覧、表示() {
    $sql = 'SELECT {
}
function fake() {';
}
function row() { ?>
<td>Bob's</td>
<?php }
function last() {}
`;
  expect(summary('a.php', sample)).toBe('一覧、表示 3-8@4 | row 9-11 | last 12-12');
});

test('Go groups and interfaces', () => {
  const sample = `
type (
	Reader interface {
		io.Closer
		// Peek looks ahead.
		Peek(n int) []byte
	}
	Slot struct{ n int }
)
type Store[T any] interface {
	Get() T
}
var (
	names = []string{
		first,
	}
)
`;
  expect(summary('a.go', sample)).toBe('Reader 2-6 | Peek 4-5@5 | Slot 7-7 | Store 9-11 | Get 10-10 | names 13-15');
});

test('members of objects that are passed to calls, but no locals or data', () => {
  const sample = `
export const useCart = defineStore('cart', {
  state: () => ({ lines: [] }),
  actions: {
    async checkOut() {
      await post('/x');
    },
  },
});
export const useBins = create<State>()(
  persist((set) => ({
    bins: [],
    addBin: (b) => set({ b }),
  })),
);
$.extend({
  'to-top': function () {},
});
const run = wrap(
  retry(() => {
    local(1);
  }),
);
interface Sink {
  write(a: string): void;
}
`;
  expect(summary('a.ts', sample)).toBe(
    'useCart 1-8 | state 2-2 | checkOut 4-6 | useBins 9-14 | addBin 12-12 | to-top 16-16 | run 18-22 | Sink 23-25 | write 24-24',
  );
});

test('type arguments on lines of their own', () => {
  const sample = `
const pick = (): Pick<
  State,
  'a'
> => {
};
const action = register<
  State
>({
  perform: (opts?: {
    once: boolean;
  }) => {},
});
`;
  expect(summary('a.ts', sample)).toBe('pick 1-5 | action 6-12 | perform 9-11');
});

test('several names in one declaration, and a module in a function', () => {
  const sample = `
var count = 0,
  reset = function () {
  },
  stop = function () {};
var Cart = (function () {
  function add() {}
})();
`;
  expect(summary('a.js', sample)).toBe('reset 2-3 | stop 4-4 | Cart 5-7 | add 6-6');
});
