// What is read to show one page of a document, and the addresses that lead on from it.
import { z } from 'zod';
import { groupBy } from '../../core/collections.ts';
import {
  blocksOf,
  cellsOf,
  outlineOf,
  passageAt,
  portionsOf,
  type FoundPassage,
  type Outline,
  type ShownBlock,
  type ShownCell,
} from '../../store/reading.ts';
import type { StoredDocument } from '../../store/reports.ts';
import type { Store } from '../../store/store.ts';
import { href } from './parts.tsx';
import { linesOf } from './passage-marks.ts';

const wholeFrom = (least: number) =>
  z.coerce
    .number()
    .int()
    .min(least)
    .max(2 ** 31)
    .optional()
    .catch(undefined);

/** A link that has gone stale still opens the document. */
export const viewQuery = z.object({
  page: wholeFrom(1),
  portion: wholeFrom(1),
  show: z.enum(['page', 'text', 'both']).optional().catch(undefined),
  /** The `place` of a search's hit, and what was searched for. */
  hit: wholeFrom(0),
  q: z.string().optional(),
});
export type ViewQuery = z.infer<typeof viewQuery>;

/** A larger table is drawn from its text, without merged cells. */
const LONGEST_GRID = 20_000;

export interface PageView extends Outline {
  document: StoredDocument;
  query: ViewQuery;
  /** Which page is shown, and which portion of its text. Both count from 1. */
  place: number;
  portion: number;
  portions: number;
  blocks: ShownBlock[];
  cells: Map<number, ShownCell[]>;
  /** That of the hit, if it is on this page. */
  passage?: FoundPassage;
  /** This view's address, with some changes. */
  address: (changes?: ViewQuery) => string;
  linkTo: (place: number) => string;
}

interface Visit {
  path: string;
  /** What each address keeps, apart from the view's own parameters. */
  kept?: Record<string, string | undefined>;
}

export async function pageViewOf(
  store: Store,
  document: StoredDocument,
  query: ViewQuery,
  visit: Visit,
): Promise<PageView> {
  const key = { ...document, path: document.file_path };
  const [outline, hit] = await Promise.all([
    outlineOf(store, key),
    query.hit === undefined ? undefined : passageAt(store, key, query.hit),
  ]);
  // A Word file's text is on one page, though its signatures name the pages that Word shows.
  const place = Math.min(query.page ?? hit?.firstPage ?? 1, Math.max(outline.pages.length, 1));
  const passage = hit && (hit.firstPage ?? place) <= place && place <= (hit.lastPage ?? place) ? hit : undefined;

  const portions = await portionsOf(store, key, place, passage && linesOf(passage.text));
  const likeliest = portions.reduce((best, { holds }, at) => (holds > portions[best]!.holds ? at : best), 0);
  const portion = Math.min(query.portion ?? likeliest + 1, Math.max(portions.length, 1));
  const blocks = portions.length > 0 ? await blocksOf(store, key, place, portions[portion - 1]!) : [];
  const grids = blocks.flatMap(({ table, text, isRest }) =>
    isRest || text.length > LONGEST_GRID ? [] : (table ?? []),
  );
  const cells = groupBy(grids.length > 0 ? await cellsOf(store, key, grids) : [], ({ table }) => table);

  const address = (changes: ViewQuery = {}) =>
    href(visit.path, { ...visit.kept, ...query, page: place, ...changes, hit: query.hit?.toString() });
  const linkTo = (page: number) => address({ page, portion: undefined });
  return {
    ...outline,
    document,
    query,
    place,
    portion,
    portions: portions.length,
    blocks,
    cells,
    passage,
    address,
    linkTo,
  };
}
