/** A growing list of whole numbers from 0 on. It is kept off the heap, which millions of them would fill. */
export class NumberList {
  private numbers = new Uint32Array(16);
  length = 0;

  push(number: number): this {
    if (this.length === this.numbers.length) {
      const grown = new Uint32Array(2 * this.length);
      grown.set(this.numbers);
      this.numbers = grown;
    }
    this.numbers[this.length++] = number;
    return this;
  }

  view(): Uint32Array {
    return this.numbers.subarray(0, this.length);
  }
}
