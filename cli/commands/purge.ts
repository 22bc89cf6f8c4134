import { sum } from '../../core/collections.ts';
import { Failure, UsageError } from '../../core/errors.ts';
import { updateProjection } from '../../pipeline/projection.ts';
import { locationOf } from '../../sources/sources.ts';
import { checkDatabase } from '../../steps/check-database.ts';
import { handOff } from '../../steps/hand-off.ts';
import { owedHandOffs } from '../../store/hand-offs.ts';
import { purge, type Purged, type PurgeOptions } from '../../store/purge.ts';
import type { Scope } from '../../store/states.ts';
import type { Store } from '../../store/store.ts';
import { EXIT } from '../exit.ts';
import { handOffChanges } from '../hand-offs.ts';
import type { Run } from '../program.ts';
import { commandLine, counted } from '../terminal.ts';
import { withStore } from '../../pipeline/with-store.ts';

const REPORT_EVERY_MS = 15_000;

export const run: Run<PurgeOptions & { json?: boolean; unannounced?: boolean }> = async (
  [input],
  { json, unannounced, ...options },
  settings,
) => {
  const place = input === undefined ? undefined : locationOf(input);
  if (place?.bucket === '' || options.bucket === '' || (place && (options.bucket ?? place.bucket) !== place.bucket)) {
    throw new UsageError('Name one bucket, or none for all.');
  }
  const mustAnnounce = !options.dryRun && !options.indexOnly && !unannounced;
  if (mustAnnounce) await handOffChanges(settings, { isQuick: false });
  const purged = await withStore(settings, async (store) => {
    await checkDatabase(store, settings);
    const scope = place ? { bucket: place.bucket, prefix: place.path } : { bucket: options.bucket };
    if (mustAnnounce && handOff.isConfigured!(settings)) await refuseUnannounced(store, scope);
    if (!options.dryRun) await updateProjection(scope, { store, settings });
    return purge(store, { ...options, ...scope, onWait: reportingNowAndThen() });
  });

  console.log(json ? JSON.stringify({ ...purged, dryRun: Boolean(options.dryRun) }) : describe(purged, options));
  return EXIT.done;
};

/** The row is the only record that a message is owed, and the receiver may hold a copy that it must erase too. */
async function refuseUnannounced(store: Store, scope: Scope): Promise<void> {
  const owed = sum(Object.values((await owedHandOffs(store, { ...scope, onlyGone: true })).counts), (count) => count);
  if (owed === 0) return;
  throw new Failure(
    'receiver-unavailable',
    `Nothing was erased: the receiver of hand-offs has not been told of ${counted(owed, 'deletion')}. ` +
      `Run ${commandLine('retry')} first, or add --unannounced.`,
  );
}

function reportingNowAndThen(): PurgeOptions['onWait'] {
  let reportedAt = performance.now();
  return (unfinished) => {
    if (performance.now() - reportedAt < REPORT_EVERY_MS) return;
    reportedAt = performance.now();
    const parts = sum(unfinished, ({ partsLeft }) => partsLeft);
    console.error(`Waiting for ClickHouse to rewrite ${counted(parts, 'part')}.`);
  };
}

function describe({ files, versions, sets, offDisk }: Purged, { dryRun, overwritten }: PurgeOptions): string {
  const what =
    versions > 0
      ? `${counted(versions, 'version')}: those of ${counted(files, 'deleted file')}${overwritten ? ', and overwritten ones' : ''}`
      : sets > 0 && `${counted(sets, 'replaced set')} of chunks`;
  if (dryRun || offDisk) {
    return what
      ? `${dryRun ? 'Would erase' : 'Erased'} ${what}.`
      : `There is nothing to erase. A file counts as deleted once an event or ${commandLine('sync')} has found it gone.`;
  }
  return (
    `${what ? `Took out of the tables ${what}.` : 'There is nothing more to take out of the tables.'}\n` +
    "What was taken out is still on ClickHouse's disk, by default for about eight minutes. " +
    `Run ${commandLine('purge')} again then to confirm that it is gone.`
  );
}
