// What a projection of the search index reads.
import type { Location } from '../core/document.ts';
import type { IssueCode } from '../core/issues.ts';
import type { EntryKind, Profile } from '../core/search-index.ts';
import type { StepName } from '../core/step-state.ts';
import { inParameterChunks } from './parameters.ts';
import { issuesOf } from './results/read-results.ts';
import type { DocumentState } from './states.ts';
import type { Store } from './store.ts';

/** Of `documents_catalog`, with the columns that code looks at. */
export interface CatalogRow extends Omit<Profile, 'date' | 'dateSource'> {
  id: string;
  bucket: string;
  file_path: string;
  document_date: string | null;
  date_source: Profile['dateSource'];
  /** '0' when it has none. */
  set_id: string;
}

export interface EntryRow extends Pick<CatalogRow, 'id' | 'bucket' | 'file_path' | 'set_id'> {
  kind: EntryKind;
  place: number;
  headings: string[];
  first_page: number | null;
  last_page: number | null;
  text: string;
  policy: number;
  model: string;
  embedding: number[];
}

const OF_SETS = 'bucket = {bucket:String} AND entry.set_id IN {sets:Array(UInt64)}';
const setsOf = (rows: CatalogRow[]) => ({ bucket: rows[0]?.bucket, sets: rows.map(({ set_id }) => BigInt(set_id)) });

export function catalogRows({ connection, names }: Store, locations: readonly Location[]): Promise<CatalogRow[]> {
  return inParameterChunks(locations, (located) =>
    connection.select<CatalogRow>(
      `SELECT * REPLACE (toString(set_id) AS set_id) FROM ${names.of('catalog')}
       WHERE bucket = {bucket:String} AND file_path IN {paths:Array(String)}`,
      located,
    ),
  );
}

/** By set. The rows are of one bucket. */
export async function entryCounts({ connection, names }: Store, rows: CatalogRow[]): Promise<Map<string, number>> {
  const counts = await connection.select<{ set: string; count: number }>(
    `SELECT toString(set_id) AS set, uniqExact(place) AS count FROM ${names.of('entries')} AS entry WHERE ${OF_SETS} GROUP BY set`,
    setsOf(rows),
  );
  return new Map(counts.map(({ set, count }) => [set, count]));
}

export async function entryRows({ connection, names }: Store, rows: CatalogRow[]): Promise<EntryRow[]> {
  const paths = new Map(rows.map(({ id, file_path }) => [id, file_path]));
  const entries = await connection.select<Omit<EntryRow, 'file_path'>>(
    `SELECT id, bucket, toString(entry.set_id) AS set_id, kind, place, headings, first_page, last_page, text, policy, model, embedding
     FROM ${names.of('entries')} AS entry WHERE ${OF_SETS}`,
    setsOf(rows),
  );
  return entries.map((entry) => ({ ...entry, file_path: paths.get(entry.id)! }));
}

/** Writes a step's outcome again without an issue that is over. An outcome that started later still wins. */
export async function dropIssue(store: Store, document: DocumentState, step: StepName, code: IssueCode): Promise<void> {
  const stored = await issuesOf(store, document, step);
  if (!stored) return;
  const { state, version, digest, stamp } = document.outcomes[step]!;
  const times = { startedAt: new Date(stamp / 1000), finishedAt: new Date() };
  const issues = stored.filter((issue) => issue.code !== code);
  const outcome = { state, version, digest, attempts: 1, issues, ...times };
  await store.writeCompletion(document, { step, outcome, replaces: stamp });
}
