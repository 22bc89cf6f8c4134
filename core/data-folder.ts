import { chmod, mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, UsageError } from './errors.ts';

const OWNER_ONLY = 0o700;
const FOLDERS = ['clickhouse', 'incoming', 'uploads'] as const;
const OWN_NAMES: readonly string[] = [...FOLDERS, 'socket'];

/**
 * Makes one of the folders in the data folder, and closes all of them to other users, also those of an earlier release.
 * A data folder that holds other things too, such as /tmp or a home, keeps its own mode.
 */
export async function makeInDataFolder(dataDir: string, name: (typeof FOLDERS)[number]): Promise<string> {
  const path = join(dataDir, name);
  await mkdir(path, { recursive: true, mode: OWNER_ONLY }).catch((error) => {
    throw new UsageError(`The data folder ${dataDir} cannot be created: ${messageOf(error)}`);
  });
  const names = await readdir(dataDir);
  const closed = FOLDERS.filter((folder) => names.includes(folder)).map((folder) => join(dataDir, folder));
  if (names.every((each) => OWN_NAMES.includes(each))) closed.push(dataDir);
  // The top of a volume belongs to root, and some file systems have no modes.
  await Promise.allSettled(closed.map((folder) => chmod(folder, OWNER_ONLY)));
  return path;
}
