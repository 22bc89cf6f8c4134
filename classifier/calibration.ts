import type { Example } from './example.ts';
import { softmax } from './model.ts';

/** What a model made of a text that it did not learn from. */
export interface Trial {
  logits: Float64Array;
  /** The labels that count as right. */
  right: number[];
}

/** The factors on the logits to choose from: 0.25 to 4. */
const SHARPNESSES = Array.from({ length: 41 }, (_, step) => 2 ** (step / 10 - 2));
/** A few trials that all went well must not make a model certain. */
const PULL_TOWARDS_USUAL = 2;

/** Temperature scaling: the factor on the logits that best predicts the trials. */
export function bestSharpness(trials: Trial[], usual = 1): number {
  const losses = SHARPNESSES.map((sharpness) =>
    trials.reduce(
      (sum, { logits, right }) => {
        const probabilities = softmax(logits.map((logit) => logit * sharpness));
        return sum - Math.log(right.reduce((mass, label) => mass + probabilities[label]!, 1e-9));
      },
      PULL_TOWARDS_USUAL * Math.log(sharpness / usual) ** 2,
    ),
  );
  return SHARPNESSES[losses.indexOf(Math.min(...losses))]!;
}

/** Deals each label's origins out to the folds in turn. Generated examples are in none. */
export function foldsOf(examples: readonly Example[], folds: number): (number | undefined)[] {
  const originsByLabel = new Map<string, Map<string, number>>();
  return examples.map(({ label, text, origin = text, generated }) => {
    if (generated) return undefined;
    const origins = originsByLabel.get(label) ?? new Map<string, number>();
    originsByLabel.set(label, origins);
    if (!origins.has(origin)) origins.set(origin, origins.size % folds);
    return origins.get(origin);
  });
}
