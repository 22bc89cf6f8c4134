import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { PassThrough, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Busboy } from '@fastify/busboy';
import { messageOf } from '../core/errors.ts';
import { formatSize } from '../core/sizes.ts';
import { Problem } from './problem.ts';

/** What a form adds to its file. */
const FORM_BYTES = 64 * 1024;

const FIELD_LIMITS = { count: 100, bytes: 16 * 1024 };

export interface IncomingFile {
  name: string | undefined;
  bytes: Readable;
  /** The form's other fields. Some may follow the file, so they are whole only once `bytes` has ended. */
  fields: Map<string, string>;
}

const tooLarge = (limit: number): Problem =>
  new Problem(413, `The file is over the limit of ${formatSize(limit)}. Split it, or raise DOCAI_MAX_FILE_SIZE.`, {
    code: 'too-large',
  });

/** The body itself, or the one file of a form. A fault of the file's stream leaves the request whole, to be answered. */
export async function fileIn(request: IncomingMessage, limit: number): Promise<IncomingFile> {
  if (Number(request.headers['content-length']) > limit + FORM_BYTES) throw tooLarge(limit);
  const bytes = new PassThrough();
  // A fault that comes before anyone reads is thrown to the first who does.
  bytes.on('error', () => {});
  const fields = new Map<string, string>();
  const unreadable = (error: unknown) => new Problem(400, `The upload cannot be read: ${messageOf(error)}.`);
  const type = request.headers['content-type'] ?? '';
  if (!/^multipart\/form-data/i.test(type)) {
    request.on('error', (error) => bytes.destroy(unreadable(error)));
    return { name: undefined, bytes: request.pipe(bytes), fields };
  }
  return new Promise<IncomingFile>((resolve, reject) => {
    const fail = (error: unknown): void => {
      bytes.destroy(unreadable(error));
      reject(unreadable(error));
    };
    try {
      const form = new Busboy({
        headers: { 'content-type': type },
        preservePath: true,
        limits: { files: 1, fields: FIELD_LIMITS.count, fieldSize: FIELD_LIMITS.bytes + 1 },
      });
      form.on('file', (_field, file, name) =>
        resolve({ name, bytes: file.on('error', fail).pipe(bytes, { end: false }), fields }),
      );
      const failForFields = (): void =>
        fail(
          `a form may have ${FIELD_LIMITS.count} fields beside its file, with ${formatSize(FIELD_LIMITS.bytes)} in all`,
        );
      let fieldBytes = 0;
      form.on('fieldsLimit', failForFields).on('field', (name = '', value) => {
        if ((fieldBytes += Buffer.byteLength(name + value)) > FIELD_LIMITS.bytes) return failForFields();
        // As HTTP joins a header that is repeated, and so an object's user metadata.
        fields.set(name, fields.has(name) ? `${fields.get(name)}, ${value}` : value);
      });
      form.on('filesLimit', () => fail('send one file with each request')).on('error', fail);
      form.on('finish', () => (bytes.end(), reject(unreadable('the form has no file'))));
      request.on('error', fail).pipe(form);
    } catch (error) {
      fail(error);
    }
  });
}

/** Gives the SHA-256. The file is on the disk when this returns. */
export async function save(bytes: Readable, path: string, limit: number): Promise<string> {
  const hash = createHash('sha256');
  let size = 0;
  async function* checked(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      if ((size += chunk.length) > limit) throw tooLarge(limit);
      hash.update(chunk);
      yield chunk;
    }
  }
  await pipeline(bytes, checked, createWriteStream(path, { flush: true }));
  return hash.digest('hex');
}
