// A page's image beside its text, and the page's tables.
import type { FC } from 'hono/jsx';
import { groupBy, sum } from '../../core/collections.ts';
import type { Cell } from '../../core/extraction.ts';
import type { Block, Box } from '../../core/page-model.ts';
import { blocksOf, cellsOf, outlineOf, portionsOf, type Outline } from '../../store/reading.ts';
import type { StoredDocument } from '../../store/reports.ts';
import type { Store } from '../../store/store.ts';
import { canBeDrawn } from '../documents.ts';
import { Blocks } from './blocks.tsx';

const SHOWN = { characters: 40_000, tables: 20, rows: 50 };

export interface PageView extends Outline {
  document: StoredDocument;
  /** Which page is shown, counted from 1. */
  place: number;
  blocks: Block[];
  cells: Map<number, Cell[]>;
}

export async function pageViewOf(store: Store, document: StoredDocument, wanted: number): Promise<PageView> {
  const key = { ...document, path: document.file_path };
  const outline = await outlineOf(store, key);
  // A Word file's text is on one page, though its signatures name the pages that Word shows.
  const place = Math.min(wanted, Math.max(outline.pages.length, 1));
  const number = outline.pages[place - 1]?.number;
  const onPage = outline.tables.flatMap(({ page }, index) => (page === number ? [index] : [])).slice(0, SHOWN.tables);
  const [blocks, cells] = await Promise.all([
    portionsOf(store, key, place).then(([first]) => (first ? blocksOf(store, key, place, first) : [])),
    onPage.length > 0 ? cellsOf(store, key, onPage) : [],
  ]);
  return { ...outline, document, place, blocks, cells: groupBy(cells, ({ table }) => table) };
}

export const Reader: FC<{ view: PageView; linkTo: (place: number) => string }> = ({ view, linkTo }) => {
  const { document, place, pages, blocks } = view;
  const page = pages[place - 1];
  if (!page)
    return <p class="card quiet">{document.status === 'pending' ? 'The text is being read.' : 'There is no text.'}</p>;
  const how = page.method === 'ocr' ? `by OCR, ${Math.round(100 * (page.confidence ?? 0))}% sure` : page.name;
  return (
    <>
      {pages.length > 1 && (
        <nav class="choices" aria-label="Pages">
          {place > 1 && (
            <a href={linkTo(place - 1)} aria-keyshortcuts="ArrowLeft">
              ← Previous
            </a>
          )}
          <span>{`Page ${place} of ${pages.length}`}</span>
          {place < pages.length && (
            <a href={linkTo(place + 1)} aria-keyshortcuts="ArrowRight">
              Next →
            </a>
          )}
        </nav>
      )}
      <div class="reader">
        {canBeDrawn(document.file_type) && document.version_state === 'current' && <PageImage view={view} />}
        <section class="card">
          <div class="heading">
            <h2>Extracted text</h2>
            <span class="quiet">{how}</span>
          </div>
          <div class="text" dir="auto" tabindex={0} role="region" aria-label="Text of the page">
            {blocks.length > 0 ? <Blocks blocks={blocks} /> : <p class="quiet">No text was read on this page.</p>}
          </div>
          {sum(blocks, ({ text }) => [...text].length) > SHOWN.characters && (
            <p class="note">
              The text goes on. <a href={`/api/documents/${document.id}`}>All of it as JSON</a>
            </p>
          )}
        </section>
      </div>
    </>
  );
};

const PageImage: FC<{ view: PageView }> = ({ view: { document, place, tables } }) => {
  const { handwritten, possible = [], typed = [], digital, blankLines = [] } = document.signature_metadata;
  const boxesOf = (kind: string, label: string, found: { page?: number | null; box?: Box }[]) =>
    found.flatMap(({ page, box }) => (box && page === place ? [{ kind, label, box }] : []));
  const boxes = [
    ...boxesOf('table', 'Table', tables),
    ...boxesOf('signature', 'Handwritten signature', handwritten),
    ...boxesOf('signature', 'Typed signature', typed),
    ...boxesOf('signature', 'Digital signature', digital),
    ...boxesOf('possible', 'Possible signature', possible),
    ...boxesOf('possible', 'Blank signature line', blankLines),
  ];
  return (
    <figure class="card">
      <div class="sheet">
        <img src={`/api/documents/${document.id}/pages/${place}/image`} alt={`Page ${place} of the original`} />
        <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
          {boxes.map(({ kind, box: [x0, y0, x1, y1] }) => (
            <rect class={kind} x={x0} y={y0} width={x1 - x0} height={y1 - y0} />
          ))}
        </svg>
      </div>
      <figcaption>
        {[...groupBy(boxes, ({ label }) => label)].map(([label, [first]]) => (
          <span class={first!.kind}>{label}</span>
        ))}
      </figcaption>
    </figure>
  );
};

export const Tables: FC<{ view: PageView }> = ({ view: { document, tables, cells } }) => (
  <>
    {[...cells].map(([index, own]) => {
      const { caption, sheet, headerRows } = tables[index]!;
      return (
        <section class="card">
          <div class="heading">
            <h2>{caption ?? [`Table ${index + 1}`, sheet].filter(Boolean).join(' · ')}</h2>
            <a href={`/api/documents/${document.id}/tables/${index}/csv`} download>
              Download CSV
            </a>
          </div>
          <div class="text" tabindex={0} role="region" aria-label={`Table ${index + 1}`}>
            <Grid cells={own.filter(({ row }) => row < SHOWN.rows)} headerRows={headerRows} />
          </div>
          {own.at(-1)!.row === SHOWN.rows && (
            <p class="quiet">{`These are the first ${SHOWN.rows} rows. The CSV has all.`}</p>
          )}
        </section>
      );
    })}
  </>
);

const Grid: FC<{ cells: Cell[]; headerRows: number }> = ({ cells, headerRows }) => {
  const columns = [...new Set(cells.map(({ col }) => col))].sort((a, b) => a - b);
  const rows = groupBy(cells, ({ row }) => row);
  const spanning = cells.filter(({ rowSpan, colSpan }) => rowSpan > 1 || colSpan > 1);
  const within = (places: number[], start: number, span: number) =>
    places.filter((at) => at >= start && at < start + span).length;
  const isCovered = (row: number, col: number) =>
    spanning.some((cell) => within([row], cell.row, cell.rowSpan) && within([col], cell.col, cell.colSpan));
  return (
    <table>
      {[...rows].map(([row, own]) => {
        const byColumn = new Map(own.map((cell) => [cell.col, cell]));
        return (
          <tr>
            {columns.map((col) => {
              const cell = byColumn.get(col);
              if (!cell) return !isCovered(row, col) && <td />;
              const Tag = row < headerRows && cell.text ? 'th' : 'td';
              return (
                <Tag
                  rowspan={within([...rows.keys()], row, cell.rowSpan)}
                  colspan={cell.colSpan > 1 ? within(columns, col, cell.colSpan) : 1}
                >
                  {cell.text}
                </Tag>
              );
            })}
          </tr>
        );
      })}
    </table>
  );
};
