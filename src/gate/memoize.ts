/** Computes each key's value once. `known` may hold earlier results, or be read afterwards. */
export function memoized<Key, Value>(
  compute: (key: Key) => Value,
  known: Pick<Map<Key, Value>, 'get'> & { set(key: Key, value: Value): unknown } = new Map(),
): (key: Key) => Value {
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}
