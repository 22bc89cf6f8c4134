import { messageOf } from '../core/errors.ts';
import { ExpiringCache } from '../core/expiring-cache.ts';
import type { Log } from '../core/log.ts';
import { collectReplacedSets } from '../store/replaced-sets.ts';
import type { Store } from '../store/store.ts';

/** Looking for replaced sets reads the keys of all sets, so a process that stays up does it only now and then. */
const LOOK_EVERY_MS = 600_000;

const recentLooks = new ExpiringCache<Store, true>(LOOK_EVERY_MS);

/** For the end of a run. Replaced sets only take space, so a run that cannot remove them has not failed. */
export async function tryToCollectSets({ store, log }: { store: Store; log: Log }): Promise<void> {
  if (recentLooks.get(store)) return;
  recentLooks.set(store, true);
  await collectReplacedSets(store).catch((error: unknown) =>
    log.warn({ cause: messageOf(error) }, 'replaced results could not be removed, and still take space'),
  );
}
