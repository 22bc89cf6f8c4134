import type { Cell } from '../../core/extraction.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import type { FlowReading } from '../flow/reading.ts';
import { SheetGrid } from '../flow/sheet.ts';
import { append, plainText } from '../office/blocks.ts';
import type { OfficePackage } from '../office/package.ts';
import { referenceOf } from '../office/sheet/grid.ts';
import { attribute, children, descendants, numberAttribute, type XmlElement } from '../office/xml.ts';
import type { Styles } from './styles.ts';
import { BYTES_PER_CELL, countOf, spansOf, type OpenText } from './text.ts';

const MOST_ROWS = 2 ** 24;
const MOST_COLUMNS = 2 ** 14;
const CLOCK_TIME = /^PT([01]?\d|2[0-3])H(\d\d?)M(\d\d?)(?:\.\d+)?S$/;

/** Collects a sheet's cells as its rows stream by. Each holds its displayed text beside its value. */
export class OpenSheet {
  readonly #grid = new SheetGrid();
  /** Comments and drawings, which are read when the sheet's page is. */
  readonly #extras: { element: XmlElement; cell: string }[] = [];
  #row = 0;
  #hasUncalculated = false;

  addRow(element: XmlElement, text: OpenText, styles: Styles, office: OfficePackage): void {
    const rows = countOf(element, 'table:number-rows-repeated', MOST_ROWS);
    const isHidden = (attribute(element, 'table:visibility') ?? 'visible') !== 'visible';
    let col = 0;
    for (const cell of element.children.filter(({ name }) => name.endsWith('table-cell'))) {
      const columns = countOf(cell, 'table:number-columns-repeated', MOST_COLUMNS);
      const lines: FoundBlock[] = [];
      for (const inner of cell.children) {
        if (inner.name === 'text:p') append(lines, text.blocksOf(inner));
        else if (inner.name !== '#text')
          this.#extras.push({ element: inner, cell: referenceOf({ row: this.#row, col }) });
      }
      const value = valueOf(cell);
      const isShown = cell.children.some(({ name }) => name === 'text:p');
      const formula = !attribute(cell, 'office:value-type') && !isShown && attribute(cell, 'table:formula');
      this.#hasUncalculated ||= !!formula;
      const stored = attribute(cell, 'office:string-value') ?? String(value ?? '');
      const shown = { text: isShown ? plainText(lines) : formula ? formula.replace(/^\w+:/, '') : stored, value };
      const { rowSpan, colSpan } = spansOf(cell);
      if (rowSpan * colSpan > 1)
        this.#grid.merges.push({
          top: this.#row,
          left: col,
          bottom: this.#row + rowSpan - 1,
          right: col + colSpan - 1,
        });
      if (shown.text !== '') {
        office.countUnpacked((rows * columns - 1) * (BYTES_PER_CELL + shown.text.length));
        const isBold =
          styles.property('table-cell', attribute(cell, 'table:style-name'), 'text', 'fo:font-weight') === 'bold';
        for (let row = this.#row; row < this.#row + rows; row++) {
          if (isHidden) this.#grid.hiddenRows.add(row);
          for (let at = col; at < col + columns; at++) this.#grid.add(row, at, shown, isBold);
        }
      }
      col += columns;
    }
    this.#row += rows;
  }

  /** `table` is the sheet's element, without its rows. */
  blocks(table: XmlElement, text: OpenText, styles: Styles, reading: FlowReading): FoundBlock[] {
    let col = 0;
    for (const column of descendants(table, 'table:table-column')) {
      const end = Math.min(col + countOf(column, 'table:number-columns-repeated', MOST_COLUMNS), MOST_COLUMNS);
      if ((attribute(column, 'table:visibility') ?? 'visible') !== 'visible')
        this.#grid.hiddenColumns.push({ first: col, last: end - 1 });
      col = end;
    }
    if (this.#hasUncalculated) {
      const what = 'A formula has no stored result, and is given as written.';
      reading.report('unread-part', `${what} Open the file in LibreOffice and save it again.`);
    }
    const isHidden =
      styles.property('table', attribute(table, 'table:style-name'), 'table', 'table:display') === 'false';
    return [
      ...this.#grid.blocks(attribute(table, 'table:name') ?? '', isHidden, reading),
      ...children(table, 'table:shapes').flatMap((shapes) => text.blocksIn(shapes)),
      ...this.#extras.flatMap(({ element, cell }) =>
        element.name === 'office:annotation' ? text.addComment(element, cell) : text.blocksOf(element),
      ),
    ];
  }
}

function valueOf(cell: XmlElement): Cell['value'] {
  if (attribute(cell, 'calcext:value-type') === 'error') return undefined;
  switch (attribute(cell, 'office:value-type')) {
    case 'float':
    case 'percentage':
    case 'currency':
      return numberAttribute(cell, 'office:value');
    case 'boolean':
      return attribute(cell, 'office:boolean-value') === 'true';
    case 'date':
      return /^\d{4}-\d\d-\d\d(?:T(?!00:00:00)\d\d:\d\d:\d\d)?/.exec(attribute(cell, 'office:date-value') ?? '')?.[0];
    case 'time': {
      const duration = attribute(cell, 'office:time-value');
      const parts = CLOCK_TIME.exec(duration ?? '')?.slice(1);
      return parts?.map((part) => part.padStart(2, '0')).join(':') ?? duration;
    }
    default:
      return undefined;
  }
}
