import { checkDatabase } from '../../../steps/check-database.ts';
import { chooseModel, modelChoices, storedModels } from '../../../store/models.ts';
import { EXIT, NotFound } from '../../exit.ts';
import type { Run } from '../../program.ts';
import { commandLine, printable } from '../../terminal.ts';
import { withSharedStore } from '../../../pipeline/with-store.ts';

export const run: Run<{ bucket?: string }> = async ([wanted], { bucket = '' }, settings) => {
  const version = await withSharedStore(settings, async (store) => {
    await checkDatabase(store, settings);
    const own = (await storedModels(store)).filter((model) => model.bucket === bucket);
    const inUse = (await modelChoices(store)).get(bucket);
    const chosen =
      wanted === undefined
        ? own.find((model) => model.version === inUse)?.replaces
        : wanted === 'shipped'
          ? ''
          : own.find((model) => model.version === wanted)?.version;
    if (chosen === undefined) {
      const owner = bucket ? `the bucket ${bucket}` : 'all buckets';
      throw new NotFound(
        printable(
          wanted
            ? `There is no model ${wanted} for ${owner}.`
            : `No trained model is in use for ${owner}, so there is none to go back from.`,
        ),
      );
    }
    await chooseModel(store, bucket, chosen);
    return chosen;
  });
  const name = version ? `Model ${version}` : bucket ? 'The model for all buckets' : 'The shipped model';
  console.log(
    `${name} is in use again. To classify the stored documents with it: ${commandLine('backfill classification')}`,
  );
  return EXIT.done;
};
