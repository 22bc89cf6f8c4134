import { classOf, NO_CLASS } from '../../../classifier/labels.ts';
import { labelsOf, loadDefinitions, modelFor } from '../../../classifier/model-choice.ts';
import { loadShippedModel } from '../../../classifier/shipped-model.ts';
import { choiceFor, modelChoices, storedModels } from '../../../store/models.ts';
import { EXIT } from '../../exit.ts';
import type { Run } from '../../program.ts';
import { alignColumns, percent, printable } from '../../terminal.ts';
import { prepareToRead, withSharedStore } from '../../../pipeline/with-store.ts';

export const run: Run<{ bucket?: string; json?: boolean }> = async (_words, { bucket = '', json }, settings) => {
  const [shipped, definitions] = await Promise.all([loadShippedModel(), loadDefinitions(settings)]);
  const { model, choices, stored } = await withSharedStore(settings, async (store) => {
    await prepareToRead(store, settings);
    return {
      model: await modelFor({ store, settings, bucket }),
      choices: await modelChoices(store),
      stored: await storedModels(store),
    };
  });
  const trained = stored.find(({ version }) => version === choiceFor(choices, bucket));
  const examplesOf = new Map(Object.entries(trained?.summary.labels ?? {}));
  const labels = labelsOf(model)
    .filter((name) => classOf(name) !== NO_CLASS)
    .map((name) => {
      const definition = definitions?.labels.find((label) => label.name === name);
      const examples = (examplesOf.get(name) ?? 0) + (definition?.examples.length ?? 0);
      return { name, shipped: shipped.labels.includes(name), examples, description: definition?.description ?? '' };
    });
  const models = stored.map(({ version, bucket, trainedAt, summary: { examples, accuracy } }) => ({
    version,
    bucket,
    trainedAt,
    examples,
    accuracy,
    inUse: choices.get(bucket) === version,
  }));
  if (json) {
    console.log(JSON.stringify({ model: model.version, labels, models }));
    return EXIT.done;
  }

  const labelRows = labels.map(({ name, shipped, examples, description }) => [
    printable(name),
    shipped ? 'shipped' : 'yours',
    String(examples || '-'),
    printable(description),
  ]);
  const modelRows = models.map((each) => [
    each.version,
    printable(each.bucket || 'all'),
    each.trainedAt,
    String(each.examples),
    percent(each.accuracy),
    each.inUse ? 'in use' : '',
  ]);
  console.log(
    [
      ...alignColumns([['LABEL', 'FROM', 'YOUR EXAMPLES', definitions ? 'DESCRIPTION' : ''], ...labelRows]),
      `\nModel ${model.version}${trained ? '' : ', as shipped'}${definitions ? `, with the labels of ${settings.labelsFile}` : ''}.`,
      ...(models.length > 0
        ? ['', ...alignColumns([['VERSION', 'BUCKET', 'TRAINED', 'EXAMPLES', 'ACCURACY', ''], ...modelRows])]
        : []),
    ].join('\n'),
  );
  return EXIT.done;
};
