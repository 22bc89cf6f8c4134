import { createHash } from 'node:crypto';
import { UsageError } from '../core/errors.ts';
import {
  choiceFor,
  chooseModel,
  correctedTexts,
  modelChoices,
  modelPart,
  saveModel,
  storedModels,
  type Trials,
} from '../store/models.ts';
import { adapt } from './adapt.ts';
import { assess, FEWEST_EXAMPLES, whyWorse, type Assessment } from './assessment.ts';
import { answerFor } from './classify.ts';
import { cuesOf } from './cues.ts';
import { classOf, labelNamed, NO_CLASS } from './labels.ts';
import { forgetModels, loadDefinitions, modelFor, type ModelContext } from './model-choice.ts';
import { parseModel } from './model.ts';
import { loadBackground, loadShippedModel } from './shipped-model.ts';
import { MAX_CHARACTERS, tokensOf } from './tokens.ts';
import type { Example } from './example.ts';

export interface Learned extends Assessment {
  version: string;
  corrections: number;
  warnings: string[];
  /** Why it is worse than the model in use. */
  worse?: string;
  isInUse: boolean;
}

const MAX_EXAMPLES = 20_000;

const digestOf = (text: string): string =>
  createHash('sha256').update(tokensOf(text).join(' ')).digest('base64url').slice(0, 12);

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
  const corrections = (await correctedTexts(store, bucket, MAX_CHARACTERS)).map(({ classes, text }) => ({
    label: classes.join('/') || NO_CLASS,
    text,
  }));
  const { examples, warnings } = distinct(filed, corrections, [...shipped.labels, ...defined.map(({ name }) => name)]);

  const lesson = { examples, definitions: defined, background, replace: replace || Boolean(definitions?.replace) };
  const { file, answers } = adapt(shipped, lesson, cuesOf(defined, background));
  const json = JSON.stringify({ ...file, definitions: definitions?.digest });
  const { version, labels } = parseModel(json);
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
  const worse = whyWorse(answered, {
    // It would get the examples that it has learned from all right.
    answers: examples.map(({ text, origin }) => trials[origin!] ?? answerFor(inUse, text)),
    lostLabels: lesson.replace
      ? []
      : Object.keys(summary?.labels ?? {}).filter((label) => !labels.includes(label) && classOf(label) !== NO_CLASS),
    summary,
  });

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
  return { version, ...assessment, corrections: corrections.length, warnings, worse, isInUse };
}

/** Each text once, or copies would be tested on each other. A correction wins against a folder. */
function distinct(
  filed: Example[],
  corrections: Example[],
  known: string[],
): { examples: Example[]; warnings: string[] } {
  const names = [...known];
  const byText = new Map<string, Example>();
  const warnings = new Set<string>();
  for (const [at, example] of [...filed, ...corrections].entries()) {
    if (tokensOf(example.text).length === 0) continue;
    const [label, origin] = [labelNamed(example.label, names), digestOf(example.text)];
    if (!names.includes(label)) names.push(label);
    const other = byText.get(origin)?.label ?? label;
    if (other !== label && at < filed.length)
      warnings.add(`The same text is filed as ${other} and as ${label}. It counts as ${label}.`);
    byText.set(origin, { label, text: example.text, origin });
  }
  if (byText.size === 0)
    throw new UsageError(
      'There is nothing to learn from. Give a folder that has a subfolder of documents for each label.',
    );
  if (byText.size > MAX_EXAMPLES)
    throw new UsageError(
      `There are ${byText.size} examples, and training takes ${MAX_EXAMPLES}. A few hundred for each label are enough.`,
    );
  return { examples: [...byText.values()], warnings: [...warnings] };
}
