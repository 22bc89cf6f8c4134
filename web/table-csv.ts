import { stringify, type Options } from 'csv-stringify/sync';
import { groupBy, splitWhere } from '../core/collections.ts';
import { readNumber } from '../formats/values/numbers.ts';
import type { ShownCell } from '../store/reading.ts';

/** Tables print it for nothing. */
const DASH = /^-+$/;
const PLAIN_NUMBER = /^-?\d+(?:\.\d+)?$/;

/** A text that a spreadsheet would run as a formula gets an apostrophe before it. */
export const CSV_OPTIONS: Options = {
  // Without the mark, Excel does not take it for UTF-8.
  bom: true,
  record_delimiter: 'windows',
  // A reader that splits at semicolons must not find a formula after one.
  quoted_match: /[;\t\n]/,
  cast: {
    string: (value) => ({
      value,
      escape_formulas: !(DASH.test(value) || PLAIN_NUMBER.test(value) || readNumber(value)),
    }),
  },
};

/** An amount is written so that any spreadsheet can add it up: without its currency and its grouping. */
function textOf({ text, number, currency, isHeader }: ShownCell): string {
  if (isHeader || number === null || !readNumber(text)) return text;
  const isPlain = text.endsWith('%') ? PLAIN_NUMBER.test(text.slice(0, -1)) : String(number) === String(Number(text));
  if (isPlain) return text;
  return currency && Number(number.toFixed(2)) === number ? number.toFixed(2) : String(number);
}

/** A page that goes on with a table often repeats its header. */
function rowsOf(cells: readonly ShownCell[]): ShownCell[][] {
  const rows = splitWhere(cells, (a, b) => a.table !== b.table || a.row !== b.row);
  const wordingOf = (row: ShownCell[]) => row.map(({ text }) => text.replace(/\s/g, '')).join('');
  const isInFirstPart = ([cell]: ShownCell[]) => cell!.table === cells[0]!.table;
  const headers = new Set(rows.filter((row) => isInFirstPart(row) && row[0]!.isHeader).map(wordingOf));
  return rows.filter((row) => isInFirstPart(row) || !headers.has(wordingOf(row)));
}

/** The cells are those of one table, or of its parts on several pages. A column's currency moves into its header, or else into a column beside it. */
export function tableCsv(cells: readonly ShownCell[]): string {
  const rows = rowsOf(cells);
  const columns = [...groupBy(rows.flat(), ({ col }) => col)]
    .sort(([a], [b]) => a - b)
    .map(([col, own]) => {
      const currencies = [...new Set(own.flatMap(({ currency, isHeader }) => (!isHeader && currency) || []))];
      const header = own.findLast(({ isHeader, text, colSpan }) => isHeader && text && colSpan === 1);
      return { col, header, currencies };
    });
  const lines = rows.map((row) => {
    const byColumn = new Map(row.map((cell) => [cell.col, cell]));
    return columns.flatMap(({ col, header, currencies: [currency, other] }) => {
      const cell = byColumn.get(col);
      const text = cell ? textOf(cell) : '';
      if (!currency) return [text];
      if (!header || other) return [text, cell && cell === header ? 'Currency' : (cell?.currency ?? '')];
      return [cell === header && !text.includes(currency) ? `${text} (${currency})` : text];
    });
  });
  return stringify(lines, CSV_OPTIONS);
}
