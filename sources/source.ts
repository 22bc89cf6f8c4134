import type { Readable } from 'node:stream';
import type { DocumentKey, FileFacts, Location } from '../core/document.ts';

/** Something that a listing found and that is not a document. */
export interface Skipped {
  address: string;
  why:
    | 'left out'
    | 'hidden'
    | 'temporary or system file'
    | 'not a regular file'
    | 'broken link'
    | 'link to a folder above'
    | 'listed under another name';
}

/** Something that may hold documents, but cannot be read. */
export interface Unreadable {
  address: string;
  message: string;
}

/** With what the listing tells of it: a bucket gives the hash, and a folder what `stat` says, with times in milliseconds. */
export interface ListedFile extends Location {
  listed?: { hash: string } | { size: number; modifiedAt: number; touchedAt: number; identity: string };
}

/** All that was found, or a page of it. */
export interface Listing {
  files: ListedFile[];
  skipped: Skipped[];
  unreadable: Unreadable[];
}

export function emptyListing(): Listing {
  return { files: [], skipped: [], unreadable: [] };
}

/** The start of the hash of a file on disk that is too large to be read. Its size and time follow. */
export const UNREAD = 'unread-';
export const isUnread = (hash: string): boolean => hash.startsWith(UNREAD);

/** The version that a location's row is about. */
export type KnownVersion = Pick<FileFacts, 'hash' | 'size'>;

/** Where bytes come from. */
export interface Source {
  /**
   * What is at the location now; undefined when there is no file. A file on disk that is far too large is not hashed,
   * unless it may be the `known` version, which was.
   */
  look(location: Location, known?: KnownVersion): Promise<FileFacts | undefined>;
  /** The bytes of this very version. Throws `FileChanged` when the location holds another, or none. */
  read(key: DocumentKey & { size: number }): Promise<Buffer>;
}

/** What the web server needs besides. */
export interface WritableSource extends Source {
  /** Like `read`, for a file of any size. */
  stream(key: DocumentKey): Promise<Readable>;
  /** Puts a file from this machine's disk there. False if there is one already, and it may not be replaced. */
  put(location: Location, file: string, overwrite: boolean): Promise<boolean>;
  remove(location: Location): Promise<void>;
}
