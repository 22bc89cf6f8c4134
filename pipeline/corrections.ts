import { classOf, knownLabel, labelNamed, NO_CLASS } from '../classifier/labels.ts';
import { labelsOf, modelFor, type ModelContext } from '../classifier/model-choice.ts';
import { UsageError } from '../core/errors.ts';
import { correctedLabels } from '../store/models.ts';

export class UnknownLabel extends UsageError {}

/** The labels that a person can choose from. */
export async function labelsToChoose(context: ModelContext): Promise<string[]> {
  const known = [...labelsOf(await modelFor(context)), ...(await correctedLabels(context.store))];
  return [...new Set(known)].filter((label) => classOf(label) !== NO_CLASS);
}

/** The label that a person means. One that is not known is taken for a slip, unless it is said to be new. */
export async function labelMeant(given: string, isNew: boolean, context: ModelContext): Promise<string> {
  const known = await labelsToChoose(context);
  const label = isNew ? labelNamed(given, known) : knownLabel(given, known);
  if (label) return label;
  throw new UnknownLabel(
    `There is no label ${JSON.stringify(given)}. Start it with --new ("new" in the API), or choose from: ${known.join(', ')}, ${NO_CLASS}.`,
  );
}
