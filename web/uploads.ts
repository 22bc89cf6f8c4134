import { randomUUID } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import PQueue from 'p-queue';
import { makeInDataFolder } from '../core/data-folder.ts';
import { addressOf, type DocumentKey, type Location } from '../core/document.ts';
import { Refusal } from '../core/errors.ts';
import { KeyedLock } from '../core/keyed-lock.ts';
import type { Settings } from '../core/settings.ts';
import { detectFileType } from '../formats/file-type.ts';
import { dueJobs } from '../pipeline/plan.ts';
import type { WritableSource } from '../sources/source.ts';
import { createOrFindRow } from '../steps/create-or-find-row.ts';
import { currentTwin } from '../store/browse.ts';
import type { Services } from './context.ts';
import { save, type IncomingFile } from './incoming-file.ts';
import { numberedNames } from './places.ts';
import { Problem } from './problem.ts';

/** On the same file system as the upload folder, so that a file gets there in one step. */
export const incomingFolder = ({ dataDir }: Settings): string => join(dataDir, 'incoming');

/** What to do when another file has the name. */
export type OnClash = 'refuse' | 'overwrite' | 'keep-both';

type Saved = Pick<IncomingFile, 'fields'> & { file: string; sha256: string };

/** A file waits on disk until its size, type and hash are known, so that one that is turned away leaves nothing. */
export class Uploads {
  readonly #services: Services;
  /** Telling a type takes the whole file in memory. */
  readonly #typeChecks = new PQueue({ concurrency: 1 });
  /** Uploads of the same bytes, or to the same name, go one after another, so that each sees what the last has stored. */
  readonly #sameBytes = new KeyedLock();
  readonly #sameName = new KeyedLock();

  constructor(services: Services) {
    this.#services = services;
  }

  async accept({ bytes, fields }: IncomingFile, location: Location, onClash: OnClash): Promise<DocumentKey> {
    const { settings } = this.#services;
    await makeInDataFolder(settings.dataDir, 'incoming');
    const file = join(incomingFolder(settings), randomUUID());
    try {
      const sha256 = await save(bytes, file, settings.maxFileSize);
      await this.#typeChecks
        .add(async () => detectFileType(await readFile(file), location.path))
        .catch((error) => {
          throw error instanceof Refusal ? new Problem(415, error.message, { code: error.code }) : error;
        });
      return await this.#sameBytes.holding(`${location.bucket} ${sha256}`, () =>
        this.#sameName.holding(addressOf(location), () => this.#store({ file, sha256, fields }, location, onClash)),
      );
    } finally {
      await rm(file, { force: true });
    }
  }

  async #store({ file, sha256, fields }: Saved, wanted: Location, onClash: OnClash): Promise<DocumentKey> {
    const { store, source, settings, worker } = this.#services;
    const twin = await currentTwin(store, wanted.bucket, sha256);
    // Its row may be behind: only a file that is really there counts.
    if (twin && (await source.look(twin))?.hash === twin.hash)
      throw new Problem(409, 'A file with the same bytes is there already.', { code: 'duplicate', id: twin.id });
    const target = await source.of(wanted);
    const location = await put(target, wanted, file, onClash);
    try {
      const document = await createOrFindRow(location, this.#services);
      if (!document) throw new Problem(410, 'The file was deleted as soon as it was stored.');
      await store.writeUpload(document, sha256, Object.fromEntries(fields));
      await worker.take(dueJobs([document], settings));
      return document;
    } catch (error) {
      // What it has replaced is gone, so it stays for the sweep to find.
      if (onClash !== 'overwrite')
        await target
          .remove(location)
          .then(() => createOrFindRow(location, this.#services))
          .catch(() => {});
      throw error;
    }
  }
}

/** Gives where the file went. */
async function put(target: WritableSource, wanted: Location, file: string, onClash: OnClash): Promise<Location> {
  for (const location of onClash === 'keep-both' ? numberedNames(wanted) : [wanted])
    if (await target.put(location, file, onClash === 'overwrite')) return location;
  throw new Problem(409, 'Another file has this name. Choose another, or add keepBoth=true or overwrite=true.', {
    code: 'name-taken',
  });
}
