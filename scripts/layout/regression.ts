import type { Model, Signs } from '../../layout/models/logistic.ts';

export interface Example {
  signs: Signs;
  isYes: boolean;
  weight: number;
}

const ROUNDS = 12;

/** Logistic regression by Newton's method. `penalty` pulls the weights towards 0, so that a rare sign cannot decide alone. */
export function fit(examples: Example[], penalty: number): Model {
  const names = Object.keys(examples[0]!.signs);
  const rows = examples.map(({ signs }) => [1, ...names.map((name) => Number(signs[name]))]);
  let weights = rows[0]!.map(() => 0);
  for (let round = 0; round < ROUNDS; round++) {
    // Each equation is a row of the Hessian, followed by the gradient.
    const equations = weights.map((weight, i) => [...weights.map((_, j) => (i === j ? penalty : 0)), penalty * weight]);
    examples.forEach(({ isYes, weight }, index) => {
      const row = rows[index]!;
      const chance = 1 / (1 + Math.exp(-row.reduce((odds, value, i) => odds + value * weights[i]!, 0)));
      row.forEach((value, i) => {
        if (value === 0) return;
        const equation = equations[i]!;
        row.forEach((other, j) => (equation[j]! += weight * chance * (1 - chance) * value * other));
        equation[row.length]! += weight * (chance - Number(isYes)) * value;
      });
    });
    const step = solve(equations);
    weights = weights.map((weight, i) => weight - step[i]!);
  }
  const [bias, ...rest] = weights.map((weight) => Math.round(weight * 100) / 100);
  return { bias: bias!, weights: Object.fromEntries(names.map((name, i) => [name, rest[i]])) };
}

/** The matrix is positive definite, so elimination needs no pivots. */
function solve(equations: number[][]): number[] {
  equations.forEach((pivot, i) => {
    for (const equation of equations) {
      const factor = equation === pivot ? 0 : equation[i]! / pivot[i]!;
      pivot.forEach((value, j) => (equation[j]! -= factor * value));
    }
  });
  return equations.map((equation, i) => equation.at(-1)! / equation[i]!);
}
