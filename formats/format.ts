import type { Sharp } from 'sharp';
import type { ExtractionSettings } from '../core/extraction.ts';
import type { MemberLister } from './members/member.ts';
import type { PagedReader, Reader } from './reader.ts';

/** A file whose type is not known yet. */
export interface UnknownFile {
  bytes: Buffer;
  /** The first kilobyte, with one character for each byte. */
  head: string;
  /** In lower case, with its dot. */
  extension: string;
}

/** Draws a page as a viewer shows it, with at most `maxPixels`. `number` counts from 1. */
export type Renderer = (
  bytes: Buffer,
  number: number,
  maxPixels: number,
  settings: ExtractionSettings,
) => Promise<Sharp>;

/** Every command imports the declarations, so they load their readers only when a file needs them. */
export interface Format<Type extends string = string> {
  type: Type;
  /** Raise it when the reader gives another result for the same file. `backfill` then reads these files again. */
  version: number;
  /** Whether the file is of this type. It may throw a `Refusal` for a related type that is not supported. */
  sniff(file: UnknownFile): boolean | Promise<boolean>;
  read: PagedReader;
  render?: Renderer;
  /** Lists the files inside the file, which get rows of their own. */
  members?: MemberLister;
  /** It holds nothing but files, so it is refused when those cannot be listed. */
  isArchive?: true;
  /** The format has no place for a signature. Any other format is `unchecked` until signatures/ can search it. */
  cannotBeSigned?: true;
}

/** For a reader that cannot stop between pages: the whole file counts as page 1. */
export function asOnePage(load: () => Promise<Reader>): PagedReader {
  return async (bytes, context) => context.pages.readWhole(async () => (await load())(bytes, context));
}
