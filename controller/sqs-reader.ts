// Argo Events' SQS source deletes a message once it is on the EventBus, where a rollout of the Sensor can lose it, and a
// Sensor passes on one message at a time. Read here, the queue itself keeps each event until it is stored.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Location } from '../core/document.ts';
import { messageOf } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import type { Settings } from '../core/settings.ts';
import { locationsInMessage } from '../sources/s3-events.ts';
import { SqsQueue, type QueueMessage } from '../sources/sqs-queue.ts';

/** Resolves once the events are stored in ClickHouse. */
type AcceptEvents = (locations: Location[]) => Promise<void>;

interface Dependencies {
  settings: Pick<Settings, 's3' | 'buckets'>;
  log: Log;
  signal: AbortSignal;
}

const READERS = 4;
const PAUSE_MS = { first: 1000, longest: 30_000 };

/** Runs until the signal aborts. */
export async function readSqs(url: URL, accept: AcceptEvents, { settings, log, signal }: Dependencies): Promise<void> {
  const queue = new SqsQueue(url, settings.s3);

  /** A message that is not ours stays in the queue, whose redrive policy or retention ends it. */
  function eventsOf(message: QueueMessage): { message: QueueMessage; locations: Location[] }[] {
    const locations = locationsInMessage(message.body);
    const stranger = locations?.find(({ bucket }) => !settings.buckets.includes(bucket));
    if (locations && !stranger) return [{ message, locations }];
    const why = stranger ? 'its bucket is not one of this release' : 'it is not an S3 event notification';
    log.warn({ messageId: message.id, bucket: stranger?.bucket }, `a message is left in the queue: ${why}`);
    return [];
  }

  async function readOnce(): Promise<void> {
    const events = (await queue.receive(signal)).flatMap(eventsOf);
    if (events.length === 0) return;
    await accept(events.flatMap(({ locations }) => locations));
    await queue.delete(events.map(({ message }) => message));
  }

  async function read(): Promise<void> {
    for (let failures = 0; !signal.aborted;) {
      try {
        await readOnce();
        failures = 0;
      } catch (error) {
        if (signal.aborted) return;
        log.warn({ cause: messageOf(error) }, 'events from SQS could not be taken; they stay in the queue');
        const pause = Math.min(PAUSE_MS.first * 2 ** failures++, PAUSE_MS.longest);
        await sleep(pause, undefined, { signal }).catch(() => {});
      }
    }
  }

  await Promise.all(Array.from({ length: READERS }, read));
  queue.close();
}
