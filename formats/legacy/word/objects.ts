import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { EMPTY, TICKED } from '../../check-boxes.ts';
import type { FlowReading } from '../../flow/reading.ts';
import { DRAWING, findRecords, optionsOf, PictureStore, recordAt, recordsIn, type DrawingRecord } from '../drawing.ts';
import { countedText, type WordFile } from './file.ts';

const SQUARE_TWIPS_PER_INCH = 1440 ** 2;
const PICTURE = { headerLength: 4, width: 28, height: 30, widthScale: 32, heightScale: 34 };
const SHAPE_ID = 0xf00a;
const TEXT_BOX_OPTION = 0x80;
const FORM_FIELD = { checkBox: 1, dropDown: 2, unset: 25, textsBeforeEntries: 5 };

/** The pictures, shapes and form fields that single characters of the text stand for. */
export class WordObjects {
  readonly #file: WordFile;
  readonly #reading: FlowReading;
  readonly #store: PictureStore;
  /** Each shape, or all the shapes of a group, by its id. */
  readonly #shapes = new Map<number, DrawingRecord[]>();
  readonly #anchors: Map<number, Buffer>;

  constructor(file: WordFile, reading: FlowReading) {
    this.#file = file;
    this.#reading = reading;
    const { positions, items } = file.positions('shapeMarks', 26);
    this.#anchors = new Map(items.map((item, index) => [positions[index]!, item]));
    const drawings = file.table('drawings');
    const shared = drawings.length > 0 ? recordAt(drawings, 0).data : undefined;
    this.#store = new PictureStore(shared, file.main, reading);
    // The drawings of the body and of the headers follow, each after one byte that says which it is.
    for (
      let at = 8 + (shared?.length ?? 0) + 1;
      at + 8 < drawings.length;
      at += 8 + recordAt(drawings, at).data.length + 1
    ) {
      for (const record of recordsIn(findRecords(recordAt(drawings, at).data, DRAWING.group)[0]?.data)) {
        const shapes = record.type === DRAWING.group ? findRecords(record.data, DRAWING.shape) : [record];
        const [id] = findRecords(shapes[0]?.data, SHAPE_ID);
        if (id) this.#shapes.set(id.data.readInt32LE(0), shapes);
      }
    }
  }

  /** `textBox` gives the blocks of a text box by its number, from 1. */
  shapeAt(position: number, textBox: (number: number) => FoundBlock[]): FoundBlock[] {
    const anchor = this.#anchors.get(position);
    if (!anchor) return [];
    const side = (at: number): number => anchor.readInt32LE(at + 8) - anchor.readInt32LE(at);
    return (this.#shapes.get(anchor.readInt32LE(0)) ?? []).flatMap((shape) => {
      const id = optionsOf(shape).get(TEXT_BOX_OPTION);
      if (typeof id === 'number') return textBox(id >>> 16);
      return this.#store.blocksOf(shape, (side(4) * side(8)) / SQUARE_TWIPS_PER_INCH);
    });
  }

  pictureAt(offset: number): FoundBlock[] {
    const stored = this.#storedAt(offset);
    if (!stored) return [];
    const { header, content } = stored;
    const side = (size: number, scale: number): number =>
      (header.readInt16LE(size) * header.readUInt16LE(scale)) / 1000;
    const area =
      (side(PICTURE.width, PICTURE.widthScale) * side(PICTURE.height, PICTURE.heightScale)) / SQUARE_TWIPS_PER_INCH;
    return new PictureStore(content, this.#file.main, this.#reading).picture(1, `at byte ${offset} of its data`, area);
  }

  /** The state of a check box, or the chosen entry of a list. A text field shows its own result. */
  formFieldAt(offset: number): string {
    const content = this.#storedAt(offset)?.content;
    const kind = (content?.[4] ?? 0) & 3;
    if (!content || (kind !== FORM_FIELD.checkBox && kind !== FORM_FIELD.dropDown)) return '';
    let at = countedText(content, 10).end + 2;
    const stated = (content.readUInt8(4) >> 2) & 0x1f;
    const choice = stated === FORM_FIELD.unset ? content.readUInt16LE(at) : stated;
    if (kind === FORM_FIELD.checkBox) return choice ? TICKED : EMPTY;
    at += 2;
    for (let left = FORM_FIELD.textsBeforeEntries; left > 0; left--) at = countedText(content, at).end + 2;
    if (at + 6 > content.length || choice >= content.readUInt16LE(at + 2)) return '';
    at += 6;
    for (let left = choice; left > 0; left--) at = countedText(content, at).end;
    return countedText(content, at).text;
  }

  #storedAt(offset: number): { header: Buffer; content: Buffer } | undefined {
    const header = this.#file.data.subarray(offset);
    if (header.length < PICTURE.heightScale + 2) return undefined;
    return { header, content: header.subarray(header.readUInt16LE(PICTURE.headerLength), header.readUInt32LE(0)) };
  }
}
