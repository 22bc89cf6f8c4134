import { setTimeout as sleep } from 'node:timers/promises';
import { makeInDataFolder } from '../core/data-folder.ts';
import { addressOf, LOCAL_BUCKET } from '../core/document.ts';
import { messageOf } from '../core/errors.ts';
import { pendingJobs } from '../pipeline/redo.ts';
import { Sweep } from '../pipeline/sweep.ts';
import type { Services } from './context.ts';
import { uploadPlaces } from './places.ts';

const LEAST_PAUSE_MS = 60_000;
const BUSY_SHARE = 0.05;

/** Takes up what a restart or an outage has left, until the signal aborts. On a cluster the sweep does that. */
export async function keepResuming(services: Services): Promise<void> {
  const { settings, store, worker, signal, log } = services;
  for (let isFirst = true; settings.lane === 'local' && !signal.aborted; isFirst = false) {
    const started = performance.now();
    try {
      for (const place of uploadPlaces(settings)) {
        if (place.bucket === LOCAL_BUCKET) await makeInDataFolder(settings.dataDir, 'uploads');
        for await (const jobs of new Sweep(addressOf(place), services).jobs()) await worker.take(jobs);
      }
      // The server has only just taken the data folder, so no one else is at work on its pending rows.
      if (isFirst && store.connection.isEmbedded)
        for await (const jobs of pendingJobs(services)) await worker.take(jobs);
    } catch (error) {
      if (!signal.aborted)
        log.warn({ cause: messageOf(error) }, 'unfinished uploads cannot be looked for; will try again');
    }
    const pause = Math.max(LEAST_PAUSE_MS, (performance.now() - started) / BUSY_SHARE);
    await sleep(pause, undefined, { signal }).catch(() => {});
  }
}
