import type { Classification } from '../core/classification.ts';
import { matchCues, withCues, type Cues } from './cues.ts';
import { featuresOf, withLineFeatures, wordsOf } from './features.ts';
import { classesOf, classOf, NO_CLASS } from './labels.ts';
import { logitsOf, softmax, type Model } from './model.ts';

/** Below this probability a guess misleads more than it helps. Among a few classes it takes more. */
export const MIN_SCORE = 0.3;
/** A kind, such as lease, is named when it holds more than this share of its class's probability. */
const MIN_KIND_SHARE = 0.5;
const CANDIDATES = 3;
const DECIDING_WORDS = 8;

/** The class of a text, in Markdown or plain; no class when the model is unsure or the text fits none. */
export function classify(model: Model & { cues?: Cues[] }, text: string): Classification {
  const features = withLineFeatures(featuresOf(text), text);
  if (features.size === 0)
    return { classes: [], score: 0, details: { model: model.version, review: true, candidates: [] } };

  const matches = matchCues(model.cues ?? [], text);
  const { labels, probabilities } = withCues(model.labels, softmax(logitsOf(model, features)), matches);
  const { label, ranked } = answerOf(labels, probabilities);
  const candidates = ranked
    .filter(({ name }) => name !== NO_CLASS)
    .slice(0, CANDIDATES)
    .map(({ name, probability }) => ({ label: name, score: rounded(probability) }));
  const details = { model: model.version, review: label === NO_CLASS, candidates };
  if (label === NO_CLASS) return { classes: [], score: 0, details };
  const { probability, likeliestLabel } = ranked[0]!;
  const cueWords = matches.find((match) => match.label === labels[likeliestLabel])?.words ?? [];
  const learnedWords = likeliestLabel < model.labels.length ? decidingWords(model, features, likeliestLabel) : [];
  const words = [...new Set([...cueWords, ...learnedWords])].slice(0, DECIDING_WORDS);
  return { classes: classesOf(label), score: rounded(probability), details: { ...details, words } };
}

/** As one label, which is `NO_CLASS` for no answer. */
export function answerFor(model: Model & { cues?: Cues[] }, text: string): string {
  return classify(model, text).classes.join('/') || NO_CLASS;
}

/** The label to give, which is `NO_CLASS` for no answer, and all classes from the likeliest down. */
export function answerOf(labels: string[], probabilities: Float64Array): { label: string; ranked: RankedClass[] } {
  const ranked = rankClasses(labels, probabilities);
  const { name, probability, likeliestLabel } = ranked[0]!;
  if (name === NO_CLASS || probability <= Math.max(MIN_SCORE, 2 / (ranked.length + 1)))
    return { label: NO_CLASS, ranked };
  return {
    label: probabilities[likeliestLabel]! > probability * MIN_KIND_SHARE ? labels[likeliestLabel]! : name,
    ranked,
  };
}

export interface RankedClass {
  name: string;
  /** The sum over the class and its kinds. */
  probability: number;
  /** An index into the model's labels. */
  likeliestLabel: number;
}

function rankClasses(labels: string[], probabilities: Float64Array): RankedClass[] {
  const classes = new Map<string, RankedClass>();
  probabilities.forEach((probability, label) => {
    const name = classOf(labels[label]!);
    const entry = classes.get(name) ?? { name, probability: 0, likeliestLabel: label };
    entry.probability += probability;
    if (probability > probabilities[entry.likeliestLabel]!) entry.likeliestLabel = label;
    classes.set(name, entry);
  });
  return [...classes.values()].sort((a, b) => b.probability - a.probability);
}

function decidingWords(model: Model, features: Map<string, number>, label: number): string[] {
  const support = new Map<string, number>();
  for (const [feature, value] of features) {
    const offset = model.offsets.get(feature);
    const words = offset === undefined ? undefined : wordsOf(feature);
    if (words) support.set(words, (support.get(words) ?? 0) + model.weights[offset! + label]! * value);
  }
  return [...support]
    .filter(([, amount]) => amount > 0)
    .sort((a, b) => b[1] - a[1])
    .slice(0, DECIDING_WORDS)
    .map(([words]) => words);
}

function rounded(probability: number): number {
  return Math.round(probability * 10_000) / 10_000;
}
