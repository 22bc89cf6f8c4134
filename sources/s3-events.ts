import { z } from 'zod';
import type { Location } from '../core/document.ts';
import { decodeKey } from './key-encoding.ts';

/** Tags, rights, restores and replication change no bytes. An object that a lifecycle rule removes has a name of its own. */
const CHANGES_BYTES =
  /^(?:s3:)?(?:ObjectCreated:(?:Put|Post|Copy|CompleteMultipartUpload)|ObjectRemoved:.*|LifecycleExpiration:.*)$/;

const record = z.object({
  eventName: z.string(),
  s3: z.object({ bucket: z.object({ name: z.string() }), object: z.object({ key: z.string().min(1) }) }),
});
const notification = z.union([
  z.object({ Records: z.array(record) }).transform(({ Records }) => Records),
  // S3 sends this when the notification is set up.
  z.object({ Event: z.literal('s3:TestEvent') }).transform(() => []),
]);
const fromTopic = z.object({ Type: z.literal('Notification'), Message: z.string() });

/** The keys to look at for a message in S3's own format, as it is or as SNS wraps it. Undefined if it is no such message. */
export function locationsInMessage(body: string): Location[] | undefined {
  try {
    const outer: unknown = JSON.parse(body);
    const inner = fromTopic.safeParse(outer).data?.Message;
    return notification
      .parse(inner === undefined ? outer : JSON.parse(inner))
      .filter(({ eventName }) => CHANGES_BYTES.test(eventName))
      .map(({ s3 }) => ({ bucket: s3.bucket.name, path: decodeKey(s3.object.key) }));
  } catch {
    return undefined;
  }
}
