// The libraries that read OLE compound files follow each pointer blindly, so one wrong byte can send them round in a circle.

const HEADER = { sectorShift: 30, tableSectors: 44, directory: 48, miniTable: 60, moreTables: 68, moreTablesCount: 72 };
const FIRST_TABLES = { at: 76, count: 109 };
const ENTRY = { length: 128, kind: 66, links: [68, 72, 76], start: 116, size: 120 };
const KIND = { folder: 1, root: 5 };
/** A smaller stream lies in the small sectors, which have a table of their own. */
const SMALLEST_LARGE_STREAM = 4096;

/** Throws unless every chain of sectors ends, the directory is a tree, and the streams fit into the file. */
export function checkCompoundFile(bytes: Buffer): void {
  const sectorSize = 2 ** bytes.readUInt16LE(HEADER.sectorShift);
  if (sectorSize !== 512 && sectorSize !== 4096) throw new Error('its header is wrong');
  const sectors = bytes.length / sectorSize;
  const counts = [HEADER.tableSectors, HEADER.moreTablesCount].map((at) => bytes.readUInt32LE(at));
  if (counts.some((count) => count > sectors)) throw new Error('it is cut short');
  const sector = (number: number): Buffer => {
    if (number < 0 || number + 1 >= sectors) throw new Error('it is cut short');
    return bytes.subarray((number + 1) * sectorSize, (number + 2) * sectorSize);
  };

  const tableSectors = numbersIn(bytes.subarray(FIRST_TABLES.at, FIRST_TABLES.at + 4 * FIRST_TABLES.count));
  for (let next = bytes.readInt32LE(HEADER.moreTables), left = counts[1]!; left > 0 && next >= 0; left--) {
    tableSectors.push(...numbersIn(sector(next)));
    next = tableSectors.pop()!;
  }
  const large = new Chains(tableSectors.slice(0, counts[0]).flatMap((number) => numbersIn(sector(number))));
  const contentAt = (field: number): Buffer => Buffer.concat(large.follow(bytes.readInt32LE(field)).map(sector));
  const directory = contentAt(HEADER.directory);
  const small = new Chains(numbersIn(contentAt(HEADER.miniTable)));

  const seen = new Set<number>();
  for (const waiting = [0]; waiting.length > 0;) {
    const index = waiting.pop()!;
    const entry = directory.subarray(index * ENTRY.length, (index + 1) * ENTRY.length);
    if (seen.has(index) || entry.length < ENTRY.length) throw new Error('its directory is broken');
    seen.add(index);
    waiting.push(...ENTRY.links.map((at) => entry.readInt32LE(at)).filter((link) => link !== -1));
    const [kind, start, size] = [entry[ENTRY.kind], entry.readInt32LE(ENTRY.start), entry.readUInt32LE(ENTRY.size)];
    if (kind === KIND.folder || size === 0) continue;
    if (size > bytes.length) throw new Error('it is cut short');
    (kind === KIND.root || size >= SMALLEST_LARGE_STREAM ? large : small).follow(start);
  }
}

function numbersIn(bytes: Buffer): number[] {
  return Array.from({ length: Math.floor(bytes.length / 4) }, (_, at) => bytes.readInt32LE(4 * at));
}

/** For each sector, the number of the next. A negative number ends a chain. */
class Chains {
  readonly #next: number[];
  readonly #used = new Set<number>();

  constructor(next: number[]) {
    this.#next = next;
  }

  follow(start: number): number[] {
    const chain: number[] = [];
    for (let at = start; at >= 0; at = this.#next[at] ?? -1) {
      if (this.#used.has(at)) throw new Error('one of its sectors is used twice');
      this.#used.add(at);
      chain.push(at);
    }
    return chain;
  }
}
