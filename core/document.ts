import { v5 as uuid } from 'uuid';

/** The `bucket` of files on disk. No S3 bucket can have this name. */
export const LOCAL_BUCKET = '_local';

export interface Location {
  bucket: string;
  /** The object key, or the absolute path of a file on disk. */
  path: string;
}

/** One version of a file, and one row. */
export interface DocumentKey extends Location {
  id: string;
  hash: string;
}

/** What the sender of a file has said of it, such as a customer's number. */
export type UserMetadata = Record<string, string>;

/** What a look at a location found there. */
export interface FileFacts {
  hash: string;
  size: number;
  modifiedAt: Date;
  /** Of a file on disk: it differs once the file has been written to, or another has been put in its place. */
  identity?: string;
  /** Of an object: its user metadata, if it has any. */
  user?: UserMetadata;
}

export const STATUSES = ['complete', 'degraded', 'refused', 'failed', 'pending'] as const;
export type Status = (typeof STATUSES)[number];

/** The id is derived, so that racing writers agree on it. */
export function documentKey({ bucket, path }: Location, hash: string): DocumentKey {
  return { id: uuid(`${bucket}\0${path}\0${hash}`, uuid.URL), bucket, path, hash };
}

/** Stands between the path of a file and the name of one inside it. */
export const INSIDE = '!/';

/** The id follows from the parent's, so a real key with this path and these bytes still has another. */
export function childKey(parent: DocumentKey, path: string, hash: string): DocumentKey {
  return { id: uuid(`${path}\0${hash}`, parent.id), bucket: parent.bucket, path, hash };
}

/** The location as a user would type it. */
export function addressOf({ bucket, path }: Location): string {
  return bucket === LOCAL_BUCKET ? path : `s3://${bucket}/${path}`;
}
