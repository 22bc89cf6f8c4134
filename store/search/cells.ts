// Chooses the cells that a search reads.
import { chunksOf, sum } from '../../core/collections.ts';
import { DIMENSIONS } from '../../core/search-index.ts';
import type { Store } from '../store.ts';
import { partitioningInUse } from './partitionings.ts';
import { isOfPassingSet, parametersOf, TUNING, type Scope } from './scope.ts';

/** There are twice as many cells as the root of the number of vectors, so the rows that are read grow with that root. */
const CELLS_READ = 400;
/** So many cells, from the nearest to the farthest, show where the rows lie that pass a filter. */
const CELLS_SAMPLED = 40;
/** Reading a set's own rows costs about this many times as much for each as reading cells does. */
const SCATTERED_COST = 20;

/** `condition` is on the sorted vectors. There is none if they are not sorted, or so few pass that their entries are read sooner. */
export async function cellsToRead(
  store: Store,
  scope: Scope,
  model: string,
  vector: Float32Array,
): Promise<{ condition: string; sortedUntil: number } | undefined> {
  const partitioning = await partitioningInUse(store, { level: scope.level, model });
  if (!partitioning) return undefined;
  const { id, centres, sortedUntil } = partitioning;
  const among = (cells: number[]) => `partitioning = ${id} AND cell IN (${cells.join()})`;
  const nearest = nearestFirst(centres, vector);
  const isFiltered = Object.values(scope.filter).some((value) => value !== undefined);
  const count = isFiltered ? await countUnderFilter(store, scope, nearest, among) : CELLS_READ;
  return count === undefined ? undefined : { condition: among(nearest.slice(0, count)), sortedUntil };
}

/** Cells are numbered from 1. */
function nearestFirst(centres: Int8Array, vector: Float32Array): number[] {
  const products = new Float64Array(centres.length / DIMENSIONS);
  for (let cell = 0; cell < products.length; cell++) {
    let product = 0;
    for (let at = 0; at < DIMENSIONS; at++) product += centres[cell * DIMENSIONS + at]! * vector[at]!;
    products[cell] = product;
  }
  return [...products.keys()].sort((a, b) => products[b]! - products[a]!).map((at) => at + 1);
}

/** What passes may lie apart from the question, as invoices do from one about leases. So cells are taken until they hold enough of it. */
async function countUnderFilter(
  { connection, names }: Store,
  scope: Scope,
  nearest: number[],
  among: (cells: number[]) => string,
): Promise<number | undefined> {
  const stretches = chunksOf(nearest, Math.ceil(nearest.length / CELLS_SAMPLED));
  const sampled = await connection.select<{ cell: number; rows: number; passing: number }>(
    `SELECT cell, count() AS rows, countIf(${isOfPassingSet(names, scope.filter)}) AS passing FROM ${names.of('vectors')}
     WHERE ${among(stretches.map((cells) => cells.at(-1)!))} GROUP BY cell ${TUNING}`,
    parametersOf(scope),
  );
  const passing = sum(sampled, (cell) => cell.passing);
  const share = passing / (sum(sampled, ({ rows }) => rows) || 1);
  const usualShare = Math.min(1, CELLS_READ / nearest.length);
  if (share * SCATTERED_COST < usualShare) return undefined;
  // The fewer pass, the farther away the nearest of them lie.
  let lacking = (passing * usualShare) / share ** 0.25;
  let count = 0;
  for (const cells of stretches) {
    count += cells.length;
    lacking -= sampled.find(({ cell }) => cell === cells.at(-1))?.passing ?? 0;
    if (lacking <= 0 && count >= CELLS_READ) break;
  }
  return count;
}
