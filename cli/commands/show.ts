import { membersOf } from '../../store/browse.ts';
import { fieldsOf } from '../../store/fields.ts';
import { findVersion } from '../../store/reports.ts';
import { describeDocument } from '../document-view.ts';
import { EXIT } from '../exit.ts';
import { findDocument } from '../find-document.ts';
import type { Run } from '../program.ts';
import { prepareToRead, withSharedStore } from '../../pipeline/with-store.ts';

const MEMBERS_LISTED = 50;

export const run: Run<{ bucket?: string; json?: boolean }> = async ([name = ''], { bucket, json }, settings) => {
  const { document, members, fields } = await withSharedStore(settings, async (store) => {
    await prepareToRead(store, settings);
    const key = await findDocument(store, name, bucket);
    const document = (await findVersion(store, key.id))!;
    const members = document.metadata.members && !json ? await membersOf(store, key, MEMBERS_LISTED) : [];
    return { document, members, fields: await fieldsOf(store, key) };
  });
  console.log(json ? JSON.stringify({ ...document, fields }) : describeDocument(document, members, fields));
  return EXIT.done;
};
