// The records of Office's binary drawings ([MS-ODRAW]). All of a PowerPoint file is written in them.
import type { FoundBlock } from '../../layout/found-blocks.ts';
import type { FlowReading } from '../flow/reading.ts';

export interface DrawingRecord {
  type: number;
  instance: number;
  isContainer: boolean;
  data: Buffer;
}

export const DRAWING = { group: 0xf003, shape: 0xf004, storedPicture: 0xf007, options: 0xf00b, moreOptions: 0xf122 };
const OPTION = { wordArt: 0xc0, picture: 0x104 };
const HEADER_LENGTH = 8;
const DEEPEST_NESTING = 64;
const STORED_PICTURE = { offset: 28, nameLength: 33, length: 36 };
/** JPEG, PNG, TIFF, and JPEG in CMYK. The other kinds are vector drawings, and Windows' bare bitmaps. */
const WITH_PIXELS = new Set([0xf01d, 0xf01e, 0xf029, 0xf02a]);
const DIGEST_LENGTH = 16;

export function recordAt(bytes: Buffer, offset: number): DrawingRecord {
  const kind = bytes.readUInt16LE(offset);
  const start = offset + HEADER_LENGTH;
  const data = bytes.subarray(start, start + bytes.readUInt32LE(offset + 4));
  return { type: bytes.readUInt16LE(offset + 2), instance: kind >> 4, isContainer: (kind & 0xf) === 0xf, data };
}

export function recordsIn(bytes: Buffer | undefined): DrawingRecord[] {
  const records: DrawingRecord[] = [];
  for (let at = 0; bytes && at + HEADER_LENGTH <= bytes.length; at += HEADER_LENGTH + records.at(-1)!.data.length)
    records.push(recordAt(bytes, at));
  return records;
}

/** At any depth. A match is not searched further. */
export function findRecords(bytes: Buffer | undefined, type: number, depth = 0): DrawingRecord[] {
  return recordsIn(bytes).flatMap((record) => {
    if (record.type === type) return record;
    return record.isContainer && depth < DEEPEST_NESTING ? findRecords(record.data, type, depth + 1) : [];
  });
}

/** A shape's options by their number. A long value is a buffer. */
export function optionsOf(shape: DrawingRecord): Map<number, number | Buffer> {
  const options = new Map<number, number | Buffer>();
  for (const { type, instance: count, data } of recordsIn(shape.data)) {
    if (type !== DRAWING.options && type !== DRAWING.moreOptions) continue;
    let long = count * 6;
    for (let at = 0; at < count * 6 && at + 6 <= data.length; at += 6) {
      const [id, value] = [data.readUInt16LE(at), data.readUInt32LE(at + 2)];
      options.set(id & 0x3fff, id & 0x8000 ? data.subarray(long, (long += value)) : value);
    }
  }
  return options;
}

/** The pictures that a file keeps in one list, for its shapes to name by their place in it. */
export class PictureStore {
  readonly #entries: DrawingRecord[];
  readonly #stream: Buffer;
  readonly #reading: FlowReading;

  /** `stream` holds the pictures that are not in the list itself. */
  constructor(list: Buffer | undefined, stream: Buffer, reading: FlowReading) {
    this.#entries = findRecords(list, DRAWING.storedPicture);
    this.#stream = stream;
    this.#reading = reading;
  }

  /** The shape's WordArt or picture. `area` is in square inches. */
  blocksOf(shape: DrawingRecord, area?: number): FoundBlock[] {
    const options = optionsOf(shape);
    const [wordArt, number] = [options.get(OPTION.wordArt), options.get(OPTION.picture)];
    if (Buffer.isBuffer(wordArt)) return [{ kind: 'paragraph', text: wordArt.toString('utf16le') }];
    return typeof number === 'number' ? this.picture(number, String(number), area) : [];
  }

  /** `number` counts from 1. */
  picture(number: number, name: string, area?: number): FoundBlock[] {
    const entry = this.#entries[number - 1]?.data;
    if (!entry || entry.length < STORED_PICTURE.length) return [];
    const own = entry.subarray(STORED_PICTURE.length + entry[STORED_PICTURE.nameLength]!);
    const source = own.length > 0 ? own : this.#stream.subarray(entry.readUInt32LE(STORED_PICTURE.offset));
    if (source.length < HEADER_LENGTH) return [];
    const { type, instance, data } = recordAt(source, 0);
    const bytes = (): Buffer => data.subarray(DIGEST_LENGTH * (1 + (instance & 1)) + 1);
    return this.#reading.addPicture({ name, area, bytes: WITH_PIXELS.has(type) ? bytes : undefined });
  }
}
