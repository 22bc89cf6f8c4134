import { dateToSerial } from 'numfmt';
import { splitWhere } from '../../../core/collections.ts';
import type { Cell } from '../../../core/extraction.ts';
import { struck } from '../../marks.ts';
import { numberFormat, type NumberFormat, type Shown } from '../number-format.ts';
import { child, isTrue, type XmlElement } from '../xml.ts';
import { cellsIn, columnOf, referenceOf, without, type Range, type Row } from './grid.ts';
import { richText, storedText, type CellStyle, type Workbook } from './workbook.ts';

const PLAIN: CellStyle = { format: numberFormat('General', false), isBold: false, isStruck: false };
const ISO_DATE = /^(?:(\d{4})-(\d\d)-(\d\d))?T?(?:(\d\d):(\d\d)(?::(\d\d))?)?/;

/** Collects the filled cells of a sheet as its rows stream by. */
export class SheetCells {
  /** The numbers of the rows whose cells are all bold. */
  readonly boldRows = new Set<number>();
  readonly hiddenRows = new Set<number>();
  readonly #workbook: Workbook;
  /** The formulas whose stored result is 0, while those may be placeholders. */
  #zeros: Map<Cell, string> | undefined;
  #rows: Row[] = [];
  #lastRow = -1;
  #isSorted = true;
  readonly #faults = new Map<'uncalculated' | 'dangling', { first: string; count: number }>();

  constructor(workbook: Workbook) {
    this.#workbook = workbook;
    if (workbook.storesZeros !== 'never') this.#zeros = new Map();
  }

  addRow({ attributes, children }: XmlElement): void {
    // Rows and cells may leave their address out, and then follow the one before.
    const row = (Number(attributes.r ?? /\d+$/.exec(children[0]?.attributes.r ?? '')?.[0]) || this.#lastRow + 2) - 1;
    this.#isSorted &&= row > this.#lastRow;
    this.#lastRow = row;
    const cells: Cell[] = [];
    let col = -1;
    let isBold = true;
    let length = 0;
    for (const element of children) {
      if (element.name !== 'x:c') continue;
      const stated = columnOf(element.attributes.r ?? '');
      this.#isSorted &&= stated < 0 || stated > col;
      col = stated < 0 ? col + 1 : stated;
      if (element.children.length === 0) continue;
      const style = this.#workbook.styles[Number(element.attributes.s ?? 0)] ?? PLAIN;
      const shown = this.#shown(element, style.format, row, col);
      // A text with marks of its own is in runs, each of which says for itself whether it is struck out.
      const { text, value } =
        style.isStruck && !shown.text.includes('~~') ? { text: struck(shown.text), value: undefined } : shown;
      if (value !== undefined) cells.push({ row, col, rowSpan: 1, colSpan: 1, text, value });
      else if (/\S/.test(text)) cells.push({ row, col, rowSpan: 1, colSpan: 1, text });
      else continue;
      if (this.#zeros) this.#noteResult(element, cells.at(-1)!);
      isBold &&= style.isBold;
      length += text.length;
    }
    if (cells.length === 0) return;
    // The copy has no spare room, which an array that grew has.
    this.#rows.push(cells.slice());
    if (isBold) this.boldRows.add(row);
    if (isTrue(attributes.hidden)) this.hiddenRows.add(row);
    this.#workbook.reading.office.countUnpacked(length);
  }

  /** The rows in order, with their merges, and the cells whose content a merge hides. */
  finish(merges: readonly Range[]): { rows: Row[]; hidden: Cell[] } {
    for (const [cell, formula] of this.#zeros ?? []) {
      cell.text = formula;
      delete cell.value;
      this.#noteFault('uncalculated', cell.row, cell.col);
    }
    this.#reportFaults();
    const rows = this.#isSorted ? this.#rows : inOrder(this.#rows.flat());
    this.#rows = [];
    const covered = new Set<Cell>();
    const hidden: Cell[] = [];
    for (const range of merges) {
      const cells = cellsIn(rows, range).flat();
      const first = cells[0]?.row === range.top && cells[0].col === range.left ? cells.shift() : undefined;
      if (first) [first.rowSpan, first.colSpan] = [range.bottom - range.top + 1, range.right - range.left + 1];
      for (const cell of cells) {
        // Some programs repeat the value in every place of a merge.
        if (cell.text !== first?.text && !covered.has(cell)) hidden.push(cell);
        covered.add(cell);
      }
    }
    return { rows: covered.size > 0 ? without(rows, (cell) => covered.has(cell)) : rows, hidden };
  }

  #shown(cell: XmlElement, format: NumberFormat, row: number, col: number): Shown {
    const type = cell.attributes.t;
    const stored = child(cell, 'x:v');
    const text = stored?.text ?? '';
    if (text === '') {
      const formula = child(cell, 'x:f');
      if (!formula || child(cell, 'x:is') || (stored && type === 'str'))
        return { text: format.text(richText(child(cell, 'x:is'))) };
      this.#noteFault('uncalculated', row, col);
      return { text: formulaText(formula) };
    }
    switch (type) {
      case 's': {
        const shared = this.#workbook.strings[Number(text)];
        if (shared === undefined) this.#noteFault('dangling', row, col);
        return { text: format.text(shared ?? '') };
      }
      case 'b':
        return /^(?:1|true)$/i.test(text.trim()) ? { text: 'TRUE', value: true } : { text: 'FALSE', value: false };
      case 'd':
        return shownDate(text, format, this.#workbook.date1904);
      case 'e':
        return { text };
      case 'str':
      case 'inlineStr':
        return { text: format.text(storedText(text)) };
      default: {
        const number = Number(text);
        return Number.isFinite(number) && text.trim() ? format.number(number) : { text: storedText(text) };
      }
    }
  }

  /** One result that is not 0 shows that the sheet was calculated, unless its writer is known not to calculate. */
  #noteResult(element: XmlElement, cell: Cell): void {
    const [formula, stored] = [child(element, 'x:f'), child(element, 'x:v')?.text];
    if (!formula || !stored) return;
    if (Number(stored) === 0 && (element.attributes.t ?? 'n') === 'n') this.#zeros?.set(cell, formulaText(formula));
    else if (this.#workbook.storesZeros === 'maybe') this.#zeros = undefined;
  }

  #noteFault(kind: 'uncalculated' | 'dangling', row: number, col: number): void {
    const fault = this.#faults.get(kind) ?? { first: referenceOf({ row, col }), count: 0 };
    fault.count++;
    this.#faults.set(kind, fault);
  }

  #reportFaults(): void {
    for (const [kind, { first, count }] of this.#faults) {
      const where = count > 1 ? `${first} and ${count - 1} more` : first;
      const [code, what] =
        kind === 'uncalculated'
          ? (['unread-part', 'A formula has no stored result, and is given as written'] as const)
          : (['malformed-content', 'A cell refers to a text that the workbook lacks'] as const);
      this.#workbook.reading.report(
        code,
        `${what} (${where}). Open the file in Excel or LibreOffice and save it again.`,
      );
    }
  }
}

/** A cell that shares the formula of another does not repeat it. */
function formulaText({ text }: XmlElement): string {
  return text && `=${storedText(text)}`;
}

/** Strict workbooks store a date in ISO 8601, not as a count of days. */
function shownDate(iso: string, format: NumberFormat, date1904: boolean): Shown {
  const [matched, ...parts] = ISO_DATE.exec(iso)!;
  const [year = 0, month = 0, day = 0, hours = 0, minutes = 0, seconds = 0] = parts.map((part) => Number(part ?? 0));
  const days = year ? (dateToSerial([year, month, day]) ?? NaN) - (date1904 ? dateToSerial([1904, 1, 1])! : 0) : 0;
  if (!matched || Number.isNaN(days)) return { text: iso };
  const shown = format.number(days + ((hours * 60 + minutes) * 60 + seconds) / 86_400);
  return typeof shown.value === 'string' ? shown : { text: iso, value: iso };
}

function inOrder(cells: Cell[]): Row[] {
  return splitWhere(
    cells.sort((a, b) => a.row - b.row || a.col - b.col),
    (a, b) => a.row !== b.row,
  );
}
