// Behind a load balancer, a read may go to a replica that has not yet got what this process has just written.
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../core/errors.ts';

const PAUSE_MS = { first: 25, longest: 500 };
const PATIENCE_MS = 30_000;

/** Reads until the result shows this process's own writes, or until the time is up, and gives the last result. */
export async function readAgainUntil<Result>(
  read: () => Promise<Result>,
  isSeen: (result: Result) => boolean,
  patienceMs: number,
): Promise<Result> {
  const deadline = Date.now() + patienceMs;
  for (let ms = PAUSE_MS.first; ; ms = Math.min(2 * ms, PAUSE_MS.longest)) {
    const result = await read();
    if (isSeen(result) || Date.now() >= deadline) return result;
    await sleep(ms);
  }
}

/** For a caller that acts on the result: it fails rather than give one that lacks this process's own writes. */
export async function untilSeen<Result>(
  read: () => Promise<Result>,
  isSeen: (result: Result) => boolean,
): Promise<Result> {
  const result = await readAgainUntil(read, isSeen, PATIENCE_MS);
  if (isSeen(result)) return result;
  throw new Failure(
    'store-unavailable',
    `ClickHouse does not show rows that it accepted ${PATIENCE_MS / 1000} s ago. A replica may be far behind, ` +
      'or CLICKHOUSE_URL may lead to several servers whose tables are not replicated.',
  );
}
