import type { Child, FC } from 'hono/jsx';
import { count, groupBy } from '../../core/collections.ts';
import type { Block } from '../../core/page-model.ts';
import { readNumber } from '../../formats/values/numbers.ts';
import type { ShownCell } from '../../store/reading.ts';
import type { WholeTable } from '../whole-tables.ts';
import type { PageView } from './page-view.ts';
import type { Range } from './passage-marks.ts';

/** Cells that lie scattered would need far more empty ones between them. */
const MOST_GRID_PLACES = 20_000;

type Drawn = { text: string; rowspan?: number; colspan?: number };

/** It gives the whole table, also where that runs over pages. */
export const CsvLink: FC<{ view: PageView; whole: WholeTable; children: Child }> = ({ view, whole, children }) =>
  view.document.version_state !== 'current' ? null : (
    <a href={`/api/documents/${view.document.id}/tables/${whole.parts[0]}/csv`} download>
      {children}
    </a>
  );

interface Props {
  view: PageView;
  block: Block;
  whole?: WholeTable;
  /** Of the block's text, where a search's passage is. */
  range?: Range;
  withWords: (text: string) => Child;
}

export const TableBlock: FC<Props> = ({ view, block: { text, table, headerRows = 0 }, whole, range, withWords }) => {
  const rows =
    mergedRows(view.cells.get(table!) ?? []) ??
    text.split('\n').map((line) => line.split('\t').map((text): Drawn => ({ text })));
  const [first = -1, last = -1] = range?.map((offset) => text.slice(0, offset).split('\n').length - 1) ?? [];
  const pages = whole?.parts.map((index) => view.tables[index]!.page) ?? [];
  return (
    <>
      {whole && (
        <p class="table-name">
          {`Table ${whole.number}${pages.length > 1 ? `, pages ${pages[0]} to ${pages.at(-1)}` : ''} `}
          <CsvLink view={view} whole={whole}>
            Download CSV
          </CsvLink>
        </p>
      )}
      <table>
        {rows.map((cells, row) => {
          const isMarked = row >= first && row <= last;
          return (
            <tr class={isMarked ? 'passage' : undefined}>
              {cells.map(({ text, ...spans }) => {
                const Tag = row < headerRows && text ? 'th' : 'td';
                return (
                  <Tag {...spans} class={readNumber(text) && 'number'}>
                    {isMarked ? withWords(text) : text}
                  </Tag>
                );
              })}
            </tr>
          );
        })}
      </table>
    </>
  );
};

/** Undefined where the block's own text shows the table as well. */
function mergedRows(cells: ShownCell[]): Drawn[][] | undefined {
  const rows = groupBy(cells, ({ row }) => row);
  const columns = [...new Set(cells.map(({ col }) => col))].sort((a, b) => a - b);
  const spanning = cells.filter(({ rowSpan, colSpan }) => rowSpan > 1 || colSpan > 1);
  if (spanning.length === 0 || rows.size * columns.length > MOST_GRID_PLACES) return undefined;

  const isWithin = (at: number, start: number, span: number) => at >= start && at < start + span;
  const spanOf = (places: Iterable<number>, start: number, span: number) =>
    span > 1 ? count([...places], (at) => isWithin(at, start, span)) : undefined;
  return [...rows].map(([row, own]) => {
    const byColumn = new Map(own.map((cell) => [cell.col, cell]));
    const covering = spanning.filter((cell) => isWithin(row, cell.row, cell.rowSpan));
    return columns.flatMap((col) => {
      const cell = byColumn.get(col);
      if (!cell) return covering.some((other) => isWithin(col, other.col, other.colSpan)) ? [] : { text: '' };
      return {
        text: cell.text,
        rowspan: spanOf(rows.keys(), row, cell.rowSpan),
        colspan: spanOf(columns, col, cell.colSpan),
      };
    });
  });
}
