import { resolve } from 'node:path';
import { validate as isUuid } from 'uuid';
import { addressOf, LOCAL_BUCKET } from '../../core/document.ts';
import { UsageError } from '../../core/errors.ts';
import { parseS3Address } from '../../sources/sources.ts';
import { findByPathEnd, findVersion } from '../../store/reports.ts';
import type { Store } from '../../store/store.ts';
import { describeDocument } from '../document-view.ts';
import { EXIT } from '../exit.ts';
import type { Run } from '../program.ts';
import { printable } from '../terminal.ts';
import { prepareToRead, withStore } from '../with-store.ts';

const CANDIDATES_LISTED = 10;

export const run: Run<{ bucket?: string; json?: boolean }> = async ([name = ''], { bucket, json }, settings) => {
  const document = await withStore(settings, async (store) => {
    await prepareToRead(store, settings);
    const id = isUuid(name) ? name : await idByPath(store, name, bucket);
    return id && findVersion(store, id);
  });
  if (!document || (bucket !== undefined && document.bucket !== bucket)) {
    console.error(`docai: There is no document with the id or path "${printable(name)}".`);
    return EXIT.failed;
  }
  console.log(json ? JSON.stringify(document) : describeDocument(document));
  return EXIT.done;
};

/** An address, a path from the working folder, or the end of a path, such as the file's name. */
async function idByPath(store: Store, name: string, bucket: string | undefined): Promise<string | undefined> {
  const address = parseS3Address(name);
  const exact = address ?? { bucket: LOCAL_BUCKET, path: resolve(name) };
  const [found] = (bucket ?? exact.bucket) === exact.bucket ? await store.currentStates([exact]) : [];
  if (found || address) return found?.id;

  const candidates = await findByPathEnd(store, name, { bucket, limit: CANDIDATES_LISTED });
  if (candidates.length <= 1) return candidates[0]?.id;
  const list = candidates.map((candidate) => `\n  ${candidate.id}  ${printable(addressOf(candidate))}`).join('');
  throw new UsageError(`Several documents end with "${printable(name)}". Name one by its id or its whole path:${list}`);
}
