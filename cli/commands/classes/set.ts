import { classesOf, NO_CLASS } from '../../../classifier/labels.ts';
import { UsageError } from '../../../core/errors.ts';
import { labelMeant } from '../../../pipeline/corrections.ts';
import { checkDatabase } from '../../../steps/check-database.ts';
import { EXIT } from '../../exit.ts';
import { findDocument } from '../../find-document.ts';
import { handOffChanges } from '../../hand-offs.ts';
import type { Run } from '../../program.ts';
import { displayName, printable } from '../../terminal.ts';
import { withSharedStore } from '../../../pipeline/with-store.ts';

export const run: Run<{ new?: boolean; clear?: boolean; bucket?: string }> = async (
  [name = '', given],
  options,
  settings,
) => {
  if ((given === undefined) !== Boolean(options.clear)) throw new UsageError('Give either a label or --clear.');
  const summary = await withSharedStore(settings, async (store) => {
    await checkDatabase(store, settings);
    const document = await findDocument(store, name, options.bucket);
    if (given === undefined) {
      await store.correct(document, { classes: null });
      return `${displayName(document)} has the model's class again.`;
    }
    const label = await labelMeant(given, Boolean(options.new), { store, settings, bucket: document.bucket });
    await store.correct(document, { classes: classesOf(label) });
    return `${displayName(document)} ${label === NO_CLASS ? 'now has no class' : `is now ${printable(classesOf(label).join(', '))}`}.`;
  });
  console.log(summary);
  await handOffChanges(settings);
  return EXIT.done;
};
