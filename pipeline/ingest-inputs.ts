import { addressOf } from '../core/document.ts';
import type { Skipped } from '../sources/source.ts';
import { locationOf, Sources } from '../sources/sources.ts';
import { checkDatabase } from '../steps/check-database.ts';
import type { DocumentSummary } from '../store/reports.ts';
import { Store } from '../store/store.ts';
import { tryUpkeep } from './upkeep.ts';
import { ingest, type IngestOptions, type IngestResult } from './ingest.ts';
import { tryToUpdateProjection } from './projection.ts';
import { summariesAfterRun } from './run-results.ts';
import type { RunnerDependencies } from './runner.ts';
import { withRunner } from './with-runner.ts';

export interface IngestSummary extends IngestResult {
  documents: DocumentSummary[];
  skipped: Skipped[];
}

/** Lists paths and prefixes, processes their files, and reads back what became of each. */
export async function ingestInputs(
  inputs: string[],
  given: Pick<RunnerDependencies, 'settings' | 'log' | 'signal'>,
  { onListed, ...options }: IngestOptions & { onListed?: (count: number) => void },
): Promise<IngestSummary> {
  const { files, skipped, unreadable } = await new Sources(given.settings, given).list(inputs, given.signal);
  const store = await Store.open(given.settings, 'guest');
  try {
    await checkDatabase(store, given.settings);
    onListed?.(files.length);
    const worked: string[] = [];
    const onFinished: IngestOptions['onFinished'] = (location, reports) => {
      if (reports.length > 0) worked.push(addressOf(location));
      options.onFinished?.(location, reports);
    };
    const result = await withRunner({ ...given, store }, (dependencies) =>
      ingest(files, dependencies, { ...options, onFinished }),
    );
    for (const { bucket, path: prefix } of inputs.map(locationOf))
      await tryToUpdateProjection({ bucket, prefix }, { ...given, store });
    // A server's store can be large, and its sweeps see to this.
    if (store.connection.isEmbedded) await tryUpkeep({ ...given, store });
    const notRead = new Set(result.unreadable.map(({ address }) => address));
    const documents = await summariesAfterRun(
      store,
      files.filter((file) => !notRead.has(addressOf(file))),
      { run: result.run, worked },
    );
    return { ...result, documents, skipped, unreadable: [...unreadable, ...result.unreadable] };
  } finally {
    await store.close();
  }
}
