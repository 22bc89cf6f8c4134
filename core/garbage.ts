// V8 lets garbage grow to several times the live heap. Beside a spreadsheet of millions of cells that is a gigabyte,
// so the few places that make so much of it ask for a collection.
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const LARGE_HEAP_BYTES = 192 * 2 ** 20;

let collector: (() => void) | undefined;

export function collectGarbage(): void {
  if (!collector) {
    setFlagsFromString('--expose-gc');
    collector = runInNewContext('gc') as () => void;
  }
  // The pages that one collection empties go back to the system only during the next.
  collector();
  collector();
}

export const hasLargeHeap = (): boolean => getHeapStatistics().used_heap_size > LARGE_HEAP_BYTES;

/** From now on, this process collects whenever its heap has grown by a tenth. That would slow a small heap down. */
export function collectSooner(): void {
  setFlagsFromString('--heap-growing-percent=10');
}
