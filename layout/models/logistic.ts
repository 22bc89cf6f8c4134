/** What speaks for or against a decision, by name. Each is about 0 where it is absent and about 1 where it is plain. */
export type Signs<Name extends string = string> = Record<Name, number | boolean>;

/** A logistic regression, as `scripts/layout` fits it. */
export interface Model<Name extends string = string> {
  bias: number;
  weights: Partial<Record<Name, number>>;
}

/** The logarithm of the odds: above 0, the answer is more likely yes. */
export function oddsOf<Name extends string>({ bias, weights }: Model<Name>, signs: Signs<Name>): number {
  let odds = bias;
  for (const name in signs) odds += (weights[name] ?? 0) * Number(signs[name]);
  return odds;
}

/** 0 up to `from`, 1 from `to` on, and rising evenly between them. `to` may be the lower one. */
export function ramp(value: number, from: number, to: number): number {
  return Math.min(Math.max((value - from) / (to - from), 0), 1) || 0;
}
