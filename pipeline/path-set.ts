import { hash, randomBytes } from 'node:crypto';
import { countWhile } from '../core/collections.ts';

const SHELVES = 256;
const FIRST_SHELF_SIZE = 64;

interface Shelf {
  marks: Float64Array;
  size: number;
  isSorted: boolean;
}

function isOn(shelf: Shelf, mark: number): boolean {
  const marks = shelf.marks.subarray(0, shelf.size);
  if (!shelf.isSorted) marks.sort();
  shelf.isSorted = true;
  return marks[countWhile(marks, (each) => each < mark)] === mark;
}

/**
 * Remembers paths in 8 bytes each. About one in 10^11 of those that were not added passes for one that was, and
 * another set makes other mistakes. Add all before asking.
 */
export class PathSet {
  readonly #salt: string;
  isEmpty = true;
  // Many small arrays, so that growing never holds two copies of it all.
  readonly #shelves: Shelf[] = Array.from({ length: SHELVES }, () => ({
    marks: new Float64Array(FIRST_SHELF_SIZE),
    size: 0,
    isSorted: true,
  }));

  /** Two sets can be compared if one was made `like` the other. */
  constructor(like?: PathSet) {
    this.#salt = like ? like.#salt : randomBytes(8).toString('hex');
  }

  add(path: string): void {
    this.isEmpty = false;
    const { shelf, mark } = this.#placeOf(path);
    if (shelf.size === shelf.marks.length) {
      const larger = new Float64Array(2 * shelf.size);
      larger.set(shelf.marks);
      shelf.marks = larger;
    }
    shelf.marks[shelf.size++] = mark;
    shelf.isSorted = false;
  }

  has(path: string): boolean {
    if (this.isEmpty) return false;
    const { shelf, mark } = this.#placeOf(path);
    return isOn(shelf, mark);
  }

  hasAllOf(other: PathSet): boolean {
    return other.#shelves.every(({ marks, size }, at) =>
      marks.subarray(0, size).every((mark) => isOn(this.#shelves[at]!, mark)),
    );
  }

  #placeOf(path: string) {
    // As text, since making a Buffer takes longer than the hash.
    const digest = hash('sha256', this.#salt + path, 'binary');
    let mark = 0;
    for (let at = 0; at < 6; at++) mark = mark * 256 + digest.charCodeAt(at);
    return { shelf: this.#shelves[digest.charCodeAt(6)]!, mark };
  }
}
