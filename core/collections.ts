/** How often each item comes. */
export function countOf<Item>(items: Iterable<Item>): Map<Item, number> {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** How many items at the start of a sorted list pass the test. */
export function countWhile<T>(sorted: ArrayLike<T>, isBefore: (item: T) => boolean): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(sorted[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Cuts a list wherever two neighbours are apart. */
export function splitWhere<T>(items: readonly T[], areApart: (previous: T, next: T) => boolean): T[][] {
  const runs: T[][] = [];
  for (let start = 0, end = 1; end <= items.length; end++) {
    if (end < items.length && !areApart(items[end - 1]!, items[end]!)) continue;
    runs.push(items.slice(start, end));
    start = end;
  }
  return runs;
}

export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)] ?? 0;
}

export function count<T>(items: readonly T[], test: (item: T, index: number) => boolean): number {
  return items.reduce((sum, item, index) => sum + Number(test(item, index)), 0);
}

export function shareOf<T>(items: readonly T[], test: (item: T, index: number) => boolean): number {
  return items.length ? count(items, test) / items.length : 0;
}

/** The items of a list, sorted by `positionOf`, that lie from `low` up to but not at `high`. */
export function between<T>(sorted: readonly T[], positionOf: (item: T) => number, low: number, high: number): T[] {
  return sorted.slice(
    countWhile(sorted, (item) => positionOf(item) < low),
    countWhile(sorted, (item) => positionOf(item) < high),
  );
}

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

/** Cuts a list into lists of `size` items. The last may have fewer. */
export function chunksOf<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}
