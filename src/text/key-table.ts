/** Numbers the distinct keys that it is given, from 0. A Map takes several times as long on millions of them. */
export class KeyTable {
  private slots = new Int32Array(256);
  /** The keys by their numbers; only the first `size` count. */
  keys = new Float64Array(128);
  size = 0;

  /** -1 for a key that has no number. */
  find(key: number): number {
    const { slots, keys } = this;
    const mask = slots.length - 1;
    for (let slot = slotOf(key) & mask; slots[slot] !== 0; slot = (slot + 1) & mask) {
      if (keys[slots[slot] - 1] === key) return slots[slot] - 1;
    }
    return -1;
  }

  numberOf(key: number): number {
    const { slots, keys } = this;
    const mask = slots.length - 1;
    let slot = slotOf(key) & mask;
    for (let entry = slots[slot]; entry !== 0; entry = slots[slot]) {
      if (keys[entry - 1] === key) return entry - 1;
      slot = (slot + 1) & mask;
    }
    keys[this.size] = key;
    slots[slot] = ++this.size;
    if (this.size === keys.length) this.grow();
    return this.size - 1;
  }

  private grow(): void {
    this.keys = doubled(this.keys);
    this.slots = new Int32Array(this.keys.length * 2);
    const mask = this.slots.length - 1;
    for (let number = 0; number < this.size; number++) {
      let slot = slotOf(this.keys[number]) & mask;
      while (this.slots[slot] !== 0) slot = (slot + 1) & mask;
      this.slots[slot] = number + 1;
    }
  }
}

/** Keys are hashes already, so their low bits will do. */
function slotOf(key: number): number {
  return key | 0;
}

type NumberArray = Uint8Array | Int32Array | Float64Array;

/** A copy with twice the room. */
export function doubled<T extends NumberArray>(array: T): T {
  const larger = new (array.constructor as new (length: number) => T)(array.length * 2);
  larger.set(array);
  return larger;
}
