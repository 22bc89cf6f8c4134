// Views hold no data, so they have no migrations of their own: all are made anew after each one.
import type { Names, Relation } from '../names.ts';
import { runsQuery } from '../run-records.ts';
import { catalogQuery, chunksQuery } from './catalog.ts';
import { documentsQuery, versionsQuery } from './documents.ts';
import { contractsQuery, fieldsQuery, invoicesQuery, lineItemsQuery } from './fields.ts';
import { blocksQuery, pagesQuery } from './pages.ts';
import { partsQuery } from './parts.ts';
import { cellsQuery } from './tables.ts';

/** A view comes after those that it reads. */
const QUERIES = {
  versions: versionsQuery,
  documents: documentsQuery,
  pages: pagesQuery,
  parts: partsQuery,
  blocks: blocksQuery,
  cells: cellsQuery,
  runs: runsQuery,
  catalog: catalogQuery,
  chunks: chunksQuery,
  fields: fieldsQuery,
  invoices: invoicesQuery,
  lineItems: lineItemsQuery,
  contracts: contractsQuery,
} satisfies Partial<Record<Relation, (names: Names) => string>>;

export const VIEWS = Object.keys(QUERIES) as (keyof typeof QUERIES)[];

export function createViews(names: Names): string[] {
  return VIEWS.map(
    (view) =>
      `CREATE OR REPLACE VIEW ${names.of(view)}${names.onCluster} AS (\n${QUERIES[view](names)}\n) COMMENT '${names.ownerMark}'`,
  );
}
