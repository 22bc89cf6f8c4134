import { countWhile } from '../../../core/collections.ts';
import { inCodePage } from '../../flow/code-pages.ts';
import { Damage } from '../../office/package.ts';
import { needsPassword, numbersIn, tooOld, type CompoundFile } from '../compound-file.ts';

/** The place of each table in the list at the file's start ([MS-DOC], FibRgFcLcb97). */
const TABLES = {
  styles: 1,
  footnoteMarks: 2,
  footnotes: 3,
  commentMarks: 4,
  comments: 5,
  margins: 11,
  characterPages: 12,
  paragraphPages: 13,
  fonts: 15,
  pieces: 33,
  commenters: 36,
  shapeMarks: 40,
  endnoteMarks: 46,
  endnotes: 47,
  drawings: 50,
  textBoxes: 56,
  marginTextBoxes: 58,
  lists: 73,
  listUses: 74,
};
/** The texts of a file follow each other in this order. */
const STORIES = [
  'body',
  'footnotes',
  'margins',
  'macros',
  'comments',
  'endnotes',
  'textBoxes',
  'marginTextBoxes',
] as const;
const AT = { version: 2, flags: 10, storyLengths: 76, tables: 154 };
const FLAG = { encrypted: 0x100, secondTable: 0x200 };
const WORD_97 = 0xc0;
const PAGE_LENGTH = 512;
const EIGHT_BIT = 0x40000000;
const NONE: Buffer = Buffer.alloc(0);

export type TableName = keyof typeof TABLES;
export type StoryName = (typeof STORIES)[number];

/** A stretch of the text that is stored in one place. */
interface Piece {
  start: number;
  offset: number;
  bytesPerCharacter: number;
  /** What a quick save has changed in its formatting. */
  changes: Buffer;
}

/** The formatting of the bytes before `end`. A paragraph's starts with the number of its style. */
interface Formatting {
  end: number;
  changes: Buffer;
}

/** A Word 97 to 2003 file as one long text, with the formatting at each position. */
export class WordFile {
  readonly text: string;
  readonly main: Buffer;
  readonly data: Buffer;
  readonly #tables: Buffer;
  readonly #pieces: Piece[] = [];
  readonly #runs: Formatting[];
  readonly #paragraphs: Formatting[];

  constructor(file: CompoundFile) {
    this.main = file.stream('WordDocument');
    const flags = this.main.readUInt16LE(AT.flags);
    if (flags & FLAG.encrypted) throw needsPassword();
    if (this.main.readUInt16LE(AT.version) < WORD_97) throw tooOld('Word 95 or earlier', '.docx');
    this.#tables = file.stream(flags & FLAG.secondTable ? '1Table' : '0Table');
    this.data = file.optionalStream('Data');
    this.text = this.#readPieces();
    this.#runs = this.#readFormatting('characterPages', 1, (page, at) => page.subarray(at + 1, at + 1 + page[at]!));
    this.#paragraphs = this.#readFormatting('paragraphPages', 13, (page, at) =>
      page[at] ? page.subarray(at + 1, at + 2 * page[at]) : page.subarray(at + 2, at + 2 + 2 * page[at + 1]!),
    );
  }

  /** `withRest` adds all that follows the table. */
  table(name: TableName, withRest = false): Buffer {
    const at = AT.tables + TABLES[name] * 8;
    const [offset, length] = [this.main.readUInt32LE(at), this.main.readUInt32LE(at + 4)];
    return length === 0 ? NONE : this.#tables.subarray(offset, withRest ? undefined : offset + length);
  }

  /** A table of positions in the text, with an item of `itemLength` bytes for each but the last. */
  positions(name: TableName, itemLength: number): { positions: number[]; items: Buffer[] } {
    return positionsIn(this.table(name), itemLength);
  }

  story(name: StoryName): { start: number; end: number } {
    const lengths = STORIES.map((_, index) => this.main.readUInt32LE(AT.storyLengths + index * 4));
    const index = STORIES.indexOf(name);
    const start = lengths.slice(0, index).reduce((sum, length) => sum + length, 0);
    if (lengths[index]! > 0 && start + lengths[index]! > this.text.length)
      throw new Damage('a part of its text is missing');
    return { start, end: start + lengths[index]! };
  }

  /** The formatting of the character at a position, and the position at which it ends. */
  runAt(position: number): { changes: Buffer[]; end: number } {
    const index = countWhile(this.#pieces, ({ start }) => start <= position) - 1;
    const piece = this.#pieces[index]!;
    const run = formattingAt(this.#runs, piece, position);
    const runEnd = piece.start + Math.ceil(((run?.end ?? Infinity) - piece.offset) / piece.bytesPerCharacter);
    const end = Math.min(runEnd, this.#pieces[index + 1]?.start ?? this.text.length);
    return { changes: [run?.changes ?? NONE, piece.changes], end: Math.max(end, position + 1) };
  }

  /** Of the paragraph whose closing mark is at a position. */
  paragraphAt(position: number): { style: number; changes: Buffer[] } {
    const piece = this.#pieces[countWhile(this.#pieces, ({ start }) => start <= position) - 1]!;
    const own = formattingAt(this.#paragraphs, piece, position)?.changes ?? NONE;
    return { style: own.length < 2 ? 0 : own.readUInt16LE(0), changes: [own.subarray(2), piece.changes] };
  }

  #readPieces(): string {
    const table = this.table('pieces');
    const shared: Buffer[] = [];
    let at = 0;
    while (table[at] === 1) shared.push(table.subarray(at + 3, (at += 3 + table.readUInt16LE(at + 1))));
    if (table[at] !== 2) throw new Damage('the list of its text is missing');
    const { positions, items } = positionsIn(table.subarray(at + 5, at + 5 + table.readUInt32LE(at + 1)), 8);
    let text = '';
    items.forEach((item, index) => {
      const [place, change] = [item.readUInt32LE(2), item.readUInt16LE(6)];
      const [offset, bytesPerCharacter] = place & EIGHT_BIT ? [(place ^ EIGHT_BIT) >>> 1, 1] : [place, 2];
      const end = offset + (positions[index + 1]! - positions[index]!) * bytesPerCharacter;
      if (end < offset || end > this.main.length || text.length > this.main.length)
        throw new Damage('a part of its text is missing');
      const changes = change & 1 ? (shared[change >> 1] ?? NONE) : shortChange(change);
      this.#pieces.push({ start: text.length, offset, bytesPerCharacter, changes });
      const bytes = this.main.subarray(offset, end);
      text += bytesPerCharacter === 1 ? inCodePage(bytes, 1252) : bytes.toString('utf16le');
    });
    return text;
  }

  #readFormatting(name: TableName, entryLength: number, changesAt: (page: Buffer, at: number) => Buffer): Formatting[] {
    const numbers = new Set(this.positions(name, 4).items.map((item) => item.readUInt32LE(0) & 0x3fffff));
    return [...numbers].flatMap((number) => {
      const page = this.main.subarray(number * PAGE_LENGTH, (number + 1) * PAGE_LENGTH);
      const count = page.readUInt8(PAGE_LENGTH - 1);
      return Array.from({ length: count }, (_, index) => {
        const at = 2 * page.readUInt8((count + 1) * 4 + index * entryLength);
        return { end: page.readUInt32LE((index + 1) * 4), changes: at ? changesAt(page, at) : NONE };
      });
    });
  }
}

/** A piece may hold one change in two bytes. These are the ones that decide what is shown, by their short numbers. */
const SHORT_CHANGES: Partial<Record<number, number>> = {
  0x18: 0x2416,
  0x19: 0x2417,
  0x41: 0x0800,
  0x57: 0x0837,
  0x5c: 0x083c,
};

function shortChange(change: number): Buffer {
  const code = SHORT_CHANGES[(change >> 1) & 0x7f];
  return code ? Buffer.from([code & 0xff, code >> 8, change >> 8]) : NONE;
}

function formattingAt(all: readonly Formatting[], piece: Piece, position: number): Formatting | undefined {
  const offset = piece.offset + (position - piece.start) * piece.bytesPerCharacter;
  return all[countWhile(all, ({ end }) => end <= offset)];
}

function positionsIn(table: Buffer, itemLength: number): { positions: number[]; items: Buffer[] } {
  const count = Math.max(0, Math.floor((table.length - 4) / (4 + itemLength)));
  const start = (count + 1) * 4;
  return {
    positions: numbersIn(table.subarray(0, start)),
    items: Array.from({ length: count }, (_, at) =>
      table.subarray(start + at * itemLength, start + (at + 1) * itemLength),
    ),
  };
}

/** A text that is stored after its length, and the offset at which it ends. */
export function countedText(bytes: Buffer, at: number): { text: string; end: number } {
  const end = at + 2 + 2 * bytes.readUInt16LE(at);
  return { text: bytes.toString('utf16le', at + 2, end), end };
}
