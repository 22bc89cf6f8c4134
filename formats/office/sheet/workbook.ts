import { getFormatFromId } from 'numfmt';
import { struck } from '../../marks.ts';
import { superscript } from '../characters.ts';
import { numberFormat, type NumberFormat } from '../number-format.ts';
import type { OfficeReading } from '../reading.ts';
import { attribute, child, children, isTrue, numberAttribute, type XmlElement } from '../xml.ts';

export interface CellStyle {
  format: NumberFormat;
  isBold: boolean;
  isStruck: boolean;
}

/** What the sheets of one workbook share. */
export interface Workbook {
  reading: OfficeReading;
  strings: string[];
  styles: CellStyle[];
  date1904: boolean;
  /**
   * Libraries that cannot calculate store 0 as a formula's result. `always` is for one that is known to, and `maybe` for
   * a workbook that asks to be calculated when it is opened.
   */
  storesZeros: 'always' | 'maybe' | 'never';
  /** The authors of threaded comments, by id. */
  people: ReadonlyMap<string | undefined, string | undefined>;
}

/** How a spreadsheet stores a character that XML cannot hold. */
const ESCAPED_CHARACTER = /_x([\da-f]{4})_/gi;
/** From this length on, V8 keeps a piece of a string as a view of the whole. */
const SHORTEST_SLICE = 13;
const XLSXWRITER_ENGINE = '124519';

export async function readWorkbook(reading: OfficeReading, main: string, root: XmlElement): Promise<Workbook> {
  const { office } = reading;
  const date1904 = isTrue(attribute(child(root, 'x:workbookPr'), 'date1904'));
  const partOf = async (type: string): Promise<string | undefined> =>
    [...(await office.related(main, type)), `xl/${type}.xml`].find((part) => office.has(part));
  const rootOf = async (type: string, what: string): Promise<XmlElement | undefined> => {
    const part = await partOf(type);
    return part ? reading.attempt(what, () => office.xml(part)) : undefined;
  };

  const strings: string[] = [];
  const stringsPart = await partOf('sharedStrings');
  if (stringsPart) await office.xml(stringsPart, (item) => item.name === 'x:si' && strings.push(richText(item)) > 0);
  const styles = cellStyles(await rootOf('styles', 'The number and date formats'), date1904);
  const persons = (await rootOf('person', 'The authors of comments'))?.children ?? [];
  const people = new Map(persons.map((person) => [attribute(person, 'id'), attribute(person, 'displayName')]));
  return { reading, strings, styles, date1904, storesZeros: storesZeros(child(root, 'x:calcPr')), people };
}

function storesZeros(calculation: XmlElement | undefined): Workbook['storesZeros'] {
  if (!isTrue(attribute(calculation, 'fullCalcOnLoad'))) return 'never';
  return attribute(calculation, 'calcId') === XLSXWRITER_ENGINE ? 'always' : 'maybe';
}

/** A string, plain or in runs. The phonetic guide beside it (`rPh`) is not part of it. */
export function richText(item: XmlElement | undefined): string {
  let text = '';
  for (const piece of item?.children ?? []) {
    if (piece.name === 'x:t') text += piece.text;
    if (piece.name !== 'x:r') continue;
    const run = child(piece, 'x:t')?.text ?? '';
    const shown = attribute(child(piece, 'x:rPr', 'x:vertAlign'), 'val') === 'superscript' ? superscript(run) : run;
    text += hasSwitch(child(piece, 'x:rPr'), 'x:strike') ? struck(shown) : shown;
  }
  return storedText(text);
}

/** Unescaped, and copied so that it does not keep the XML around it in memory. */
export function storedText(text: string): string {
  const plain = text.replace(ESCAPED_CHARACTER, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
  return plain.length < SHORTEST_SLICE ? plain : Buffer.from(plain).toString();
}

function cellStyles(root: XmlElement | undefined, date1904: boolean): CellStyle[] {
  const codes = new Map(
    children(child(root, 'x:numFmts'), 'x:numFmt').map((each) => [
      numberAttribute(each, 'numFmtId'),
      attribute(each, 'formatCode'),
    ]),
  );
  const fonts = children(child(root, 'x:fonts'), 'x:font');
  const formats = new Map<number, NumberFormat>();
  return children(child(root, 'x:cellXfs'), 'x:xf').map((style) => {
    const id = numberAttribute(style, 'numFmtId') ?? 0;
    const format = formats.get(id) ?? numberFormat(codes.get(id) ?? getFormatFromId(id), date1904);
    formats.set(id, format);
    const font = fonts[numberAttribute(style, 'fontId') ?? 0];
    return { format, isBold: hasSwitch(font, 'x:b'), isStruck: hasSwitch(font, 'x:strike') };
  });
}

function hasSwitch(font: XmlElement | undefined, name: string): boolean {
  return children(font, name).some((each) => isTrue(attribute(each, 'val') ?? '1'));
}
