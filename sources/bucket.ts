import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { Client, InvalidBucketNameError, S3Error } from 'minio';
import type { DocumentKey, FileFacts, Location } from '../core/document.ts';
import { Failure, FileChanged, messageOf, UsageError } from '../core/errors.ts';
import { isUnder, stemOf } from '../core/prefix.ts';
import { retrying } from '../core/retrying.ts';
import type { Settings } from '../core/settings.ts';
import { listKeys } from './bucket-keys.ts';
import { emptyListing, type Listing, type WritableSource } from './source.ts';

const SILENCE_LIMIT_MS = 60_000;
const DENIED = ['AccessDenied', 'InvalidAccessKeyId', 'SignatureDoesNotMatch', 'ExpiredToken'];

/** The client has no time-out of its own. */
function transportFor(secure: boolean): Pick<typeof http, 'request'> {
  const request = (options: https.RequestOptions, onResponse: (response: IncomingMessage) => void) => {
    const sent = (secure ? https : http).request({ ...options, timeout: SILENCE_LIMIT_MS }, onResponse);
    return sent.on('timeout', () => sent.destroy(new Error(`no answer in ${SILENCE_LIMIT_MS / 1000} s`)));
  };
  return { request: request as typeof http.request };
}

const codeOf = (error: unknown): string => (error instanceof S3Error ? (error.code ?? '') : '');
const isFolderMarker = (key: string, size: number): boolean => key.endsWith('/') && size === 0;

export class BucketSource implements WritableSource {
  readonly #client: Client;
  readonly #origin: string;
  readonly #retries: number;

  constructor({ s3: { endpoint, ...credentials }, retries }: Pick<Settings, 's3' | 'retries'>) {
    this.#retries = retries;
    if (!endpoint) {
      throw new UsageError(
        'Buckets need S3_ENDPOINT (such as http://localhost:9000 or https://s3.amazonaws.com), ' +
          'AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.',
      );
    }
    const useSSL = endpoint.protocol === 'https:';
    this.#origin = endpoint.origin;
    this.#client = new Client({
      endPoint: endpoint.hostname,
      port: Number(endpoint.port) || undefined,
      useSSL,
      transport: transportFor(useSSL),
      // Its own retry logs to the console, and leaves out socket errors.
      retryOptions: { disableRetry: true },
      ...credentials,
    });
  }

  look({ bucket, path }: Location): Promise<FileFacts | undefined> {
    return this.#retrying(bucket, async () => {
      try {
        const { etag, size, lastModified } = await this.#client.statObject(bucket, path);
        return isFolderMarker(path, size) ? undefined : { hash: etag, size, modifiedAt: lastModified };
      } catch (error) {
        // A missing bucket gives the same answer as a missing key, and must not read as a deletion.
        if (codeOf(error) !== 'NotFound') throw error;
        if (await this.#client.bucketExists(bucket)) return undefined;
        throw this.#noSuchBucket(bucket);
      }
    });
  }

  read({ size, ...key }: DocumentKey & { size: number }): Promise<Buffer> {
    return this.#retrying(key.bucket, async () => {
      const response = await this.#get(key);
      const bytes = Buffer.allocUnsafeSlow(size);
      let received = 0;
      for await (const chunk of response as AsyncIterable<Buffer>) {
        chunk.copy(bytes, received);
        received += chunk.length;
      }
      if (received !== size) throw new Error(`got ${received} of ${size} bytes`);
      return bytes;
    });
  }

  stream(key: DocumentKey): Promise<IncomingMessage> {
    return this.#retrying(key.bucket, () => this.#get(key));
  }

  async put({ bucket, path }: Location, file: string, overwrite: boolean): Promise<boolean> {
    if (!overwrite && (await this.look({ bucket, path }))) return false;
    return this.#retrying(bucket, async () => {
      try {
        // A store that knows this header also stops a writer who came after the look.
        await this.#client.fPutObject(bucket, path, file, overwrite ? {} : { 'If-None-Match': '*' });
        return true;
      } catch (error) {
        await this.#client.removeIncompleteUpload(bucket, path).catch(() => {});
        if (codeOf(error) === 'PreconditionFailed') return false;
        throw error;
      }
    });
  }

  remove({ bucket, path }: Location): Promise<void> {
    return this.#retrying(bucket, () => this.#client.removeObject(bucket, path));
  }

  async *pages(bucket: string, prefix: string): AsyncGenerator<Listing> {
    let token: string | undefined;
    do {
      const { objects, next } = await this.#retrying(bucket, () =>
        listKeys(this.#client, bucket, stemOf(prefix), token),
      );
      const files = objects.filter(({ key, size }) => isUnder(key, prefix) && !isFolderMarker(key, size));
      yield { ...emptyListing(), files: files.map(({ key, hash }) => ({ bucket, path: key, listed: { hash } })) };
      token = next;
    } while (token);
  }

  async #get({ bucket, path, hash }: DocumentKey): Promise<IncomingMessage> {
    const response = (await this.#client.getObject(bucket, path).catch((error) => {
      throw codeOf(error) === 'NoSuchKey' ? new FileChanged() : error;
    })) as IncomingMessage;
    if (response.headers.etag?.replaceAll('"', '') === hash) return response;
    response.destroy();
    throw new FileChanged();
  }

  #retrying<Result>(bucket: string, request: () => Promise<Result>): Promise<Result> {
    const explained = () => request().catch((error) => Promise.reject(this.#explain(error, bucket)));
    return retrying(explained, { retries: this.#retries });
  }

  #explain(error: unknown, bucket: string): Error {
    if (error instanceof FileChanged || error instanceof UsageError) return error;
    if (error instanceof InvalidBucketNameError) return new UsageError(`"${bucket}" is not a valid bucket name.`);
    if (codeOf(error) === 'NoSuchBucket') return this.#noSuchBucket(bucket);
    if (DENIED.includes(codeOf(error))) {
      return new UsageError(
        `${this.#origin} denied access to the bucket "${bucket}" (${codeOf(error)}). ` +
          'Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and that they may list the bucket and get its objects, and for the web pages also put and delete them.',
      );
    }
    const message = `The object store at ${this.#origin} cannot be read: ${messageOf(error)}`;
    return new Failure('source-unavailable', message, { cause: error });
  }

  #noSuchBucket(bucket: string): UsageError {
    return new UsageError(`There is no bucket "${bucket}" at ${this.#origin}.`);
  }
}
