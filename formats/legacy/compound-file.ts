import { Refusal } from '../../core/errors.ts';
import { Damage } from '../office/package.ts';

const HEADER = { sectorShift: 30, directory: 48, miniTable: 60, moreTableSectors: 68, tableSectors: 76, length: 512 };
const ENTRY = { nameLength: 64, left: 68, right: 72, child: 76, start: 116, size: 120, length: 128 };
const MINI_SECTOR = 64;
const SMALLEST_FULL_STREAM = 4096;

/** The streams at the top of an OLE compound file. The `cfb` package never returns from a chain of sectors that loops. */
export class CompoundFile {
  readonly #bytes: Buffer;
  readonly #sectorLength: number;
  readonly #table: Buffer;
  readonly #root: Buffer;
  readonly #entries = new Map<string, Buffer>();

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
    const shift = bytes.readUInt16LE(HEADER.sectorShift);
    if (shift !== 9 && shift !== 12) throw new Damage('its header is broken');
    this.#sectorLength = 1 << shift;
    this.#table = this.#readTable();
    const directory = this.#chain(bytes.readInt32LE(HEADER.directory));
    const entryAt = (index: number): Buffer => directory.subarray(index * ENTRY.length, (index + 1) * ENTRY.length);
    this.#root = entryAt(0);
    const siblings = new Set([this.#root.readInt32LE(ENTRY.child)]);
    for (const index of siblings) {
      const entry = entryAt(index);
      if (index < 0 || entry.length < ENTRY.length) continue;
      const [name = ''] = entry.toString('utf16le', 0, ENTRY.nameLength).split('\0');
      this.#entries.set(name.toLowerCase(), entry);
      siblings.add(entry.readInt32LE(ENTRY.left)).add(entry.readInt32LE(ENTRY.right));
    }
  }

  has(name: string): boolean {
    return this.#entries.has(name.toLowerCase());
  }

  stream(name: string): Buffer {
    const entry = this.#entries.get(name.toLowerCase());
    if (!entry) throw new Damage(`its stream ${name} is missing`);
    const [start, size] = [entry.readInt32LE(ENTRY.start), entry.readUInt32LE(ENTRY.size)];
    const whole = size >= SMALLEST_FULL_STREAM ? this.#chain(start) : this.#miniChain(start);
    if (whole.length < size) throw new Damage('it is cut short');
    return whole.subarray(0, size);
  }

  /** Empty if the file has no such stream. */
  optionalStream(name: string): Buffer {
    return this.has(name) ? this.stream(name) : Buffer.alloc(0);
  }

  #readTable(): Buffer {
    const numbers = numbersIn(this.#bytes.subarray(HEADER.tableSectors, HEADER.length));
    const most = Math.ceil(this.#bytes.length / this.#sectorLength / (this.#sectorLength / 4));
    for (let next = this.#bytes.readInt32LE(HEADER.moreTableSectors); next >= 0 && numbers.length < most;) {
      const more = numbersIn(this.#sector(next));
      next = more.length > 1 ? more.pop()! : -1;
      numbers.push(...more);
    }
    return Buffer.concat(numbers.slice(0, most).flatMap((number) => (number < 0 ? [] : this.#sector(number))));
  }

  #sector(number: number): Buffer {
    return this.#bytes.subarray((number + 1) * this.#sectorLength, (number + 2) * this.#sectorLength);
  }

  #chain(start: number): Buffer {
    return follow(start, this.#table, (number) => this.#sector(number));
  }

  #miniChain(start: number): Buffer {
    const sectors = this.#chain(this.#root.readInt32LE(ENTRY.start));
    const table = this.#chain(this.#bytes.readInt32LE(HEADER.miniTable));
    return follow(start, table, (number) => sectors.subarray(number * MINI_SECTOR, (number + 1) * MINI_SECTOR));
  }
}

function follow(start: number, table: Buffer, sectorOf: (number: number) => Buffer): Buffer {
  const numbers = new Set<number>();
  for (let at = start; at >= 0 && at * 4 + 4 <= table.length && !numbers.has(at); at = table.readInt32LE(at * 4))
    numbers.add(at);
  return Buffer.concat([...numbers].map(sectorOf));
}

export function numbersIn(bytes: Buffer): number[] {
  return Array.from({ length: bytes.length >> 2 }, (_, index) => bytes.readInt32LE(index * 4));
}

export function needsPassword(): Refusal {
  return new Refusal(
    'needs-password',
    'The Office file is encrypted. Open it with its password and save a copy without one.',
  );
}

export function tooOld(program: string, modern: string): Refusal {
  return new Refusal(
    'legacy-format',
    `The file is in the format of ${program}. Open it in LibreOffice and save it as ${modern}; renaming it is not enough.`,
  );
}

/** A damaged offset or length shows as a read outside the stream, whose own message would mean nothing to a user. */
export async function withCompoundFile<Result>(
  bytes: Buffer,
  read: (file: CompoundFile) => Promise<Result>,
): Promise<Result> {
  try {
    return await read(new CompoundFile(bytes));
  } catch (error) {
    const isOutside =
      error instanceof RangeError && /^ERR_(?:BUFFER_)?OUT_OF/.test((error as { code?: string }).code ?? '');
    throw isOutside ? new Damage('it is cut short, or a record points outside it', error) : error;
  }
}
