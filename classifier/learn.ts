import { count } from '../core/collections.ts';
import { addressOf } from '../core/document.ts';
import {
  choiceFor,
  chooseModel,
  correctedTexts,
  modelChoices,
  modelPart,
  saveModel,
  storedModels,
  uncorrectedTexts,
  type Trials,
} from '../store/models.ts';
import { adapt } from './adapt.ts';
import { assess, FEWEST_EXAMPLES, whyWorse, type Assessment } from './assessment.ts';
import { answerFor } from './classify.ts';
import { cuesOf } from './cues.ts';
import { digestOf, distinct } from './distinct-examples.ts';
import { whyForgetful } from './forgetting.ts';
import { classOf, NO_CLASS } from './labels.ts';
import { forgetModels, loadDefinitions, modelFor, type ModelContext } from './model-choice.ts';
import { parseModel } from './model.ts';
import { loadBackground, loadShippedModel } from './shipped-model.ts';
import { MAX_CHARACTERS } from './tokens.ts';
import type { Example } from './example.ts';

export interface Learned extends Assessment {
  version: string;
  /** How many of the examples are corrections. */
  corrections: number;
  warnings: string[];
  /** Why it is worse than the model in use. */
  worse?: string;
  isInUse: boolean;
}

/** So many of the stored documents are tried with a new model. */
const DOCUMENTS_TRIED = 500;

/** Trains on filed examples and on people's corrections, and puts the model to use unless it is worse. */
export async function learn(
  filed: Example[],
  context: ModelContext,
  { force = false, replace = false } = {},
): Promise<Learned> {
  const { store, bucket } = context;
  const [shipped, background, definitions] = await Promise.all([
    loadShippedModel(),
    loadBackground(),
    loadDefinitions(context.settings),
  ]);
  const defined = definitions?.labels ?? [];
  const corrections = (await correctedTexts(store, bucket, MAX_CHARACTERS)).map(({ classes, text, ...location }) => ({
    label: classes.join('/') || NO_CLASS,
    text,
    name: addressOf(location),
  }));
  // A correction wins against a folder, and a later one against an earlier.
  const { examples, warnings } = distinct(
    [...filed, ...corrections],
    [...shipped.labels, ...defined.map(({ name }) => name)],
  );

  const lesson = { examples, definitions: defined, background, replace: replace || Boolean(definitions?.replace) };
  const cues = cuesOf(defined, background);
  const { file, answers } = adapt(shipped, lesson, cues);
  const json = JSON.stringify({ ...file, definitions: definitions?.digest });
  const model = parseModel(json);
  const { version, labels } = model;
  const answered = examples.map(({ label }, at) => ({ label, answer: answers[at]! }));
  const assessment = assess(answered);
  for (const { label, examples } of assessment.labels) {
    if (examples < FEWEST_EXAMPLES)
      warnings.push(`${label} has too few examples: ${examples}. Give it at least ${FEWEST_EXAMPLES}.`);
  }

  const choices = await modelChoices(store);
  const chosen = choiceFor(choices, bucket);
  const inUse = await modelFor(context);
  const trials = JSON.parse((chosen && (await modelPart(store, chosen, 'trials'))) || '{}') as Trials;
  const summary = (await storedModels(store)).find((model) => model.version === choices.get(bucket))?.summary;
  const origins = new Set(examples.map(({ origin }) => origin));
  const others = (await uncorrectedTexts(store, bucket, MAX_CHARACTERS, DOCUMENTS_TRIED))
    .filter((document) => choiceFor(choices, document.bucket) === chosen && !origins.has(digestOf(document.text)))
    .map(({ text, ...location }) => ({ name: addressOf(location), text }));
  const answersInUse = examples.map(({ label, text }) => ({ label, answer: answerFor(inUse, text) }));
  const worse =
    whyWorse(answered, {
      // It would get the examples that it has learned from all right.
      answers: examples.map(({ origin }, at) => trials[origin!] ?? answersInUse[at]!.answer),
      lostLabels: lesson.replace
        ? []
        : Object.keys(summary?.labels ?? {}).filter((label) => !labels.includes(label) && classOf(label) !== NO_CLASS),
      summary,
    }) ?? whyForgetful(others, inUse, { ...model, cues }, answersInUse);

  const isInUse = force || worse === undefined;
  if (isInUse && version !== choices.get(bucket)) {
    await saveModel(store, {
      bucket,
      version,
      replaces: choices.get(bucket) ?? '',
      summary: {
        examples: examples.length,
        accuracy: assessment.accuracy,
        labels: Object.fromEntries(assessment.labels.map(({ label, examples }) => [label, examples])),
      },
      trials: Object.fromEntries(examples.map(({ origin }, at) => [origin!, answers[at]!])),
      model: json,
    });
    await chooseModel(store, bucket, version);
    forgetModels(store);
  }
  return {
    version,
    ...assessment,
    corrections: count(examples, ({ name }) => name !== undefined),
    warnings,
    worse,
    isInUse,
  };
}
