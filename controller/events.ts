import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { addressOf, type Location } from '../core/document.ts';
import { messageOf } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import { extractMinioData, type ObjectEvent } from '../steps/extract-minio-data.ts';

/** Gives the HTTP status. */
export type ReceiveEvent = (request: IncomingMessage) => Promise<number>;

/** A key has at most 1,024 bytes. */
const MAX_BODY_BYTES = 64 * 1024;

const body = z.object({ minio_data: z.string() });
const digestOf = (token: string): Buffer => createHash('sha256').update(token).digest();

/** `POST /events`, for the Sensor. It answers 202 once `accept` has stored the event. */
export function eventReceiver(token: string, accept: (locations: Location[]) => Promise<void>, log: Log): ReceiveEvent {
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
      await accept([event]);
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
