/** Reads the little-endian values that Tesseract writes, one after the other. It throws a RangeError past the end. */
export class ByteReader {
  readonly #bytes: Buffer;
  #at = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  take(length: number): Buffer {
    if (length < 0 || this.#at + length > this.#bytes.length) throw new RangeError('it ends too early');
    return this.#bytes.subarray(this.#at, (this.#at += length));
  }

  byte(): number {
    return this.take(1).readUInt8();
  }

  int(): number {
    return this.take(4).readInt32LE();
  }

  long(): number {
    return Number(this.take(8).readBigInt64LE());
  }

  doubles(count: number): Float64Array {
    // The copy is aligned to eight bytes, which a view into the file need not be.
    return new Float64Array(Uint8Array.from(this.take(8 * count)).buffer);
  }

  text(): string {
    return this.take(this.int()).toString();
  }

  list<Item>(count: number, read: () => Item): Item[] {
    const items: Item[] = [];
    while (items.length < count) items.push(read());
    return items;
  }
}
