/** The value that half of the weight lies below; 0 for no items. */
export function median<Item>(
  items: readonly Item[],
  valueOf: (item: Item) => number,
  weightOf: (item: Item) => number = () => 1,
): number {
  const sorted = items.toSorted((a, b) => valueOf(a) - valueOf(b));
  let left = sum(sorted, weightOf) / 2;
  const middle = sorted.find((item) => (left -= weightOf(item)) <= 0);
  return middle === undefined ? 0 : valueOf(middle);
}

export function sum<Item>(items: readonly Item[], valueOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + valueOf(item), 0);
}
