// V8 lets garbage grow to several times the live heap. Beside a spreadsheet of millions of cells that is a gigabyte,
// so the few places that make so much of it ask for a collection.
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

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

export const heapBytes = (): number => getHeapStatistics().used_heap_size;

/** While this is on, the process collects whenever its heap has grown by a tenth. That would slow a small heap down. */
export function collectSooner(isOn: boolean): void {
  setFlagsFromString(`--heap-growing-percent=${isOn ? 10 : 0}`);
}
