import { inCodePage } from '../../flow/code-pages.ts';
import { Damage } from '../../office/package.ts';

/** The numbers of the records ([MS-XLS]) that are read. */
export const RECORD = {
  formula: 0x06,
  end: 0x0a,
  header: 0x14,
  footer: 0x15,
  note: 0x1c,
  date1904: 0x22,
  password: 0x2f,
  font: 0x31,
  continued: 0x3c,
  codePage: 0x42,
  object: 0x5d,
  columns: 0x7d,
  sheet: 0x85,
  shortNumbers: 0xbd,
  richText: 0xd6,
  cellStyle: 0xe0,
  merges: 0xe5,
  pictures: 0xeb,
  drawing: 0xec,
  sharedTexts: 0xfc,
  sharedText: 0xfd,
  textBox: 0x1b6,
  number: 0x203,
  text: 0x204,
  truthOrError: 0x205,
  formulaText: 0x207,
  row: 0x208,
  shortNumber: 0x27e,
  numberFormat: 0x41e,
  start: 0x809,
  chartText: 0x100d,
};

export interface SheetRecord {
  type: number;
  data: Buffer;
  /** The records that continue it. */
  more: Buffer[];
  /** 1 for a sheet's own records, and more for those of a chart on it. */
  depth: number;
}

const TEXT_FLAG = { wide: 1, phonetic: 4, rich: 8 };

/** The records of the part that starts at an offset, up to its end. */
export function* recordsFrom(stream: Buffer, offset: number): Generator<SheetRecord> {
  const dataAt = (at: number): Buffer => stream.subarray(at + 4, at + 4 + stream.readUInt16LE(at + 2));
  let depth = 0;
  for (let at = offset; at + 4 <= stream.length;) {
    const [type, data] = [stream.readUInt16LE(at), dataAt(at)];
    if (type === RECORD.start) depth++;
    if (depth === 0) break;
    if (type === RECORD.end && --depth === 0) return;
    const more: Buffer[] = [];
    at += 4 + data.length;
    for (; at + 4 <= stream.length && stream.readUInt16LE(at) === RECORD.continued; at += 4 + more.at(-1)!.length)
      more.push(dataAt(at));
    yield { type, data, more, depth };
  }
  throw new Damage('its records are cut short');
}

/** Reads texts, which may run on from one record into the next. `codePage` is for Excel 5 and 95, which have no Unicode. */
export class TextCursor {
  readonly #chunks: Buffer[];
  readonly #codePage: number | undefined;
  #index = 0;
  #at: number;

  constructor({ data, more }: Pick<SheetRecord, 'data' | 'more'>, at: number, codePage?: number) {
    this.#chunks = [data, ...more];
    this.#at = at;
    this.#codePage = codePage;
  }

  get isAtEnd(): boolean {
    return this.#index >= this.#chunks.length - 1 && this.#at >= this.#chunks.at(-1)!.length;
  }

  /** A text after its length, which takes one byte or two. */
  text(lengthBytes: 1 | 2): string {
    const length = this.#number(lengthBytes);
    if (this.#codePage === undefined) return this.characters(length);
    return inCodePage(this.#chunk().subarray(this.#at, (this.#at += length)), this.#codePage);
  }

  characters(count: number): string {
    if (count === 0 && this.isAtEnd) return '';
    let flags = this.#number(1);
    const skipped =
      (flags & TEXT_FLAG.rich ? 4 * this.#number(2) : 0) + (flags & TEXT_FLAG.phonetic ? this.#number(4) : 0);
    let text = '';
    while (text.length < count) {
      // Each record says anew whether its characters take one byte or two.
      if (this.#at >= this.#chunks[this.#index]!.length) flags = this.#number(1);
      const chunk = this.#chunks[this.#index]!;
      const end = Math.min(chunk.length, this.#at + (count - text.length) * (flags & TEXT_FLAG.wide ? 2 : 1));
      text += chunk.toString(flags & TEXT_FLAG.wide ? 'utf16le' : 'latin1', this.#at, end);
      this.#at = end;
    }
    this.#at += skipped;
    this.#chunk();
    return text;
  }

  #number(length: number): number {
    const value = this.#chunk().readUIntLE(this.#at, length);
    this.#at += length;
    return value;
  }

  #chunk(): Buffer {
    while (this.#index < this.#chunks.length - 1 && this.#at >= this.#chunks[this.#index]!.length)
      this.#at -= this.#chunks[this.#index++]!.length;
    return this.#chunks[this.#index]!;
  }
}
