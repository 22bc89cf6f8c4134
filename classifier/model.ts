import { createHash } from 'node:crypto';
import { z } from 'zod';

/** The label of examples that fit no class. A text that is most like them gets none. */
export const NO_CLASS = 'none';

const modelFile = z
  .object({
    format: z.literal(1),
    /** A digest of the examples, which tells whether the model is stale. */
    trainedOn: z.string(),
    /** `contract/lease` is a kind of `contract`. */
    labels: z.array(z.string().min(1)).min(2),
    biases: z.array(z.number()),
    /** What one step of a weight is worth. */
    weightUnit: z.number().nonnegative(),
    features: z.array(z.string()),
    /** Signed bytes in base64: for each feature, one per label. */
    weights: z.string(),
  })
  .refine((file) => file.biases.length === file.labels.length, 'There must be one bias per label')
  .refine(
    (file) => Buffer.byteLength(file.weights, 'base64') === file.features.length * file.labels.length,
    'There must be one weight per feature and label',
  );

export type ModelFile = z.infer<typeof modelFile>;

/** A linear model: a label's logit is its bias plus the weighted sum of a text's features. */
export interface LinearModel {
  labels: string[];
  biases: ArrayLike<number>;
  /** Where each feature's weights, one per label, start in `weights`. */
  offsets: Map<string, number>;
  weights: ArrayLike<number>;
  weightUnit: number;
}

export interface Model extends LinearModel {
  /** Derived from the content: equal versions give equal answers. */
  version: string;
  trainedOn: string;
}

/** Reads a model from the JSON of a `ModelFile`, and throws if that is not what it is. */
export function parseModel(json: string): Model {
  const parsed = modelFile.safeParse(JSON.parse(json));
  if (!parsed.success) throw new Error(`Not a classification model: ${z.prettifyError(parsed.error)}`);
  const { labels, biases, features, weights, weightUnit, trainedOn } = parsed.data;
  return {
    version: createHash('sha256').update(json.trim()).digest('hex').slice(0, 12),
    trainedOn,
    labels,
    biases,
    offsets: new Map(features.map((feature, index) => [feature, index * labels.length])),
    weights: new Int8Array(Buffer.from(weights, 'base64')),
    weightUnit,
  };
}

/** The class that a label belongs to: `contract` for `contract/lease`. */
export function classOf(label: string): string {
  return label.split('/', 1)[0]!;
}

export function logitsOf(model: LinearModel, features: Map<string, number>): Float64Array {
  const logits = Float64Array.from(model.biases);
  for (const [feature, value] of features) {
    const offset = model.offsets.get(feature);
    if (offset === undefined) continue;
    for (let label = 0; label < logits.length; label++) {
      logits[label]! += model.weights[offset + label]! * model.weightUnit * value;
    }
  }
  return logits;
}

export function softmax(logits: Float64Array): Float64Array {
  const highest = logits.reduce((a, b) => Math.max(a, b));
  const odds = logits.map((logit) => Math.exp(logit - highest));
  const total = odds.reduce((a, b) => a + b);
  return odds.map((value) => value / total);
}
