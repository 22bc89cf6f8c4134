import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { LOCAL_BUCKET } from '../core/document.ts';
import { Failure, FileChanged, messageOf, UsageError } from '../core/errors.ts';
import type { Listing, Source } from './source.ts';

const isMissing = (error: unknown): boolean => ['ENOENT', 'ENOTDIR'].includes((error as { code: string }).code);
const cannotRead = (error: unknown): Failure =>
  new Failure('source-unavailable', `The file cannot be read: ${messageOf(error)}`, { cause: error, retryable: false });

export const folderSource: Source = {
  async look({ path }) {
    try {
      const facts = await stat(path);
      if (!facts.isFile()) return undefined;
      const md5 = createHash('md5');
      await pipeline(createReadStream(path), md5);
      return { hash: md5.digest('hex'), size: facts.size, modifiedAt: facts.mtime };
    } catch (error) {
      if (isMissing(error)) return undefined;
      throw cannotRead(error);
    }
  },

  async read({ path, hash, size }) {
    // The size first: the file may have grown past the limit since it was looked at.
    const bytes = await stat(path)
      .then((facts) => (facts.size === size ? readFile(path) : undefined))
      .catch((error) => (isMissing(error) ? undefined : Promise.reject(cannotRead(error))));
    if (!bytes || createHash('md5').update(bytes).digest('hex') !== hash) throw new FileChanged();
    return bytes;
  },
};

/** A file, or all files under a folder, in name order. Links are followed. `ignored` is docai's own data. */
export async function listPath(given: string, ignored?: string): Promise<Listing> {
  const listing: Listing = { files: [], skipped: [], unreadable: [] };
  const root = resolve(given);
  await stat(root).catch((error) => {
    throw new UsageError(isMissing(error) ? `There is no file or folder ${given}.` : messageOf(error));
  });

  async function visit(path: string, ancestors: string[]): Promise<void> {
    try {
      const facts = await stat(path);
      if (facts.isFile()) listing.files.push({ bucket: LOCAL_BUCKET, path });
      else if (facts.isDirectory()) await visitFolder(path, ancestors);
      else listing.skipped.push({ address: path, why: 'not a regular file' });
    } catch (error) {
      // Node puts U+FFFD for the bytes of a name that is not UTF-8, and then cannot find the file.
      if (path.includes('\uFFFD'))
        listing.unreadable.push({ address: path, message: 'The name is not UTF-8. Rename it.' });
      else if (isMissing(error)) listing.skipped.push({ address: path, why: 'broken link' });
      else listing.unreadable.push({ address: path, message: messageOf(error) });
    }
  }

  async function visitFolder(path: string, ancestors: string[]): Promise<void> {
    const real = await realpath(path);
    if (ancestors.includes(real)) return void listing.skipped.push({ address: path, why: 'link to a folder above' });
    for (const name of (await readdir(path)).sort()) {
      const child = join(path, name);
      if (child === ignored) continue;
      if (name.startsWith('.')) listing.skipped.push({ address: child, why: 'hidden' });
      else await visit(child, [...ancestors, real]);
    }
  }

  await visit(root, []);
  return listing;
}
