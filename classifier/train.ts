import { createHash } from 'node:crypto';
import { UsageError } from '../core/errors.ts';
import { featuresOf } from './features.ts';
import { classOf, softmax, type ModelFile } from './model.ts';
import { fitRegression, sampleLogits, type Sample } from './regression.ts';

export interface Example {
  /** A class, a kind of one (`contract/lease`), or `NO_CLASS`. */
  label: string;
  text: string;
  /** Copies of one document share an origin, so that none is used to test a model that learned from another. */
  origin?: string;
  /** Generated text teaches, but is too easy to show how far a score can be trusted. */
  generated?: boolean;
}

const MIN_TEXTS_PER_FEATURE = 2;
const MAX_FEATURES = 32_000;
const FOLDS = 3;
/** The factors on the logits that calibration chooses from: 0.25 to 4. */
const SHARPNESSES = Array.from({ length: 41 }, (_, step) => 2 ** (step / 10 - 2));
const MAX_BYTE = 127;

/** Learns a model with calibrated scores from labelled texts. The same examples give the same file. */
export function train(examples: Example[]): ModelFile {
  const labels = [...new Set(examples.map(({ label }) => label))].sort();
  if (labels.length < 2) throw new UsageError('Training needs examples of at least two labels.');

  const { terms, samples } = vectorise(examples, labels);
  const sharpness = calibrate(examples, samples, labels, terms.length);
  const { weights, biases } = fitRegression(samples, labels.length, terms.length);

  // The stored weights include the IDF, so that classifying needs only the counts.
  const kept = terms
    .map(({ feature, idf }, index) => {
      const row = weights.subarray(index * labels.length, (index + 1) * labels.length).map((weight) => weight * idf);
      return { feature, row, strength: row.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0) };
    })
    .sort((a, b) => b.strength - a.strength)
    .slice(0, MAX_FEATURES);
  const unit = (kept[0]?.strength ?? 0) / MAX_BYTE;
  const bytes = Int8Array.from(kept.flatMap(({ row }) => Array.from(row, (weight) => Math.round(weight / unit))));
  return {
    format: 1,
    trainedOn: digestOf(examples),
    labels,
    biases: Array.from(biases, (bias) => Number((bias * sharpness).toFixed(4))),
    weightUnit: Number((unit * sharpness).toPrecision(5)),
    features: kept.map(({ feature }) => feature),
    weights: Buffer.from(bytes.buffer).toString('base64'),
  };
}

/** Changes with the examples and, through a sample of them, with the way that text becomes features. */
export function digestOf(examples: Example[]): string {
  const sampled = examples.filter((_, index) => index % 50 === 0).map(({ text }) => featuresOf(text));
  return createHash('sha256')
    .update(JSON.stringify(examples))
    .update(sampled.flatMap((features) => [...features].map(([name, value]) => name + value.toFixed(4))).join())
    .digest('hex');
}

function vectorise(
  examples: Example[],
  labels: string[],
): { terms: { feature: string; idf: number }[]; samples: Sample[] } {
  const seen = new Map<string, { texts: number; offset: number; idf: number }>();
  const counted = examples.map(({ text }) => {
    const features = featuresOf(text);
    const entries = Array.from(features.keys(), (feature) => {
      let entry = seen.get(feature);
      if (!entry) seen.set(feature, (entry = { texts: 0, offset: -1, idf: 0 }));
      entry.texts++;
      return entry;
    });
    return { entries, values: Float32Array.from(features.values()) };
  });

  const terms: { feature: string; idf: number }[] = [];
  for (const [feature, entry] of seen) {
    if (entry.texts < MIN_TEXTS_PER_FEATURE) continue;
    entry.offset = terms.length * labels.length;
    // The root keeps a word that marks a whole class from counting for much less than a rare one.
    entry.idf = Math.sqrt(1 + Math.log(examples.length / entry.texts));
    terms.push({ feature, idf: entry.idf });
  }

  const samples = counted.map(({ entries, values }, index) => {
    const known = entries.filter(({ offset }) => offset >= 0);
    return {
      label: labels.indexOf(examples[index]!.label),
      offsets: Int32Array.from(known, ({ offset }) => offset),
      values: values.filter((_, at) => entries[at]!.offset >= 0).map((value, at) => value * known[at]!.idf),
    };
  });
  return { terms, samples };
}

/** Temperature scaling: the factor on the logits that best predicts the classes of texts left out of training. */
function calibrate(examples: Example[], samples: Sample[], labels: string[], featureCount: number): number {
  const folds = foldsOf(examples);
  const classes = labels.map(classOf);
  const trials: { logits: Float64Array; truth: string }[] = [];
  for (let fold = 0; fold < FOLDS; fold++) {
    const heldOut = samples.filter((_, index) => folds[index] === fold);
    const rest = samples.filter((_, index) => folds[index] !== fold);
    if (heldOut.length === 0 || rest.length === 0) continue;
    const { weights, biases } = fitRegression(rest, labels.length, featureCount);
    for (const sample of heldOut) {
      trials.push({ logits: sampleLogits(sample, weights, biases), truth: classes[sample.label]! });
    }
  }

  const loss = (sharpness: number) =>
    trials.reduce((sum, { logits, truth }) => {
      const probabilities = softmax(logits.map((logit) => logit * sharpness));
      return sum - Math.log(probabilities.reduce((mass, p, label) => (classes[label] === truth ? mass + p : mass), 0));
    }, 0);
  return SHARPNESSES.reduce((best, sharpness) => (loss(sharpness) < loss(best) ? sharpness : best), 1);
}

/** Deals each label's origins out to the folds in turn. Generated examples are in none. */
function foldsOf(examples: Example[]): (number | undefined)[] {
  const originsByLabel = new Map<string, Map<string, number>>();
  return examples.map(({ label, text, origin = text, generated }) => {
    if (generated) return undefined;
    const origins = originsByLabel.get(label) ?? new Map<string, number>();
    originsByLabel.set(label, origins);
    if (!origins.has(origin)) origins.set(origin, origins.size % FOLDS);
    return origins.get(origin);
  });
}
