import type { IncomingMessage } from 'node:http';
import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { InvalidBucketNameError, S3Error, type Client } from 'minio';
import { addressOf, type DocumentKey, type FileFacts, type Location } from '../core/document.ts';
import { Failure, FileChanged, messageOf, UsageError } from '../core/errors.ts';
import { leftOutBy, stemsToList, type FileFilter } from '../core/file-filter.ts';
import { isUnder } from '../core/prefix.ts';
import type { Settings } from '../core/settings.ts';
import { createBucketClient, putWhole, uploadOf } from './bucket-client.ts';
import { listKeys, type ListedKey } from './bucket-keys.ts';
import { isLitter } from '../core/litter.ts';
import { OutagePause, type Waiter } from './outage-pause.ts';
import { emptyListing, type Listing, type WritableSource } from './source.ts';
import { userMetadataIn } from './user-metadata.ts';

const DENIED = ['AccessDenied', 'InvalidAccessKeyId', 'SignatureDoesNotMatch', 'ExpiredToken', 'InvalidToken'];
const WRONG_REGION = ['PermanentRedirect', 'MovedPermanently', 'AuthorizationHeaderMalformed'];
/** An object that is encrypted with its owner's key gives InvalidRequest. */
const OBJECT_DENIED = /^(?:AccessDenied|AllAccessDisabled|SignatureDoesNotMatch|InvalidRequest|KMS\..*)$/;
/** Only a store that is at work gives these. */
const SIGNS_OF_LIFE = [...DENIED, 'NoSuchBucket', 'NoSuchKey', 'InvalidObjectState', 'InvalidRange'];
/** A key comes first among those that begin with it. The rest is room for stores that sort in another way. */
const KEYS_TO_FIND_ONE = 100;

const codeOf = (error: unknown): string => (error instanceof S3Error ? (error.code ?? '') : '');
const isFolderMarker = ({ key, size }: Pick<ListedKey, 'key' | 'size'>): boolean => key.endsWith('/') && size === 0;
const isLitterKey = (key: string): boolean => isLitter(posix.basename(key));

export class BucketSource implements WritableSource {
  readonly #client: Client;
  readonly #origin: string;
  readonly #pause: OutagePause;
  readonly #filter: FileFilter;
  /** By bucket. A store can fail all reads while it still lists, so an object that was fine is the better probe. */
  readonly #lastRead = new Map<string, string>();

  constructor({ s3, filter, retries }: Pick<Settings, 's3' | 'filter' | 'retries'>, waiter?: Waiter) {
    const { endpoint } = s3;
    if (!endpoint) {
      throw new UsageError(
        'Buckets need S3_ENDPOINT, such as http://localhost:9000 or https://s3.eu-west-1.amazonaws.com.',
      );
    }
    this.#origin = endpoint.origin;
    this.#client = createBucketClient(endpoint, s3);
    this.#filter = filter;
    this.#pause = new OutagePause(retries, waiter);
  }

  async look(location: Location): Promise<FileFacts | undefined> {
    if (isLitterKey(location.path)) return undefined;
    const found = await this.#send(location.bucket, () => this.#head(location));
    return found && !isFolderMarker({ key: location.path, size: found.size }) ? found : undefined;
  }

  read({ size, ...key }: DocumentKey & { size: number }): Promise<Buffer> {
    return this.#send(key.bucket, async () => {
      const response = await this.#get(key);
      const bytes = Buffer.allocUnsafeSlow(size);
      let received = 0;
      for await (const chunk of response as AsyncIterable<Buffer>) {
        chunk.copy(bytes, received);
        received += chunk.length;
      }
      if (received !== size) throw new Error(`got ${received} of ${size} bytes`);
      this.#lastRead.set(key.bucket, key.path);
      return bytes;
    });
  }

  stream(key: DocumentKey): Promise<IncomingMessage> {
    return this.#send(key.bucket, () => this.#get(key));
  }

  async put(location: Location, file: string, overwrite: boolean): Promise<boolean> {
    const upload = await uploadOf(file);
    let wasSent = false;
    return this.#send(location.bucket, async () => {
      // Not every store knows If-None-Match. After a try whose answer was lost, the file that is there may be this one.
      const there = overwrite ? undefined : await this.#head(location);
      if (there) return wasSent && there.hash === upload.md5.toString('hex');
      wasSent = true;
      try {
        await putWhole(this.#client, location, upload, overwrite);
        return true;
      } catch (error) {
        if (codeOf(error) === 'PreconditionFailed') return false;
        throw error;
      }
    });
  }

  remove({ bucket, path }: Location): Promise<void> {
    return this.#send(bucket, () => this.#client.removeObject(bucket, path));
  }

  async *pages(bucket: string, prefix: string): AsyncGenerator<Listing> {
    const isLeftOut = leftOutBy(this.#filter);
    const stems = stemsToList(this.#filter, prefix);
    if (stems.length === 0)
      yield { ...emptyListing(), skipped: [{ address: addressOf({ bucket, path: prefix }), why: 'left out' }] };
    for (const stem of stems) {
      let token: string | undefined;
      do {
        const { objects, next } = await this.#send(bucket, () =>
          listKeys(this.#client, bucket, { prefix: stem, token }),
        );
        const page = emptyListing();
        for (const { key, hash } of objects.filter(
          (object) => isUnder(object.key, prefix) && !isFolderMarker(object),
        )) {
          const file = { bucket, path: key, listed: { hash } };
          if (isLeftOut(file)) page.skipped.push({ address: addressOf(file), why: 'left out' });
          else if (isLitterKey(key)) page.skipped.push({ address: addressOf(file), why: 'temporary or system file' });
          else page.files.push(file);
        }
        yield page;
        token = next;
      } while (token);
    }
  }

  /** The first file of each folder, from the top down, since rights are usually given by folder. */
  async firstFiles(bucket: string, mostFolders: number): Promise<Location[]> {
    const isLeftOut = leftOutBy(this.#filter);
    const isTaken = (path: string): boolean => !isLeftOut({ bucket, path });
    const folders = stemsToList(this.#filter, '');
    const files: Location[] = [];
    for (const prefix of folders) {
      const page = await this.#send(bucket, () => listKeys(this.#client, bucket, { prefix, byFolder: true }));
      const first = page.objects.find(
        (object) => !isFolderMarker(object) && !isLitterKey(object.key) && isTaken(object.key),
      );
      if (first) files.push({ bucket, path: first.key });
      folders.push(...page.folders.filter(isTaken).slice(0, Math.max(0, mostFolders - folders.length)));
    }
    return files;
  }

  async #head({ bucket, path }: Location): Promise<FileFacts | undefined> {
    try {
      const { etag, size, lastModified, metaData } = await this.#client.statObject(bucket, path);
      return { hash: etag, size, modifiedAt: lastModified, ...(await userMetadataIn(metaData)) };
    } catch (error) {
      if (!(error instanceof S3Error)) throw error;
      // The answer to HEAD names no cause. A listing fails if the bucket is missing or the keys are wrong, neither of
      // which may read as a deletion, and it has the facts of an object that may not be read.
      const listed = await this.#listOne({ bucket, path });
      if (codeOf(error) === 'NotFound' || (!listed && codeOf(error) === 'AccessDenied')) return undefined;
      if (!listed) throw error;
      return { hash: listed.hash, size: listed.size, modifiedAt: new Date(listed.modifiedAt) };
    }
  }

  async #listOne({ bucket, path }: Location): Promise<ListedKey | undefined> {
    const { objects } = await listKeys(this.#client, bucket, { prefix: path, most: KEYS_TO_FIND_ONE });
    return objects.find(({ key }) => key === path);
  }

  async #get(key: DocumentKey): Promise<IncomingMessage> {
    const response = (await this.#client.getObject(key.bucket, key.path).catch(async (error) => {
      throw await this.#whyNotRead(key, error);
    })) as IncomingMessage;
    if (response.headers.etag?.replaceAll('"', '') === key.hash) return response;
    response.destroy();
    throw new FileChanged();
  }

  async #whyNotRead(key: DocumentKey, cause: unknown): Promise<unknown> {
    const code = codeOf(cause);
    const ownFailure = { cause, retryable: false };
    if (code === 'NoSuchKey') return new FileChanged();
    if (code === 'InvalidObjectState') {
      const message = 'The object is archived. Restore it in the object store, and then run "docai retry".';
      return new Failure('archived', message, ownFailure);
    }
    if (!OBJECT_DENIED.test(code)) return cause;
    // This throws if it is the bucket that is closed to these keys, which is no fault of the file.
    if ((await this.#listOne(key))?.hash !== key.hash) return new FileChanged();
    const message =
      `The bucket can be listed, but this object may not be read (${code}). ` +
      'Give the keys s3:GetObject on it, and the use of the key that encrypts it, if any. Then run "docai retry".';
    return new Failure('access-denied', message, ownFailure);
  }

  #send<Result>(bucket: string, request: () => Promise<Result>): Promise<Result> {
    const explained = () => request().catch((error) => Promise.reject(this.#explain(error, bucket)));
    return this.#pause.send(explained, () => this.#isUp(bucket));
  }

  async #isUp(bucket: string): Promise<boolean> {
    const path = this.#lastRead.get(bucket);
    try {
      if (path === undefined) await listKeys(this.#client, bucket, { prefix: '', most: 1 });
      else await buffer(await this.#client.getPartialObject(bucket, path, 0, 1));
      return true;
    } catch (error) {
      return SIGNS_OF_LIFE.includes(codeOf(error));
    }
  }

  #explain(error: unknown, bucket: string): Error {
    if (error instanceof FileChanged || error instanceof Failure) return error;
    // The client wraps what the credentials' provider throws.
    if (error instanceof Error && error.cause instanceof Failure) return error.cause;
    if (error instanceof InvalidBucketNameError) return new UsageError(`"${bucket}" is not a valid bucket name.`);
    if (codeOf(error) === 'NoSuchBucket') return new UsageError(`There is no bucket "${bucket}" at ${this.#origin}.`);
    if (WRONG_REGION.includes(codeOf(error))) {
      return new UsageError(
        `The bucket "${bucket}" is in another region (${messageOf(error)}). Name its region in S3_ENDPOINT or AWS_REGION.`,
      );
    }
    if (DENIED.includes(codeOf(error))) {
      return new UsageError(
        `${this.#origin} denied access to the bucket "${bucket}" (${codeOf(error)}). ` +
          'Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or the profile or role, and that they may list the bucket and get its objects, and for the web pages also put and delete them.',
      );
    }
    const message = `The object store at ${this.#origin} cannot be read: ${messageOf(error)}`;
    return new Failure('source-unavailable', message, { cause: error });
  }
}
