// A page's image with its marks, and its text. web/browser/viewer.ts enlarges and turns it.
import type { FC } from 'hono/jsx';
import { groupBy } from '../../core/collections.ts';
import type { ShownField } from '../../store/fields.ts';
import { LONGEST_BLOCK } from '../../store/reading.ts';
import { canBeDrawn } from '../documents.ts';
import { wholeTables } from '../whole-tables.ts';
import { Blocks } from './blocks.tsx';
import type { PageView, ViewQuery } from './page-view.ts';
import { Pager, Portions, Tabs } from './pagers.tsx';
import { percent } from './parts.tsx';
import { CsvLink } from './table-block.tsx';

type Show = NonNullable<ViewQuery['show']>;

const SHOWS: Record<Show, string> = { page: 'Page', text: 'Text', both: 'Both' };

/** In fractions of the page. It keeps a mark's outline off the letters. */
const GAP = 0.002;

interface Mark {
  kind: string;
  label: string;
  box: readonly number[];
}

/** `fields` are those that stand beside it. They get their boxes, and the page gets the room of the text. */
export const Reader: FC<{ view: PageView; fields?: ShownField[] }> = ({ view, fields = [] }) => {
  const { document, query, place, pages, portions, address } = view;
  const page = pages[place - 1];
  if (!page) return <NoText view={view} />;
  const hasImage = canBeDrawn(document.file_type) && document.version_state === 'current';
  const show = hasImage ? (query.show ?? (fields.length > 0 ? 'page' : 'both')) : 'text';
  const marks = show === 'text' ? [] : marksOf(view, fields);
  return (
    <section
      id="viewer"
      class="card viewer"
      aria-label="The document"
      data-show={show}
      data-page={place}
      data-address={address()}
    >
      <div class="toolbar">
        {pages.length > 1 && <Pager view={view} />}
        {portions > 1 && <Portions view={view} />}
        {show !== 'text' && <Zoom />}
        {hasImage && (
          <nav class="segments" aria-label="What to show">
            {Object.entries(SHOWS).map(([value, name]) => (
              <a href={address({ show: value as Show })} aria-current={value === show ? 'true' : undefined}>
                {name}
              </a>
            ))}
          </nav>
        )}
      </div>
      <Tabs view={view} />
      <p class="note" id="no-image" role="status" />
      <div class="panes">
        {show !== 'text' && <PageImage view={view} marks={marks} />}
        <Text view={view} />
      </div>
      <footer>
        <span id="legend">
          {[...groupBy(marks, ({ label }) => label)].map(([label, [first]]) => (
            <span class={first!.kind}>{label}</span>
          ))}
        </span>
        <Downloads view={view} isTextShown={show !== 'page'} />
        {page.method === 'ocr' && <span>{`Read by OCR, ${percent(page.confidence ?? 0)} sure`}</span>}
      </footer>
    </section>
  );
};

const NoText: FC<{ view: PageView }> = ({ view: { document } }) => (
  <div class="card empty">
    <h2>
      {document.status === 'pending' && document.version_state === 'current'
        ? 'The text is being read'
        : 'There is no text'}
    </h2>
  </div>
);

const Zoom: FC = () => (
  <div class="segments zoom" role="group" aria-label="Size">
    <button type="button" data-zoom="-1" aria-label="Smaller" aria-keyshortcuts="-">
      −
    </button>
    <button type="button" data-zoom="0" title="Fit to the width" aria-keyshortcuts="0">
      100%
    </button>
    <button type="button" data-zoom="1" aria-label="Larger" aria-keyshortcuts="+">
      +
    </button>
  </div>
);

function marksOf({ document, place, tables, passage }: PageView, fields: ShownField[]): Mark[] {
  const { handwritten, possible = [], typed = [], digital, blankLines = [] } = document.signature_metadata;
  const marks = (kind: string, label: string, found: { page?: number | null; box?: readonly number[] }[]) =>
    found.flatMap(({ page, box }) => (box?.length && page === place ? [{ kind, label, box }] : []));
  const sure = fields.filter(({ doubt, item }) => !doubt && item === null);
  const doubtful = fields.filter(({ doubt }) => doubt);
  return [
    ...marks('passage', 'Found passage', passage?.boxes ?? []),
    ...marks('table', 'Table', tables),
    ...marks('field', 'Field', sure),
    ...marks('doubtful', 'To check', doubtful),
    ...marks('signature', 'Handwritten signature', handwritten),
    ...marks('signature', 'Typed signature', typed),
    ...marks('signature', 'Digital signature', digital),
    ...marks('doubtful', 'Possible signature', possible),
    ...marks('blank', 'Blank signature line', blankLines),
  ];
}

const PageImage: FC<{ view: PageView; marks: Mark[] }> = ({ view: { document, place }, marks }) => {
  const url = `/api/documents/${document.id}/pages/${place}`;
  return (
    <div class="frame" tabindex={0} role="region" aria-label="Image of the page">
      <div class="sheet" data-words={`${url}/words`}>
        <img src={`${url}/image`} alt={`Page ${place} of the original`} />
        <svg id="marks" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
          {marks.map(({ kind, box: [x0 = 0, y0 = 0, x1 = 0, y1 = 0] }) => (
            <rect class={kind} x={x0 - GAP} y={y0 - GAP} width={x1 - x0 + 2 * GAP} height={y1 - y0 + 2 * GAP} />
          ))}
        </svg>
      </div>
    </div>
  );
};

const Text: FC<{ view: PageView }> = ({ view }) => {
  const { document, blocks, portion, portions, address } = view;
  return (
    <div class="text" dir="auto" tabindex={0} role="region" aria-label="Text of the page">
      {blocks.length > 0 ? <Blocks view={view} /> : <p class="quiet">No text was read on this page.</p>}
      {blocks.some(({ text }) => text.length >= LONGEST_BLOCK) && (
        <p class="note">
          A line is too long to be shown whole. <a href={`/api/documents/${document.id}`}>All of the text as JSON</a>
        </p>
      )}
      {portion < portions && (
        <a class="button" href={address({ portion: portion + 1 })}>
          The text goes on
        </a>
      )}
    </div>
  );
};

/** For the page's tables that have no link in the text: all while that is hidden, and else those inside another's cell. */
const Downloads: FC<{ view: PageView; isTextShown: boolean }> = ({ view, isTextShown }) => {
  const { tables, pages, place, blocks, portions } = view;
  const drawn = new Set(blocks.flatMap(({ table }) => table ?? []));
  const isNested = (index: number) =>
    !drawn.has(index) && (portions === 1 || (drawn.has(index - 1) && drawn.has(index + 1)));
  const wholes = wholeTables(tables).filter(
    (_, index) => tables[index]!.page === pages[place - 1]!.number && (!isTextShown || isNested(index)),
  );
  return (
    <>
      {wholes.map((whole) => (
        <CsvLink view={view} whole={whole}>{`Table ${whole.number} as CSV`}</CsvLink>
      ))}
    </>
  );
};
