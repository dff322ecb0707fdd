/**
 * Growing collections of numbers in typed arrays, for the loops in which a Map or an array is too slow or too large.
 */
import { doubled } from '../collections.ts';

const one = new Float64Array(1);
const numberOfOne = new Int32Array(1);

/**
 * Numbers the distinct keys that it is given, from 0. A Map takes several times as long on millions of them. Keys are
 * hashes already, so their low bits choose their slots.
 */
export class KeyTable {
  private slots: Int32Array;
  /** The keys by their numbers; only the first `size` count. */
  keys: Float64Array;
  size = 0;

  /** `room` is how many keys fit before the table grows. It must be a power of two. */
  constructor(room = 128) {
    this.slots = new Int32Array(2 * room);
    this.keys = new Float64Array(room);
  }

  /** The key's number, or -1 if it has none. */
  find(key: number): number {
    const { slots, keys } = this;
    const mask = slots.length - 1;
    for (let slot = key & mask; slots[slot] !== 0; slot = (slot + 1) & mask) {
      if (keys[slots[slot] - 1] === key) return slots[slot] - 1;
    }
    return -1;
  }

  numberOf(key: number): number {
    one[0] = key;
    this.numberAll(one, 1, 0, numberOfOne, 0);
    return numberOfOne[0];
  }

  /**
   * Numbers the first `length` keys, each plus `offset`, into `numbers` from `first` on. They come in one array, because
   * V8 allocates a large number on the heap to pass it as an argument.
   */
  numberAll(given: Float64Array, length: number, offset: number, numbers: Int32Array, first: number): void {
    while (this.size + length > this.keys.length) this.grow();
    const { slots, keys } = this;
    const mask = slots.length - 1;
    for (let at = 0; at < length; at++) {
      const key = given[at] + offset;
      let slot = key & mask;
      while (slots[slot] !== 0 && keys[slots[slot] - 1] !== key) slot = (slot + 1) & mask;
      if (slots[slot] === 0) {
        keys[this.size] = key;
        slots[slot] = ++this.size;
      }
      numbers[first + at] = slots[slot] - 1;
    }
  }

  private grow(): void {
    this.keys = doubled(this.keys);
    this.slots = new Int32Array(this.keys.length * 2);
    const mask = this.slots.length - 1;
    for (let number = 0; number < this.size; number++) {
      let slot = this.keys[number] & mask;
      while (this.slots[slot] !== 0) slot = (slot + 1) & mask;
      this.slots[slot] = number + 1;
    }
  }
}

/** A growing list of whole numbers from 0 on. It is kept off the heap, which millions of them would fill. */
export class NumberList {
  private numbers = new Uint32Array(16);
  length = 0;

  push(number: number): this {
    if (this.length === this.numbers.length) this.numbers = doubled(this.numbers);
    this.numbers[this.length++] = number;
    return this;
  }

  view(): Uint32Array {
    return this.numbers.subarray(0, this.length);
  }
}
