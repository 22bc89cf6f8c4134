import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { addressOf } from '../core/document.ts';
import { messageOf } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import type { PipelineSettings } from '../core/step-graph.ts';
import { queueJobs } from '../pipeline/lanes/batched-lane.ts';
import { dailyRunId } from '../pipeline/lanes/lane.ts';
import { dueJobs } from '../pipeline/plan.ts';
import { Sources } from '../sources/sources.ts';
import { createOrFindRows } from '../steps/create-or-find-row.ts';
import { extractMinioData, type ObjectEvent } from '../steps/extract-minio-data.ts';
import { writeHeartbeat } from '../store/heartbeats.ts';
import type { Store } from '../store/store.ts';

/** Gives the HTTP status. */
export type ReceiveEvent = (request: IncomingMessage) => Promise<number>;

/** A key has at most 1,024 bytes. */
const MAX_BODY_BYTES = 64 * 1024;
const NOTE_EVERY_MS = 10_000;

const body = z.object({ minio_data: z.string() });
const digestOf = (token: string): Buffer => createHash('sha256').update(token).digest();

/** `POST /events`, for the Sensor. It answers 202 once the row is stored and queued. */
export function eventReceiver(
  token: string,
  { settings, store, log }: { settings: PipelineSettings; store: Store; log: Log },
): ReceiveEvent {
  const source = new Sources(settings);
  const notedAt = new Map<string, number>();
  return async (request) => {
    if (!timingSafeEqual(digestOf(String(request.headers['x-docai-token'] ?? '').trim()), digestOf(token))) return 401;
    if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES)) return 413;
    let event: ObjectEvent;
    try {
      event = extractMinioData(body.parse(await json(request)).minio_data);
    } catch {
      log.warn('an event was turned away: it is not a bucket notification');
      return 400;
    }
    try {
      const { documents, unreadable } = await createOrFindRows([event], { store, source, settings });
      // The store answers for other keys, so sending this event again would only hold theirs up.
      for (const { failure } of unreadable)
        log.warn(
          { file: addressOf(event), cause: failure.message },
          'a file cannot be looked at, and is left to the sweep',
        );
      const jobs = dueJobs(documents, settings);
      await queueJobs(store, jobs, dailyRunId('events'), 'fresh');
      if (performance.now() - (notedAt.get(event.bucket) ?? -Infinity) > NOTE_EVERY_MS) {
        notedAt.set(event.bucket, performance.now());
        await writeHeartbeat(store, { kind: 'event', bucket: event.bucket, figures: {} });
      }
      return 202;
    } catch (error) {
      log.warn(
        { file: addressOf(event), cause: messageOf(error) },
        'an event could not be stored, and the Sensor will send it again',
      );
      return 503;
    }
  };
}
