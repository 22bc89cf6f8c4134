import { messageOf } from '../core/errors.ts';
import { ExpiringCache } from '../core/expiring-cache.ts';
import type { Log } from '../core/log.ts';
import { partitionVectors } from '../search/partition-vectors.ts';
import { collectReplacedSets } from '../store/replaced-sets.ts';
import type { Store } from '../store/store.ts';

/** Looking for what is to do reads the keys of all sets, so a process that stays up does it only now and then. */
const LOOK_EVERY_MS = 600_000;

const recentLooks = new ExpiringCache<Store, true>(LOOK_EVERY_MS);

/** For the end of a run. It only saves space and time, so a run that cannot do it has not failed. */
export async function tryUpkeep({
  store,
  log,
  signal,
}: {
  store: Store;
  log: Log;
  signal?: AbortSignal;
}): Promise<void> {
  if (recentLooks.get(store)) return;
  recentLooks.set(store, true);
  await collectReplacedSets(store).catch((error: unknown) =>
    log.warn({ cause: messageOf(error) }, 'replaced results could not be removed, and still take space'),
  );
  await partitionVectors({ store, log, signal }).catch((error: unknown) => {
    if (!signal?.aborted)
      log.warn({ cause: messageOf(error) }, 'new vectors could not be sorted, which slows searches');
  });
}
