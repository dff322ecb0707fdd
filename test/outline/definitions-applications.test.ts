import { expect, test } from 'vitest';
import { summary } from './summary.ts';

test('Java', () => {
  const sample = `
@Service
public class Billing {
    private static final int MAX_ITEMS = 3;
    private final Map<String, Item> items = new HashMap<>();
    /** Issues. */
    @Override
    public <T> List<T> issue(Order order)
            throws IOException {
        return run(order);
    }
    enum State {
        OPEN("o"), CLOSED("c");
    }
    interface Sink { }
}
`;
  expect(summary('A.java', sample)).toBe('Billing 1-15@2 | MAX_ITEMS 3-3 | issue 5-10@7 | State 11-13 | Sink 14-14');
});

test('Kotlin', () => {
  const sample = `
data class User(
    val name: String,
) : Base() {
    override fun greet() =
        "hi"
    companion object {
        const val MAX = 1
    }
}
suspend fun <T> List<T>.second(): T {
    val local = 1
}
`;
  expect(summary('a.kt', sample)).toBe('User 1-9 | greet 4-5 | MAX 7-7 | List.second 10-12');
});

test('Scala', () => {
  const sample = `
sealed trait Shape
case class Circle(r: Double)
    extends Shape {
  def area: Double = {
    val local = 1
  }
}
object Main:
  def run(): Unit =
    println(1)
end Main
`;
  expect(summary('a.scala', sample)).toBe('Shape 1-1 | Circle 2-7 | area 4-6 | Main 8-11 | run 9-10');
});

test('C#', () => {
  const sample = `
namespace Shop
{
    /// <summary>Orders.</summary>
    [Route("api/[controller]")]
    public class Orders : Base
    {
        private readonly int count = Count();
        public string Name { get; set; }
        #region Actions
        [HttpGet]
        public async Task<(int, string)> Get<T>(int id)
            where T : class
        {
            var path = @"C:\\";
        }
        #endregion
        public (int, int) Pair() => (1, 2);
        public int Total
        {
            get { return 1; }
        }
    }
}
`;
  expect(summary('a.cs', sample)).toBe('Orders 3-22@5 | Name 8-8 | Get 10-15@11 | Pair 17-17 | Total 18-21');
});

test('VB', () => {
  const sample = `
Namespace Shop
    Public Class Orders
        Private Const Max As Integer = 3
        Private count As Integer
        ''' <summary>合計</summary>
        <Obsolete("x")>
        Public Function 合計(a As Integer) As Integer
            If a Then
            End If
        End Function
        Public Property Name As String
        Private total As Integer
    End Class
End Namespace
`;
  expect(summary('a.vb', sample)).toBe('Orders 2-13 | Max 3-3 | 合計 5-10@7 | Name 11-11');
});

test('VBA with an unindented body', () => {
  const sample = `
Sub Main()
Dim a
If a Then
End If
End Sub
`;
  expect(summary('a.bas', sample)).toBe('Main 1-5');
});

test('Swift', () => {
  const sample = `
@MainActor
public final class Store {
    var count = 0
    init(a: Int) {
    }
    class func make() -> Store { Store() }
}
extension Store: Codable {
    var isEmpty: Bool {
        count == 0
    }
}
`;
  expect(summary('a.swift', sample)).toBe('Store 1-7@2 | init 4-5 | make 6-6 | extension Store 8-12 | isEmpty 9-11');
});

test('Dart', () => {
  const sample = `
const maxItems = 3;
class Cart extends Base {
  final items = List.empty();
  Cart.named({required this.a});
  int get total => 1;
  @override
  Future<void> save(int a) async {
    print(a);
  }
}
void main() {
}
`;
  expect(summary('a.dart', sample)).toBe(
    'maxItems 1-1 | Cart 2-10 | Cart.named 4-4 | total 5-5 | save 6-9@7 | main 11-12',
  );
});

test('Elixir', () => {
  const sample = `
defmodule Shop.Cart do
  @moduledoc """
  def fake do
  """
  @doc "Totals."
  @spec total(list) :: integer
  def total([]), do: 0

  def total([a | rest]) do
    a + total(rest)
  end
  defp valid?(a), do: true
end
`;
  expect(summary('a.ex', sample)).toBe('Shop.Cart 1-13 | total 5-11@7 | valid? 12-12');
});

test('Haskell', () => {
  const sample = `
module Cart (total) where
import Data.List
data Item = Item
  { price :: Int }
-- | Totals.
total :: [Item] -> Int
total [] = 0
total (x : xs) = go x
  where go = price
class Eq a => Priced a where
  cost :: a -> Int
instance Priced Item where
  cost = price
`;
  expect(summary('a.hs', sample)).toBe(
    'Item 3-4 | total 5-9@6 | Priced 10-11 | cost 11-11 | instance Priced Item 12-13',
  );
});

test('a VBA class, but no other file with its extension', () => {
  const sample = `
VERSION 1.0 CLASS
BEGIN
  MultiUse = -1
END
Attribute VB_Name = "Parcel"

Public Function Weight() As Long
    Weight = 1
End Function
`;
  expect(summary('Parcel.cls', sample)).toBe('Weight 7-9');
  expect(summary('Parcel.cls', '\npublic class Parcel {\n}\n')).toBe('');
});

test('a C++ type behind an export macro or an attribute', () => {
  const sample = `
enum class GEO_API Winding {
  Cw
};
enum [[nodiscard]] Status : int {
  Ok
};
struct [[deprecated]] GEO_API Point {
};
enum RGB {
  Red
};
`;
  expect(summary('geo.h', sample)).toBe('Winding 1-3 | Status 4-6 | Point 7-8 | RGB 9-11');
});

test('COBOL, in fixed and in free form', () => {
  const code = [
    ' IDENTIFICATION DIVISION.',
    ' PROGRAM-ID. BILL01.',
    ' DATA DIVISION.',
    ' WORKING-STORAGE SECTION.',
    ' 01  請求-REC.',
    '     05  AMOUNT PIC 9(7).',
    ' PROCEDURE DIVISION.',
    '*> Adds the tax.',
    ' CALC-TAX.',
    '     PERFORM ROUND-DOWN',
    '     EXIT.',
    ' ROUND-DOWN.',
    '     GOBACK.',
  ];
  const expected =
    'BILL01 2-13 | DATA DIVISION 3-6 | WORKING-STORAGE 4-6 | 請求-REC 5-6 | PROCEDURE DIVISION 7-13 | CALC-TAX 8-11@9 | ROUND-DOWN 12-13';
  const fixed = code.map((line, at) => `${String(at * 10).padStart(6, '0')}${line.padEnd(66)}BILL01`);
  expect(summary('a.cbl', `\n${fixed.join('\n')}\n`)).toBe(expected);
  expect(summary('a.cob', `\n${code.map((line) => line.trimStart()).join('\n')}\n`)).toBe(expected);
});
