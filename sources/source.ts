import type { DocumentKey, FileFacts, Location } from '../core/document.ts';

/** Something that a listing found and that is not a document. */
export interface Skipped {
  address: string;
  why: 'hidden' | 'not a regular file' | 'broken link' | 'link to a folder above';
}

/** Something that may hold documents, but cannot be read. */
export interface Unreadable {
  address: string;
  message: string;
}

export interface Listing {
  files: Location[];
  skipped: Skipped[];
  unreadable: Unreadable[];
}

/** Where bytes come from. */
export interface Source {
  /** What is at the location now; undefined when there is no file. */
  look(location: Location): Promise<FileFacts | undefined>;
  /** The bytes of this very version. Throws `FileChanged` when the location holds another, or none. */
  read(key: DocumentKey & { size: number }): Promise<Buffer>;
}
