/** Keeps track of who holds something scarce, so that room is made at the cost of whoever holds the most. */
export class Holdings<Item> {
  size = 0;
  private readonly byHolder = new Map<string, Set<Item>>();

  add(holder: string, item: Item): void {
    this.byHolder.set(holder, (this.byHolder.get(holder) ?? new Set<Item>()).add(item));
    this.size++;
  }

  /** False if it was not held. */
  delete(holder: string, item: Item): boolean {
    const items = this.byHolder.get(holder);
    if (!items?.delete(item)) return false;
    if (items.size === 0) this.byHolder.delete(holder);
    this.size--;
    return true;
  }

  /** The items of the holder with the most, oldest first. Among equals, that is the holder who came last. */
  largest(weigh = (items: ReadonlySet<Item>): number => items.size): ReadonlySet<Item> {
    let largest = new Set<Item>();
    let most = 0;
    for (const items of this.byHolder.values()) {
      const weight = weigh(items);
      if (weight >= most) [largest, most] = [items, weight];
    }
    return largest;
  }
}
