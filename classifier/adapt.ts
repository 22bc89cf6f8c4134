import { groupBy } from '../core/collections.ts';
import { UsageError } from '../core/errors.ts';
import { bestSharpness, foldsOf, type Trial } from './calibration.ts';
import { answerOf } from './classify.ts';
import { matchCues, withCues, type Cues } from './cues.ts';
import type { Definition } from './definitions.ts';
import { featuresOf, withLineFeatures } from './features.ts';
import { Inheritance, type Judged } from './inheritance.ts';
import { classOf, MAX_LABELS } from './labels.ts';
import { logitsOf, packModel, softmax, type Model, type ModelFile } from './model.ts';
import { fitRegression, sampleLogits, type Sample } from './regression.ts';
import type { Example } from './example.ts';
import { vectorise, weightRows } from './vocabulary.ts';

export interface Lesson {
  /** Real documents. They are cross-validated, and calibrate the score. */
  examples: Example[];
  definitions: Definition[];
  /** Documents of the shipped labels, so that those are not forgotten. */
  background: Example[];
  replace: boolean;
}

export interface Adapted {
  file: ModelFile;
  /** For each example, the answer of a model that did not learn from it. */
  answers: string[];
}

const FOLDS = 5;
/** A label with fewer examples has them repeated, so that it holds its own against the background. */
const FEWEST_SHOWN = 20;
/** Up to so many examples, even a word that only one of them has is worth a weight. */
const FEW_EXAMPLES = 200;
const TAUGHT_FOR_LINES = 0.6;
const SIZE = { features: 120_000, bits: 16 } as const;

/** Learns a correction to a model, and gives the two as one. The same lesson gives the same file. */
export function adapt(base: Model, { examples, definitions, background, replace }: Lesson, cues: Cues[] = []): Adapted {
  const written = definitions.flatMap(({ name, examples }) => examples.map((text) => ({ label: name, text })));
  const real = [...examples, ...written];
  // A label that replaces the shipped ones starts from the one that its description sounds like.
  const described = definitions
    .filter(({ name }) => replace && !real.some(({ label }) => label === name))
    .map(({ name, description, keywords }): Judged => ({
      label: name,
      baseLogits: logitsOf(base, featuresOf([name, description, ...keywords].join('\n'))),
      isDescription: true,
    }));
  const { size } = new Set(real.map(({ label }) => label));
  if (size > MAX_LABELS) throw new UsageError(`There are ${size} labels, and a model takes ${MAX_LABELS}.`);

  // The real documents come first, so that an index means the same among them and among all.
  const all = [...real, ...background];
  const features = all.map(({ text }) => featuresOf(text));
  const baseLogits = features.map((each) => logitsOf(base, each));
  const judged = [...real.map(({ label }, at): Judged => ({ label, baseLogits: baseLogits[at]! })), ...described];
  const inheritance = new Inheritance(base.labels, judged, replace);
  const { labels } = inheritance;
  // Beside labels that have only composed examples, any real text's lines would speak for the taught ones.
  if (inheritance.taughtShare >= TAUGHT_FOR_LINES) all.forEach(({ text }, at) => withLineFeatures(features[at]!, text));
  const { terms, vectors } = vectorise(features, labels.length, examples.length > FEW_EXAMPLES ? 2 : 1);

  function learn(isLeftOut: (at: number) => boolean) {
    const carry = inheritance.carrier(judged.filter((_, at) => !isLeftOut(at)));
    const sampleOf = (at: number, label: string): Sample => ({
      ...vectors[at]!,
      labels: inheritance.rightFor(label),
      prior: carry(baseLogits[at]!),
    });
    const shown = [...groupBy(real.keys(), (at) => real[at]!.label)].flatMap(([label, indexes]) => {
      const kept = indexes.filter((at) => !isLeftOut(at)).map((at) => sampleOf(at, label));
      return Array.from({ length: kept.length && Math.ceil(FEWEST_SHOWN / kept.length) }, () => kept).flat();
    });
    const made = background.flatMap(({ label }, at) => {
      const name = inheritance.nameOf(label);
      return name ? [{ ...sampleOf(real.length + at, name), weight: inheritance.backgroundWeight(label) }] : [];
    });
    const fit = fitRegression([...shown, ...made], labels.length, terms.length);
    return { fit, carry, logitsAt: (at: number) => sampleLogits(sampleOf(at, ''), fit) };
  }

  const folds = foldsOf(examples, FOLDS);
  const trials: Trial[] = [];
  for (const fold of new Set(folds)) {
    const { logitsAt } = learn((at) => folds[at] === fold);
    examples.forEach(({ label }, at) => {
      if (folds[at] === fold) trials[at] = { logits: logitsAt(at), right: inheritance.rightFor(classOf(label)) };
    });
  }
  const sharpness = bestSharpness(trials, inheritance.trust ** -0.5);

  const { fit, carry } = learn(() => false);
  const rows = weightRows(terms, fit.weights);
  for (const [feature, offset] of base.offsets) {
    const inherited = carry(base.weights.subarray(offset, offset + base.labels.length));
    const learned = rows.get(feature);
    rows.set(
      feature,
      Float32Array.from(inherited, (weight, at) => weight * base.weightUnit + (learned?.[at] ?? 0)),
    );
  }
  const biases = carry(base.biases).map((bias, at) => bias + fit.biases[at]!);
  return {
    file: packModel({ labels, biases, rows, sharpness }, SIZE),
    answers: trials.map(({ logits }, at) => {
      const cued = withCues(
        labels,
        softmax(logits.map((logit) => logit * sharpness)),
        matchCues(cues, examples[at]!.text),
      );
      return answerOf(cued.labels, cued.probabilities).label;
    }),
  };
}
