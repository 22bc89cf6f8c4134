import { getFormatFromId } from 'numfmt';
import { numberFormat, type NumberFormat } from '../../office/number-format.ts';
import { needsPassword, tooOld } from '../compound-file.ts';
import { RECORD, recordsFrom, TextCursor } from './records.ts';

/** What the sheets of one workbook share. */
export interface Workbook {
  /** Only Excel 5 and 95 have one. */
  codePage?: number;
  sheets: { name: string; offset: number; isHidden: boolean }[];
  texts: string[];
  styles: { format: NumberFormat; isBold: boolean }[];
  pictures: Buffer;
}

const EXCEL_97 = 0x600;
const BOLD = 700;
const MACRO_MODULE = 6;
/** No font has the number 4. */
const MISSING_FONT = 4;

export function readWorkbook(stream: Buffer): Workbook {
  if (stream[0] === (RECORD.start & 0xff) && stream.readUInt16LE(0) !== RECORD.start)
    throw tooOld('Excel 4 or earlier', '.xlsx');
  const workbook: Workbook = { sheets: [], texts: [], styles: [], pictures: Buffer.alloc(0) };
  const codes = new Map<number, string>();
  const [boldFonts, styles, pictures]: [boolean[], Buffer[], Buffer[]] = [[], [], []];
  let date1904 = false;
  for (const record of recordsFrom(stream, 0)) {
    const { type, data } = record;
    const textAt = (at: number, lengthBytes: 1 | 2): string =>
      new TextCursor(record, at, workbook.codePage).text(lengthBytes);
    if (type === RECORD.password) throw needsPassword();
    if (type === RECORD.start && data.readUInt16LE(0) < EXCEL_97) workbook.codePage = 0;
    else if (type === RECORD.codePage && workbook.codePage !== undefined) workbook.codePage = data.readUInt16LE(0);
    else if (type === RECORD.date1904) date1904 = data[0] === 1;
    else if (type === RECORD.font) boldFonts.push(data.readUInt16LE(6) >= BOLD);
    else if (type === RECORD.numberFormat)
      codes.set(data.readUInt16LE(0), textAt(2, workbook.codePage === undefined ? 2 : 1));
    else if (type === RECORD.cellStyle) styles.push(data);
    else if (type === RECORD.pictures) pictures.push(Buffer.concat([data, ...record.more]));
    else if (type === RECORD.sheet && data[5] !== MACRO_MODULE)
      workbook.sheets.push({ name: textAt(6, 1), offset: data.readUInt32LE(0), isHidden: (data.readUInt8(4) & 3) > 0 });
    else if (type === RECORD.sharedTexts) {
      const cursor = new TextCursor(record, 8);
      while (!cursor.isAtEnd && workbook.texts.length < data.readUInt32LE(4)) workbook.texts.push(cursor.text(2));
    }
  }

  const formats = new Map<number, NumberFormat>();
  workbook.styles = styles.map((style) => {
    const [font, id] = [style.readUInt16LE(0), style.readUInt16LE(2)];
    const format = formats.get(id) ?? numberFormat(codes.get(id) ?? getFormatFromId(id), date1904);
    formats.set(id, format);
    return { format, isBold: boldFonts[font > MISSING_FONT ? font - 1 : font] ?? false };
  });
  workbook.pictures = Buffer.concat(pictures);
  return workbook;
}
