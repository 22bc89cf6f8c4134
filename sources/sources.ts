import { LOCAL_BUCKET, type DocumentKey, type FileFacts, type Location } from '../core/document.ts';
import type { Settings } from '../core/settings.ts';
import type { BucketSource } from './bucket.ts';
import { folderSource, listPath } from './folder.ts';
import type { Listing, Source } from './source.ts';

/** Splits `s3://bucket/key`. Not through URL, which would read `#`, `?` and `%` in the key as syntax. */
export function parseS3Address(address: string): Location | undefined {
  const [, bucket, path = ''] = /^s3:\/\/([^/]*)\/?(.*)$/is.exec(address) ?? [];
  return bucket === undefined ? undefined : { bucket, path };
}

/** Folders and buckets behind one face. The S3 client is loaded only when a bucket is named. */
export class Sources implements Source {
  readonly #settings: Pick<Settings, 's3' | 'dataDir'>;
  #buckets: Promise<BucketSource> | undefined;

  constructor(settings: Pick<Settings, 's3' | 'dataDir'>) {
    this.#settings = settings;
  }

  async look(location: Location): Promise<FileFacts | undefined> {
    return (await this.#sourceOf(location)).look(location);
  }

  async read(key: DocumentKey & { size: number }): Promise<Buffer> {
    return (await this.#sourceOf(key)).read(key);
  }

  /** The files under paths and `s3://` prefixes, each once. */
  async list(inputs: string[]): Promise<Listing> {
    const listings: Listing[] = [];
    for (const input of inputs) {
      const prefix = parseS3Address(input);
      listings.push(
        prefix
          ? await (await this.#bucketSource()).list(prefix.bucket, prefix.path)
          : await listPath(input, this.#settings.dataDir),
      );
    }
    const files = listings.flatMap((listing) => listing.files);
    return {
      files: [...new Map(files.map((file) => [`${file.bucket}/${file.path}`, file])).values()],
      skipped: listings.flatMap((listing) => listing.skipped),
      unreadable: listings.flatMap((listing) => listing.unreadable),
    };
  }

  async #sourceOf({ bucket }: Location): Promise<Source> {
    return bucket === LOCAL_BUCKET ? folderSource : this.#bucketSource();
  }

  #bucketSource(): Promise<BucketSource> {
    return (this.#buckets ??= import('./bucket.ts').then(({ BucketSource }) => new BucketSource(this.#settings.s3)));
  }
}
