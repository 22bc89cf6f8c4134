import { lstatSync, readdirSync, statSync, type Stats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { LOCAL_BUCKET } from '../core/document.ts';
import { messageOf, UsageError } from '../core/errors.ts';
import { leftOutBy } from '../core/file-filter.ts';
import { isLitter, isSystemEntry } from '../core/litter.ts';
import type { Settings } from '../core/settings.ts';
import { emptyListing, type ListedFile, type Listing, type Skipped } from './source.ts';

// Single files are asked about synchronously, since waiting for a thread would take ten times as long as the call.

const FILES_PER_PAGE = 1000;

export class NoSuchPath extends UsageError {}

const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? '';

/** A link that leads back to itself leads to no file, like any other broken link. */
export const isMissing = (error: unknown): boolean => ['ENOENT', 'ENOTDIR', 'ELOOP'].includes(codeOf(error));

/** Programs set the time of modification as they like, but not the inode or the time at which they changed it. */
export const identityOf = ({ ino, ctimeMs }: Stats): string => `${ino}:${ctimeMs}`;
export const touchedAtOf = (identity: string): number => Number(identity.split(':')[1]);

function listedFile(path: string, facts: Stats): ListedFile {
  const { size, mtime, ctimeMs } = facts;
  const listed = { size, modifiedAt: mtime.getTime(), touchedAt: ctimeMs, identity: identityOf(facts) };
  return { bucket: LOCAL_BUCKET, path, listed };
}

function whyNameIsSkipped(name: string): Skipped['why'] | undefined {
  if (name.startsWith('.')) return 'hidden';
  return isLitter(name) || isSystemEntry(name) ? 'temporary or system file' : undefined;
}

/**
 * A file, or all files under a folder, in name order, without docai's own data. Each folder is listed once. Links to
 * folders are followed last, so that a folder that is in the tree itself is listed under its own name.
 */
export async function* pagesOfPath(
  given: string,
  { dataDir, filter }: Pick<Settings, 'dataDir' | 'filter'>,
): AsyncGenerator<Listing> {
  const root = resolve(given);
  await stat(root).catch((error) => {
    throw isMissing(error) ? new NoSuchPath(`There is no file or folder ${given}.`) : new UsageError(messageOf(error));
  });
  const ownData = await realpath(dataDir).catch(() => dataDir);
  const isLeftOut = leftOutBy(filter, root);
  const visited = new Set<string>();
  const linkedFolders: string[] = [];
  let page = emptyListing();

  function noteError(address: string, error: unknown): undefined {
    if (!isMissing(error)) page.unreadable.push({ address, message: messageOf(error) });
    // Node puts U+FFFD for the bytes of a name that is not UTF-8, and then cannot find the file.
    else if (basename(address).includes('\uFFFD'))
      page.unreadable.push({ address, message: 'The name is not UTF-8. Rename it.' });
    else page.skipped.push({ address, why: 'broken link' });
  }

  /** Adds a file to the page, and says whether the path is a folder to go into now. */
  function add(path: string): boolean {
    try {
      const facts = statSync(path);
      if (facts.isFile()) page.files.push(listedFile(path, facts));
      else if (!facts.isDirectory()) page.skipped.push({ address: path, why: 'not a regular file' });
      else if (path !== root && lstatSync(path).isSymbolicLink()) linkedFolders.push(path);
      else return true;
    } catch (error) {
      noteError(path, error);
    }
    return false;
  }

  async function namesIn(folder: string): Promise<string[]> {
    const real = await realpath(folder);
    if (real === ownData && folder !== root) return [];
    if (visited.has(real)) {
      const why = folder.startsWith(real + sep) ? 'link to a folder above' : 'listed under another name';
      page.skipped.push({ address: folder, why });
      return [];
    }
    visited.add(real);
    return (await readdir(folder)).sort();
  }

  async function* visit(folder: string): AsyncGenerator<Listing> {
    for (const name of (await namesIn(folder).catch((error) => noteError(folder, error))) ?? []) {
      const child = join(folder, name);
      if (child === dataDir) continue;
      const why = isLeftOut({ bucket: LOCAL_BUCKET, path: child }) ? 'left out' : whyNameIsSkipped(name);
      if (why) page.skipped.push({ address: child, why });
      else if (add(child)) yield* visit(child);
      if (page.files.length < FILES_PER_PAGE) continue;
      yield page;
      page = emptyListing();
    }
  }

  if (add(root)) yield* visit(root);
  // The list grows while it is gone through.
  for (const folder of linkedFolders) yield* visit(folder);
  yield page;
}

/** One file as a listing would give it. It is `unknown` where the file system does not say, as under a closed folder. */
export function listOneFile(path: string): ListedFile | 'gone' | 'unknown' {
  try {
    const facts = statSync(path, { throwIfNoEntry: false });
    return facts?.isFile() ? listedFile(path, facts) : 'gone';
  } catch (error) {
    return isMissing(error) ? 'gone' : 'unknown';
  }
}

/**
 * What a share that is not mounted leaves behind: a folder with nothing to list, or a link that leads nowhere.
 * Gives the path if it is that, or else if the nearest thing above it that exists is.
 */
export function vacantFolderAt(path: string): string | undefined {
  try {
    lstatSync(path);
  } catch {
    return dirname(path) === path ? undefined : vacantFolderAt(dirname(path));
  }
  try {
    return readdirSync(path).every(whyNameIsSkipped) ? path : undefined;
  } catch (error) {
    return isMissing(error) && codeOf(error) !== 'ENOTDIR' ? path : undefined;
  }
}
