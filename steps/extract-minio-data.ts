import { z } from 'zod';
import type { Location } from '../core/document.ts';
import { messageOf, UsageError } from '../core/errors.ts';
import { decodeKey } from '../sources/key-encoding.ts';

// The bucket and the ETag become Argo parameters as they are, so nothing in them may read as syntax.
const record = z.object({
  s3: z.object({
    bucket: z.object({ name: z.string().regex(/^[a-z0-9][\w.-]{1,254}$/i, 'not a bucket name') }),
    object: z.object({
      key: z.string().min(1),
      eTag: z
        .string()
        .transform((tag) => tag.replaceAll('"', ''))
        .pipe(z.string().regex(/^[\w.:+/=-]*$/, 'not an ETag'))
        .nullish(),
    }),
  }),
});
const records = z.tuple([record], 'exactly one record is expected');

/** The listen API gives `notification`; a webhook gives `Records`, which Argo nests under `body`. */
const envelope = z.object({
  notification: records.optional(),
  body: z.object({ Records: records }).optional(),
  Records: records.optional(),
});

export interface ObjectEvent extends Location {
  /** Empty for a deletion. Only for people to read: create-or-find-row looks for itself. */
  hash: string;
}

/** Reads the `minio_data` parameter: a notification as base64 JSON. */
export function extractMinioData(minioData: string): ObjectEvent {
  try {
    const { notification, body, Records } = envelope.parse(JSON.parse(Buffer.from(minioData, 'base64').toString()));
    const [first] = notification ?? body?.Records ?? Records ?? [];
    if (!first) throw new Error('it has neither "notification" nor "Records"');
    const { bucket, object } = first.s3;
    // The envelope decides, never the key: "a+b.pdf" is a valid key in both, and means two things.
    const path = notification ? object.key : decodeKey(object.key);
    return { bucket: bucket.name, path, hash: object.eTag ?? '' };
  } catch (error) {
    throw new UsageError(`minio_data is not a bucket notification as base64 JSON: ${describe(error)}`);
  }
}

function describe(error: unknown): string {
  if (error instanceof z.ZodError) return z.prettifyError(error);
  // A parser's message quotes its input, which may hold a token.
  return error instanceof SyntaxError ? 'it does not decode to JSON' : messageOf(error);
}
