// Keeps the cells up to date. Several processes may do it at once: they then do the same work, and a row that is there twice does no harm.
import type { Log } from '../core/log.ts';
import {
  addPartitioning,
  emptyPartitionings,
  markSorted,
  partitioningsOf,
  sampleOfCodes,
  sortIntoCells,
  spacesOfAtLeast,
  type Space,
} from '../store/search/partitionings.ts';
import type { Store } from '../store/store.ts';
import { findCentres } from './centres.ts';

export interface PartitionRules {
  /** Fewer vectors than this are scanned quickly enough. */
  fewestVectors: number;
  /** An insert or a search that began so long ago has ended. */
  settledSeconds: number;
}

const RULES: PartitionRules = { fewestVectors: 20_000, settledSeconds: 60 };
/** The centres are found anew when the vectors have grown by this factor, so all sorting together costs twice the last. */
const GROWTH = 2;
/** It bounds the sample, which is held in memory. */
const MOST_CELLS = 8192;
const SAMPLES_PER_CELL = 24;

export async function partitionVectors(
  { store, log, signal }: { store: Store; log?: Log; signal?: AbortSignal },
  { fewestVectors, settledSeconds }: PartitionRules = RULES,
): Promise<void> {
  for (const { entries, lastWritten, ...space } of await spacesOfAtLeast(store, fewestVectors)) {
    const all = await partitioningsOf(store, space);
    const inUse = all.find(({ sortedUntil, age }) => sortedUntil > 0 && age >= settledSeconds);
    await emptyPartitionings(
      store,
      all.flatMap(({ id }) => (inUse && id < inUse.id ? [id] : [])),
    );

    const fitting = all[0] && entries < GROWTH * all[0].entries ? all[0] : undefined;
    if (!fitting?.sortedUntil) log?.info({ vectors: entries }, 'sorting the search index, which has grown');
    const id = fitting?.id ?? (await newPartitioning(store, space, entries));
    const until = Math.floor((await store.clock()) / 1e6) - settledSeconds;
    await sortIntoCells(store, space, id, signal);
    if (!fitting || fitting.sortedUntil <= lastWritten) await markSorted(store, id, until);
  }
}

async function newPartitioning(store: Store, space: Space, entries: number): Promise<number> {
  const cells = Math.min(Math.round(2 * Math.sqrt(entries)), MOST_CELLS);
  const sample = await sampleOfCodes(store, space, Math.ceil(entries / (cells * SAMPLES_PER_CELL)));
  return addPartitioning(store, space, entries, await findCentres(sample, cells));
}
