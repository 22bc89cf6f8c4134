// What the queries of one search share.
import type { Level } from '../../core/search-index.ts';
import { currentRows, rowConditionsOf, unmergedRows, type DocumentFilter } from '../document-filter.ts';
import type { Names } from '../names.ts';

export interface Scope {
  level: Level;
  filter: DocumentFilter;
}

export interface EntryKey {
  /** As digits, because it is too large for a double. */
  set: string;
  place: number;
}

/** Each was measured: with small granules and a new vector each time, the usual shortcuts cost more than they save. */
export const TUNING = `SETTINGS use_index_for_in_with_subqueries_max_values = 2000, query_plan_max_limit_for_lazy_materialization = 2000,
  merge_tree_coarse_index_granularity = 2, optimize_move_to_prewhere = 0, use_query_condition_cache = 0, compile_expressions = 0`;

export const parametersOf = ({ level, filter }: Scope): Record<string, unknown> => ({ ...filter, level });

export const inBucket = ({ bucket }: DocumentFilter): string =>
  bucket === undefined ? '1' : 'bucket = {bucket:String}';

/** A document is found by the words of its passages too, since its summaries hold only a few of them. */
export const holdingWords = ({ level, filter }: Scope): string =>
  `level IN ('passage', '${level}') AND ${inBucket(filter)}`;

/** Only the rows of documents that may pass are merged. */
export function passingRows(names: Names, columns: string, filter: DocumentFilter): string {
  const [hint] = rowConditionsOf(filter);
  const mayPass = hint && `id IN (SELECT id FROM ${unmergedRows(names)} WHERE ${inBucket(filter)} AND (${hint}))`;
  return currentRows(names, columns, filter, mayPass);
}

/** Leaves out the sets that were replaced, and those of documents that are gone or do not pass. */
export const isOfPassingSet = (names: Names, filter: DocumentFilter): string =>
  `set_id IN (${passingRows(names, 'toUInt64OrZero(entry_set.2)', filter)})`;

/** One number for an entry. Sets have random ids, so two entries do not share it. */
export const ENTRY_NUMBER = 'bitXor(set_id, place)';
export const numberOf = ({ set, place }: EntryKey): bigint => BigInt(set) ^ BigInt(place);

/** The primary index is several times quicker with the sets alone than with pairs of set and place. */
export const isAmongKeys = (scope: Scope): string =>
  `${holdingWords(scope)} AND set_id IN {sets:Array(UInt64)} AND ${ENTRY_NUMBER} IN {numbers:Array(UInt64)}`;
export const parametersOfKeys = ({ filter }: Scope, keys: EntryKey[]): Record<string, unknown> => ({
  bucket: filter.bucket,
  sets: keys.map(({ set }) => BigInt(set)),
  numbers: keys.map(numberOf),
});
