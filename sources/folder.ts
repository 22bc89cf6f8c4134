import { createHash } from 'node:crypto';
import { createReadStream, existsSync, type Stats } from 'node:fs';
import { link, mkdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { DocumentKey, FileFacts, Location } from '../core/document.ts';
import { Failure, FileChanged, messageOf } from '../core/errors.ts';
import type { Settings } from '../core/settings.ts';
import { identityOf, isMissing, vacantFolderAt } from './folder-listing.ts';
import { isUnread, UNREAD, type KnownVersion, type WritableSource } from './source.ts';

/** Hashing this much takes a moment, so such a file gets its MD5 even when it is over the limit. */
const ALWAYS_HASHED_BYTES = 64 * 2 ** 20;

const unreadHashOf = ({ size, mtime }: Stats): string => `${UNREAD}${size}-${mtime.getTime()}`;

const cannotRead = (why: string, cause?: unknown): Failure =>
  new Failure('source-unavailable', `The file cannot be read: ${why}`, { cause, retryable: false });

/** The size is that of the bytes that were hashed, since the file may have been rewritten after its size was asked for. */
async function hashed(path: string): Promise<Pick<FileFacts, 'hash' | 'size'>> {
  const [stream, md5] = [createReadStream(path), createHash('md5')];
  await pipeline(stream, md5);
  return { hash: md5.digest('hex'), size: stream.bytesRead };
}

/** Gives undefined if there is no such file. */
async function fromFile<Result>(path: string, read: (facts: Stats) => Promise<Result>): Promise<Result | undefined> {
  try {
    const facts = await stat(path);
    return facts.isFile() ? await read(facts) : undefined;
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw cannotRead(messageOf(error), error);
  }
}

export class FolderSource implements WritableSource {
  readonly #mostBytesHashed: number;

  constructor({ maxFileSize }: Pick<Settings, 'maxFileSize'>) {
    this.#mostBytesHashed = Math.max(maxFileSize, ALWAYS_HASHED_BYTES);
  }

  look({ path }: Location, known?: KnownVersion): Promise<FileFacts | undefined> {
    return fromFile(path, async (facts) => {
      const { size, mtime: modifiedAt } = facts;
      const isHashed = size <= this.#mostBytesHashed || (known?.size === size && !isUnread(known.hash));
      return {
        ...(isHashed ? await hashed(path) : { hash: unreadHashOf(facts), size }),
        modifiedAt,
        identity: identityOf(facts),
      };
    });
  }

  async read({ path, hash, size }: DocumentKey & { size: number }): Promise<Buffer> {
    // The size first: the file may have grown past the limit since it was looked at.
    const bytes = await fromFile(path, async (facts) => facts.size === size && !isUnread(hash) && readFile(path));
    if (bytes && createHash('md5').update(bytes).digest('hex') === hash) return bytes;
    // Following a change would remove the row. When a whole folder has gone, only the sweep may, under its guard.
    const folder = dirname(path);
    if (bytes === undefined && (!existsSync(folder) || vacantFolderAt(folder)))
      throw cannotRead('its folder is missing or empty. If the file was deleted, "docai sync" removes its row.');
    throw new FileChanged();
  }

  async stream({ path, hash }: DocumentKey): Promise<Readable> {
    const found = await fromFile(path, async (facts) =>
      isUnread(hash) ? unreadHashOf(facts) : (await hashed(path)).hash,
    );
    if (found !== hash) throw new FileChanged();
    return createReadStream(path);
  }

  async put({ path }: Location, file: string, overwrite: boolean): Promise<boolean> {
    try {
      await mkdir(dirname(path), { recursive: true });
      // Either way the file appears whole or not at all.
      await (overwrite ? rename : link)(file, path);
      return true;
    } catch (error) {
      // The last two: a folder has the file's name, or a file has a folder's.
      if (['EEXIST', 'EISDIR', 'ENOTDIR'].includes((error as { code: string }).code)) return false;
      throw error;
    }
  }

  remove({ path }: Location): Promise<void> {
    return rm(path, { force: true });
  }
}
