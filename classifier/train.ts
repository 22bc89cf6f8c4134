import { createHash } from 'node:crypto';
import { UsageError } from '../core/errors.ts';
import { bestSharpness, foldsOf, type Trial } from './calibration.ts';
import type { Example } from './example.ts';
import { featuresOf } from './features.ts';
import { classOf, indexesOf } from './labels.ts';
import { packModel, type ModelFile } from './model.ts';
import { fitRegression, sampleLogits } from './regression.ts';
import { vectorise, weightRows } from './vocabulary.ts';

const MIN_TEXTS_PER_FEATURE = 2;
const FOLDS = 3;
/** Small, since it ships with the package. */
const SIZE = { features: 32_000, bits: 8 } as const;

/** Learns a model from nothing, with calibrated scores. The same examples give the same file. */
export function train(examples: Example[]): ModelFile {
  const labels = [...new Set(examples.map(({ label }) => label))].sort();
  if (labels.length < 2) throw new UsageError('Training needs examples of at least two labels.');

  const { terms, vectors } = vectorise(
    examples.map(({ text }) => featuresOf(text)),
    labels.length,
    MIN_TEXTS_PER_FEATURE,
  );
  const samples = vectors.map((vector, index) => ({ ...vector, labels: [labels.indexOf(examples[index]!.label)] }));
  const folds = foldsOf(examples, FOLDS);
  const trials: Trial[] = [];
  for (let fold = 0; fold < FOLDS; fold++) {
    const fit = fitRegression(
      samples.filter((_, index) => folds[index] !== fold),
      labels.length,
      terms.length,
    );
    samples.forEach((sample, index) => {
      if (folds[index] === fold)
        trials.push({ logits: sampleLogits(sample, fit), right: indexesOf(classOf(examples[index]!.label), labels) });
    });
  }

  const { weights, biases } = fitRegression(samples, labels.length, terms.length);
  const learned = { labels, biases, rows: weightRows(terms, weights), sharpness: bestSharpness(trials) };
  return { ...packModel(learned, SIZE), trainedOn: digestOf(examples) };
}

/** Changes with the examples and, through a sample of them, with the way that text becomes features. */
export function digestOf(examples: Example[]): string {
  const sampled = examples.filter((_, index) => index % 50 === 0).map(({ text }) => featuresOf(text));
  return createHash('sha256')
    .update(JSON.stringify(examples))
    .update(sampled.flatMap((features) => [...features].map(([name, value]) => name + value.toFixed(4))).join())
    .digest('hex');
}
