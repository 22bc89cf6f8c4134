import { SheetGrid } from '../../flow/sheet.ts';
import { numberFormat, type NumberFormat, type Shown } from '../../office/number-format.ts';
import { Damage } from '../../office/package.ts';
import { RECORD, TextCursor, type SheetRecord } from './records.ts';
import type { Workbook } from './workbook.ts';

const PLAIN = { format: numberFormat('General', false), isBold: false };
const ERRORS: Partial<Record<number, string>> = {
  0: '#NULL!',
  7: '#DIV/0!',
  15: '#VALUE!',
  23: '#REF!',
  29: '#NAME?',
  36: '#NUM!',
};
/** A formula's result that ends in these bytes is no number, and its first byte says what it is. */
const NO_NUMBER = 0xffff;
const RESULT = { text: 0, truth: 1, error: 2 };
const HIDDEN = { row: 0x20, column: 1 };

/** Collects the cells of a sheet from its records. */
export class ExcelCells {
  readonly grid = new SheetGrid();
  /** How many characters the cells show. A small file can name one long text many times over. */
  length = 0;
  readonly #workbook: Workbook;
  /** The formula whose text is in the record after it. */
  #awaitingText: Buffer | undefined;

  constructor(workbook: Workbook) {
    this.#workbook = workbook;
  }

  add(record: SheetRecord): void {
    const { type, data } = record;
    const { codePage, texts } = this.#workbook;
    switch (type) {
      case RECORD.number:
        return this.#addNumber(data, data.readDoubleLE(6));
      case RECORD.shortNumber:
        return this.#addNumber(data, shortNumber(data.readInt32LE(6)));
      case RECORD.shortNumbers:
        for (let at = 4, index = 0; at + 8 <= data.length; at += 6, index++)
          this.#addNumber(data, shortNumber(data.readInt32LE(at + 2)), index);
        return;
      case RECORD.sharedText: {
        const text = texts[data.readUInt32LE(6)];
        if (text === undefined) throw new Damage('a cell refers to a text that the workbook lacks');
        return this.#addText(data, text);
      }
      case RECORD.text:
      case RECORD.richText:
        return this.#addText(data, new TextCursor(record, 6, codePage).text(2));
      case RECORD.truthOrError:
        return this.#addCell(data, () => truthOrError(data.readUInt8(6), data[7] === 1));
      case RECORD.formula:
        if (data.readUInt16LE(12) !== NO_NUMBER) this.#addNumber(data, data.readDoubleLE(6));
        else if (data[6] === RESULT.text) this.#awaitingText = data;
        else if (data[6] === RESULT.truth || data[6] === RESULT.error)
          this.#addCell(data, () => truthOrError(data.readUInt8(8), data[6] === RESULT.error));
        return;
      case RECORD.formulaText:
        if (this.#awaitingText) this.#addText(this.#awaitingText, new TextCursor(record, 0, codePage).text(2));
        this.#awaitingText = undefined;
        return;
      case RECORD.row:
        if (data.readUInt8(12) & HIDDEN.row) this.grid.hiddenRows.add(data.readUInt16LE(0));
        return;
      case RECORD.columns:
        if (data.readUInt8(8) & HIDDEN.column)
          this.grid.hiddenColumns.push({ first: data.readUInt16LE(0), last: data.readUInt16LE(2) });
        return;
      case RECORD.merges:
        for (let at = 2; at + 8 <= data.length; at += 8) {
          const [top = 0, bottom = 0, left = 0, right = 0] = [0, 2, 4, 6].map((field) => data.readUInt16LE(at + field));
          if (top <= bottom && left <= right) this.grid.merges.push({ top, bottom, left, right });
        }
    }
  }

  #addNumber(cell: Buffer, value: number, index = 0): void {
    this.#addCell(cell, (format) => (Number.isFinite(value) ? format.number(value) : { text: '#NUM!' }), index);
  }

  #addText(cell: Buffer, text: string): void {
    this.#addCell(cell, (format) => ({ text: format.text(text) }));
  }

  /** `index` is the cell's place in a record of several. */
  #addCell(cell: Buffer, show: (format: NumberFormat) => Shown, index = 0): void {
    const { format, isBold } = this.#workbook.styles[cell.readUInt16LE(4 + index * 6)] ?? PLAIN;
    const shown = show(format);
    this.length += shown.text.length;
    this.grid.add(cell.readUInt16LE(0), cell.readUInt16LE(2) + index, shown, isBold);
  }
}

function truthOrError(code: number, isError: boolean): Shown {
  if (isError) return { text: ERRORS[code] ?? '#N/A' };
  return code ? { text: 'TRUE', value: true } : { text: 'FALSE', value: false };
}

const DOUBLE = Buffer.alloc(8);

/** Thirty bits that are an integer or the upper half of a double. The lowest bit says that it counts hundredths. */
function shortNumber(bits: number): number {
  DOUBLE.writeInt32LE(bits & ~3, 4);
  const value = bits & 2 ? bits >> 2 : DOUBLE.readDoubleLE(0);
  return bits & 1 ? value / 100 : value;
}
