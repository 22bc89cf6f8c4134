import { findVersion } from '../../store/reports.ts';
import { describeDocument } from '../document-view.ts';
import { EXIT } from '../exit.ts';
import { findDocument } from '../find-document.ts';
import type { Run } from '../program.ts';
import { prepareToRead, withSharedStore } from '../../pipeline/with-store.ts';

export const run: Run<{ bucket?: string; json?: boolean }> = async ([name = ''], { bucket, json }, settings) => {
  const document = await withSharedStore(settings, async (store) => {
    await prepareToRead(store, settings);
    return (await findVersion(store, (await findDocument(store, name, bucket)).id))!;
  });
  console.log(json ? JSON.stringify(document) : describeDocument(document));
  return EXIT.done;
};
