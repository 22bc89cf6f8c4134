import { sum } from '../../core/collections.ts';
import { sigmoid, UNFITTED } from '../../fields/ranker.ts';
import { Dice } from './dice.ts';

/** One choice among candidates. If none is right, the right answer is that there is no such field. */
export interface Contest {
  group: string;
  weight: number;
  candidates: { features: string[]; isRight: boolean }[];
}

const EPOCHS = 10;
/** The mean of the last epochs depends less on the order of the samples. */
const AVERAGED = 6;
const RATE = 0.25;
const SHRINKAGE = 0.004;
/** A word that fewer issuers use could be one issuer's name. */
const LEAST_GROUPS = { word: 5, other: 2 };

/** Maximises the chance of the right candidates together, by AdaGrad. */
export function fitWeights(contests: readonly Contest[]): Record<string, number> {
  const groups = new Map<string, Set<string>>();
  for (const { group, candidates } of contests)
    for (const { features } of candidates)
      for (const feature of features) {
        const seen = groups.get(feature) ?? groups.set(feature, new Set()).get(feature)!;
        if (seen.size < LEAST_GROUPS.word) seen.add(group);
      }
  const names = [...groups].flatMap(([name, { size }]) =>
    size >= LEAST_GROUPS[name.includes('~') ? 'word' : 'other'] ? name : [],
  );
  const ids = new Map(names.map((name, id) => [name, id]));
  const indexed = contests.map(({ weight, candidates }) => ({
    weight,
    rows: candidates.map(({ features, isRight }) => ({
      isRight,
      ids: features.map((name) => ids.get(name)).filter((id) => id !== undefined),
    })),
  }));
  const [weights, squares] = [new Float64Array(names.length), new Float64Array(names.length).fill(0.3)];
  const dice = new Dice(1);
  const means = new Float64Array(names.length);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const { weight, rows } of dice.shuffled(indexed)) {
      const odds = rows.map((row) =>
        Math.exp(
          Math.min(
            50,
            sum(row.ids, (id) => weights[id]!),
          ),
        ),
      );
      const all = 1 + sum(odds, (each) => each);
      const right = odds.reduce((total, each, at) => total + (rows[at]!.isRight ? each : 0), 0);
      const slopes = new Map<number, number>();
      for (const [at, row] of rows.entries()) {
        const slope = weight * ((row.isRight ? odds[at]! / right : 0) - odds[at]! / all);
        if (Math.abs(slope) > 1e-3) for (const id of row.ids) slopes.set(id, (slopes.get(id) ?? 0) + slope);
      }
      for (const [id, slope] of slopes) {
        squares[id]! += slope ** 2;
        weights[id]! += (RATE * (slope - SHRINKAGE * weight * weights[id]!)) / Math.sqrt(squares[id]!);
      }
    }
    if (epoch >= EPOCHS - AVERAGED) weights.forEach((weight, id) => (means[id]! += weight / AVERAGED));
  }
  return Object.fromEntries(
    names.flatMap((name, id) => (Math.abs(means[id]!) >= 0.02 ? [[name, Number(means[id]!.toFixed(2))]] : [])),
  );
}

export interface Trial {
  evidence: number[];
  isRight: boolean;
  /** The cells of one document are right or wrong together, so they share a weight. */
  weight?: number;
}

/** A logistic regression that stays near `prior` where the trials are few. */
export function fitCalibration(trials: readonly Trial[], prior: readonly number[] = UNFITTED): number[] {
  const PULL = 3;
  const weights = [...prior];
  for (let round = 0; round < 200; round++)
    for (const at of weights.keys()) {
      let [slope, bend] = [PULL * (prior[at]! - weights[at]!), PULL];
      for (const { evidence, isRight, weight = 1 } of trials) {
        const chance = sigmoid(evidence.reduce((score, each, index) => score + each * weights[index]!, 0));
        slope += weight * (Number(isRight) - chance) * evidence[at]!;
        bend += (weight * evidence[at]! ** 2) / 4;
      }
      weights[at]! += slope / bend;
    }
  return weights.map((weight) => Number(weight.toFixed(3)));
}
