import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { FlowReading } from '../../flow/reading.ts';
import { paragraph } from '../../office/blocks.ts';
import { checkPageCount, checkUnpackedSize } from '../../office/limits.ts';
import { Damage } from '../../office/package.ts';
import { printedMargins } from '../../office/sheet/annotations.ts';
import { referenceOf } from '../../office/sheet/grid.ts';
import type { XmlElement } from '../../office/xml.ts';
import type { ReaderContext, ReadDocument, ReadPage } from '../../reader.ts';
import { withCompoundFile } from '../compound-file.ts';
import { DRAWING, findRecords, PictureStore } from '../drawing.ts';
import { readSummary } from '../summary.ts';
import { ExcelCells } from './cells.ts';
import { RECORD, recordsFrom, TextCursor, type SheetRecord } from './records.ts';
import { readWorkbook, type Workbook } from './workbook.ts';

const NOTE_OBJECT = 0x19;

/** A page per sheet, hidden ones included. */
export function readXls(bytes: Buffer, context: ReaderContext): Promise<ReadDocument> {
  return withCompoundFile(bytes, async (file) => {
    const stream = file.stream(file.has('Workbook') ? 'Workbook' : 'Book');
    const workbook = readWorkbook(stream);
    checkPageCount(workbook.sheets.length, 'sheets', context.settings.maxPages);
    if (workbook.sheets.length === 0) throw new Damage('it lists no sheets');
    if (new Set(workbook.sheets.map(({ offset }) => offset)).size < workbook.sheets.length)
      throw new Damage('two of its sheets start at one place');
    const reading = new FlowReading(context);
    const pictures = new PictureStore(workbook.pictures, Buffer.alloc(0), reading);
    const pages: ReadPage[] = [];
    let length = 0;
    for (const { name, offset, isHidden } of workbook.sheets) {
      const page = await reading.finishPage(pages.length + 1, () => {
        const cells = new ExcelCells(workbook);
        const annotations = new Annotations(workbook, reading);
        for (const record of recordsFrom(stream, offset)) {
          if (record.depth === 1) cells.add(record);
          annotations.add(record);
        }
        checkUnpackedSize((length += cells.length), context.settings.maxUnpackedBytes);
        return [...cells.grid.blocks(name, isHidden, reading), ...annotations.blocks(pictures)];
      });
      pages.push({ ...page, name });
    }
    return { pages, properties: readSummary(file), issues: reading.issues };
  });
}

/** What a sheet has beside its cells: text boxes, the labels of charts, pictures, notes, and its header and footer. */
class Annotations {
  readonly #codePage: number | undefined;
  readonly #reading: FlowReading;
  readonly #texts: FoundBlock[] = [];
  readonly #drawing: Buffer[] = [];
  readonly #margins: XmlElement[] = [];
  readonly #notes = new Map<number, string>();
  #object: Buffer | undefined;

  constructor({ codePage }: Workbook, reading: FlowReading) {
    this.#codePage = codePage;
    this.#reading = reading;
  }

  add(record: SheetRecord): void {
    const { type, data, more, depth } = record;
    const isOld = this.#codePage !== undefined;
    const textAt = (at: number, lengthBytes: 1 | 2): string =>
      new TextCursor(record, at, this.#codePage).text(lengthBytes);
    if (type === RECORD.object) {
      this.#object = data;
    } else if (type === RECORD.drawing && depth === 1) {
      this.#drawing.push(Buffer.concat([data, ...more]));
    } else if (type === RECORD.chartText) {
      this.#texts.push({ kind: 'paragraph', role: 'figure', text: textAt(2, 1) });
    } else if (type === RECORD.textBox && more.length > 0 && data.readUInt16LE(10) > 0) {
      const text = new TextCursor(record, data.length).characters(data.readUInt16LE(10));
      if (this.#object?.readUInt16LE(4) === NOTE_OBJECT) this.#notes.set(this.#object.readUInt16LE(6), text);
      else this.#texts.push(paragraph(text));
    } else if (type === RECORD.note) {
      const [author, text = ''] = isOld
        ? [undefined, textAt(4, 2)]
        : [textAt(8, 2), this.#notes.get(data.readUInt16LE(6))];
      // Excel starts a note with its author's name.
      const words = author && text.startsWith(`${author}:`) ? text.slice(author.length + 1) : text;
      this.#reading.addComment(
        author,
        [paragraph(words)],
        referenceOf({ row: data.readUInt16LE(0), col: data.readUInt16LE(2) }),
      );
    } else if ((type === RECORD.header || type === RECORD.footer) && data.length > 0 && depth === 1) {
      const name = type === RECORD.header ? 'x:oddHeader' : 'x:oddFooter';
      this.#margins.push({ name, attributes: {}, children: [], text: textAt(0, isOld ? 1 : 2) });
    }
  }

  blocks(pictures: PictureStore): FoundBlock[] {
    // The codes in a header are those of the newer format.
    const margins = { name: 'x:headerFooter', attributes: {}, children: this.#margins, text: '' };
    for (const block of printedMargins({ ...margins, name: 'x:worksheet', children: [margins] }))
      this.#reading.addMargin(block.role === 'header' ? 'header' : 'footer', [block]);
    return [
      ...this.#texts,
      ...findRecords(Buffer.concat(this.#drawing), DRAWING.shape).flatMap((shape) => pictures.blocksOf(shape)),
    ];
  }
}
