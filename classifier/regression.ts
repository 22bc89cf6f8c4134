import { softmax } from './model.ts';
import { seededRandom, shuffled } from './random.ts';

/** A text as a sparse vector. `offsets` say where each feature's weights, one per label, start. */
export interface Sample {
  label: number;
  offsets: Int32Array;
  values: Float32Array;
}

const MIN_EPOCHS = 6;
/** A few examples need more passes than thousands do. */
const MIN_STEPS = 5_000;
const FIRST_LEARNING_RATE = 0.5;
const BIAS_RATE_SHARE = 0.02;
/** Hiding features at random spreads the weight over every cue, since a real document shows only some of them. */
const DROPOUT = 0.5;

/** Multinomial logistic regression by stochastic gradient descent. The same samples give the same weights. */
export function fitRegression(
  samples: Sample[],
  labelCount: number,
  featureCount: number,
): { weights: Float32Array; biases: Float64Array } {
  const weights = new Float32Array(featureCount * labelCount);
  const biases = new Float64Array(labelCount);
  const random = seededRandom(1);
  const epochs = Math.max(MIN_EPOCHS, Math.ceil(MIN_STEPS / samples.length));

  for (let epoch = 0; epoch < epochs; epoch++) {
    const rate = FIRST_LEARNING_RATE * (1 - epoch / epochs);
    for (const sample of shuffled(samples, random)) {
      const values = sample.values.map((value) => (random() < DROPOUT ? 0 : value / (1 - DROPOUT)));
      const errors = softmax(sampleLogits({ ...sample, values }, weights, biases));
      errors[sample.label]! -= 1;
      for (let index = 0; index < values.length; index++) {
        const step = rate * values[index]!;
        if (step === 0) continue;
        const offset = sample.offsets[index]!;
        for (let label = 0; label < labelCount; label++) weights[offset + label]! -= step * errors[label]!;
      }
      for (let label = 0; label < labelCount; label++) biases[label]! -= rate * BIAS_RATE_SHARE * errors[label]!;
    }
  }
  return { weights, biases };
}

export function sampleLogits({ offsets, values }: Sample, weights: Float32Array, biases: Float64Array): Float64Array {
  const logits = biases.slice();
  for (let index = 0; index < values.length; index++) {
    const value = values[index]!;
    if (value === 0) continue;
    const offset = offsets[index]!;
    for (let label = 0; label < logits.length; label++) logits[label]! += weights[offset + label]! * value;
  }
  return logits;
}
