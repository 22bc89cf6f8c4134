// The model: for each field, a weight for each feature of a candidate. The candidates of a field compete with each
// other, and with the answer that the document has no such field, whose score is 0.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { groupBy, sum } from '../core/collections.ts';
import type { Field } from '../core/fields.ts';
import { packageFile } from '../core/package-files.ts';
import { squeezed } from './page/concepts.ts';
import { legibilitiesOf, placeOf, type Stretch } from './page/sheet.ts';

export interface Candidate {
  value: string;
  stretches: Stretch[];
  features: string[];
  /** Why its value may be wrong even if it is the right candidate. */
  doubt?: string;
}

/** By field. */
export type Candidates = Record<string, Candidate[]>;

export interface Model {
  weights: Record<string, Record<string, number>>;
  /** By scale, the weights of a value's evidence, fitted on documents that the ranking had not seen. */
  calibration: Record<string, number[]>;
  /** The words, and pairs of them, that several issuers have in their names and addresses. */
  words: string[];
}

export interface Ranked extends Candidate {
  /** Of its value, wherever that is printed. */
  chance: number;
}

export const MODEL_FILE = 'models/fields.json';
let shipped: (Model & { digest: string }) | undefined;

export function shippedModel(): Model & { digest: string } {
  if (shipped) return shipped;
  const json = readFileSync(packageFile(MODEL_FILE), 'utf8');
  return (shipped = { ...(JSON.parse(json) as Model), digest: createHash('sha256').update(json).digest('hex') });
}

export const sigmoid = (score: number): number => 1 / (1 + Math.exp(-score));

export const scoreOf = (model: Model, name: string, { features }: Candidate): number =>
  sum(features, (feature) => model.weights[name]?.[feature] ?? 0);

export const sameValueKey = (value: string): string =>
  /^-?\d+\.\d+$/.test(value) ? String(Number(value)) : /^-?\d+$/.test(value) ? value : squeezed(value);

/** One candidate for each value, the likeliest first. */
export function rank(model: Model, name: string, candidates: readonly Candidate[]): Ranked[] {
  const scored = candidates.map((candidate) => ({
    candidate,
    odds: Math.exp(Math.min(scoreOf(model, name, candidate), 50)),
  }));
  const all = 1 + sum(scored, ({ odds }) => odds);
  const likely = scored.filter(({ odds }) => odds > all * 1e-5).sort((a, b) => b.odds - a.odds);
  return Array.from(groupBy(likely, ({ candidate }) => sameValueKey(candidate.value)).values(), (same) => ({
    ...same[0]!.candidate,
    chance: sum(same, ({ odds }) => odds) / all,
  })).sort((a, b) => b.chance - a.chance);
}

/** A value that is less likely than this has no row. */
export const LEAST_CHANCE = 0.3;

export const isLikely = ({ confidence }: Field): boolean => confidence >= LEAST_CHANCE;

export interface Chosen extends Ranked {
  name: string;
  /** Of its words, where more is known of them than OCR's confidence. */
  legibilities?: number[];
}

/** A field before it has a confidence. The model has a scale for each kind of evidence. */
export interface Judged extends Omit<Field, 'confidence'> {
  scale: string;
  evidence: number[];
}

export function judged({
  name,
  value,
  stretches,
  doubt,
  chance,
  legibilities = legibilitiesOf(stretches),
}: Chosen): Judged {
  const bounded = Math.min(Math.max(chance, 1e-3), 1 - 1e-3);
  const allRight = legibilities.reduce((product, each) => product * each, 1);
  const evidence = [Math.log(bounded / (1 - bounded)), 1, Math.sign(legibilities.length), 4 * (1 - allRight)];
  return { name, value, ...placeOf(stretches), source: 'page', doubt, scale: name, evidence };
}

/** The scale of a ranked field whose confidence could not be fitted. */
export const UNFITTED = [0.7, 0, 0, -1];

export function confidenceOf(model: Model, { scale, evidence }: Pick<Judged, 'scale' | 'evidence'>): number {
  const weights = model.calibration[scale] ?? UNFITTED;
  return sigmoid(evidence.reduce((score, each, at) => score + each * weights[at]!, 0));
}

export function fieldOf(model: Model, { scale, evidence, ...field }: Judged): Field {
  const confidence = confidenceOf(model, { scale, evidence });
  return { ...field, confidence: field.doubt ? Math.min(confidence, 0.7) : confidence };
}
