import { resolve } from 'node:path';
import { LOCAL_BUCKET, type DocumentKey, type FileFacts, type Location } from '../core/document.ts';
import type { Settings } from '../core/settings.ts';
import type { BucketSource } from './bucket.ts';
import { pagesOfPath } from './folder-listing.ts';
import { FolderSource } from './folder.ts';
import type { Waiter } from './outage-pause.ts';
import type { KnownVersion, Listing, Source, WritableSource } from './source.ts';

/** Splits `s3://bucket/key`. Not through URL, which would read `#`, `?` and `%` in the key as syntax. */
export function parseS3Address(address: string): Location | undefined {
  const [, bucket, path = ''] = /^s3:\/\/([^/]*)\/?(.*)$/is.exec(address) ?? [];
  return bucket === undefined ? undefined : { bucket, path };
}

/** What a user means by an `s3://` address, or by a path from the working folder. */
export function locationOf(input: string): Location {
  return parseS3Address(input) ?? { bucket: LOCAL_BUCKET, path: resolve(input) };
}

type SourceSettings = Pick<Settings, 's3' | 'filter' | 'dataDir' | 'retries' | 'maxFileSize'>;

/** Folders and buckets behind one face. The S3 client is loaded only when a bucket is named. */
export class Sources implements Source {
  readonly #settings: SourceSettings;
  readonly #waiter: Waiter | undefined;
  readonly #folders: FolderSource;
  #buckets: Promise<BucketSource> | undefined;

  /** With a `waiter`, calls wait while the object store is down. Without one they throw an `Outage` at once. */
  constructor(settings: SourceSettings, waiter?: Waiter) {
    this.#settings = settings;
    this.#waiter = waiter;
    this.#folders = new FolderSource(settings);
  }

  async look(location: Location, known?: KnownVersion): Promise<FileFacts | undefined> {
    return (await this.of(location)).look(location, known);
  }

  async read(key: DocumentKey & { size: number }): Promise<Buffer> {
    return (await this.of(key)).read(key);
  }

  /** The files under a path or an `s3://` prefix. It throws if the listing cannot go on. */
  async *pages(input: string): AsyncGenerator<Listing> {
    const prefix = parseS3Address(input);
    yield* prefix ? (await this.buckets()).pages(prefix.bucket, prefix.path) : pagesOfPath(input, this.#settings);
  }

  /** The files under paths and `s3://` prefixes, each once. */
  async list(inputs: string[], signal?: AbortSignal): Promise<Listing> {
    const listings: Listing[] = [];
    for (const input of inputs)
      for await (const page of this.pages(input)) {
        signal?.throwIfAborted();
        listings.push(page);
      }
    const files = listings.flatMap((listing) => listing.files);
    return {
      files: [...new Map(files.map((file) => [`${file.bucket}/${file.path}`, file])).values()],
      skipped: listings.flatMap((listing) => listing.skipped),
      unreadable: listings.flatMap((listing) => listing.unreadable),
    };
  }

  async of({ bucket }: Location): Promise<WritableSource> {
    return bucket === LOCAL_BUCKET ? this.#folders : this.buckets();
  }

  buckets(): Promise<BucketSource> {
    return (this.#buckets ??= import('./bucket.ts').then(
      ({ BucketSource }) => new BucketSource(this.#settings, this.#waiter),
    ));
  }
}
