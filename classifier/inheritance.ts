import { classOf, indexesOf, isKindOf, NO_CLASS } from './labels.ts';
import { softmax } from './model.ts';

/** An example with the logits that the base model gives it. */
export interface Judged {
  label: string;
  baseLogits: Float64Array;
  isDescription?: boolean;
}

type Mix = [baseLabel: number, share: number][];

/** Where the shipped model is the only teacher, it counts in full. Beside examples of its own labels, this is best. */
const TRUST_BESIDE_EXAMPLES = 0.3;
/**
 * Real examples teach their labels all ordinary prose, and users bring none of what fits no label. So what the base
 * model says for that counts more, by this many times the trust that its other labels lose.
 */
const NO_CLASS_GAIN = 2;
/** A replaced label that holds this share of a user's label is that label under another name. */
const SAME_LABEL_SHARE = 0.2;
/** A description is weak evidence, so it must be clearer. */
const DESCRIBED_LABEL_SHARE = 0.6;
/** Of a shipped example, beside a user's. Nothing else teaches what fits no label, so those count in full. */
const BACKGROUND_WEIGHT = { usual: 0.3, noClass: 1, resembled: 0.03 };

/** How the labels of a new model start out from those of the base model. */
export class Inheritance {
  readonly labels: string[];
  /** The share of the labels that have examples of the user's. */
  readonly taughtShare: number;
  /** The factor on the base model's logits. */
  readonly trust: number;
  /** For each base label, what it is called now. A replaced one lives on as a kind of "none". */
  readonly #renamed = new Map<string, string>();
  /** The base labels that one of the user's new labels looks like. */
  readonly #resembled: Set<string>;
  readonly #baseLabels: string[];

  constructor(baseLabels: string[], examples: Judged[], replace: boolean) {
    this.#baseLabels = baseLabels;
    const ownLabels = [...new Set(examples.map(({ label }) => label))];
    const likeness = new Map(
      ownLabels.filter((label) => !baseLabels.includes(label)).map((label) => [label, this.#likeness(label, examples)]),
    );
    this.#resembled = new Set([...likeness.values()].flat().map(([at]) => baseLabels[at]!));
    for (const label of baseLabels) {
      const isKept = !replace || classOf(label) === NO_CLASS || ownLabels.some((own) => isKindOf(label, own));
      if (isKept || !this.#resembled.has(label)) this.#renamed.set(label, isKept ? label : `${NO_CLASS}/${label}`);
    }
    const learnable = ownLabels.filter(
      (label) => likeness.get(label)?.length || examples.some((each) => each.label === label && !each.isDescription),
    );
    this.labels = [...new Set([...this.#renamed.values(), ...learnable])].sort();

    const answers = this.labels.filter((label) => classOf(label) !== NO_CLASS);
    const taught = answers.filter((answer) =>
      examples.some(({ label, isDescription }) => !isDescription && isKindOf(answer, label)),
    );
    this.taughtShare = taught.length / Math.max(answers.length, 1);
    this.trust = 1 - (1 - TRUST_BESIDE_EXAMPLES) * this.taughtShare;
  }

  /** Undefined for a base label that one of the user's has taken over. */
  nameOf(baseLabel: string): string | undefined {
    return this.#renamed.get(baseLabel);
  }

  backgroundWeight(baseLabel: string): number {
    if (baseLabel === NO_CLASS) return BACKGROUND_WEIGHT.noClass;
    return this.#resembled.has(baseLabel) ? BACKGROUND_WEIGHT.resembled : BACKGROUND_WEIGHT.usual;
  }

  /**
   * Gives a function from the base model's logits, or from its weights for one feature, to the new model's. A new label
   * starts as a mix of the base labels that its examples look like.
   */
  carrier(examples: Judged[]): (base: ArrayLike<number>) => Float64Array {
    const mixes = this.labels.map((label): Mix => {
      const same = this.#baseLabels.findIndex((base) => this.#renamed.get(base) === label);
      return same >= 0 ? [[same, 1]] : this.#likeness(label, examples);
    });
    const trusts = this.labels.map((label) => (label === NO_CLASS ? 1 + NO_CLASS_GAIN * (1 - this.trust) : this.trust));
    return (base) =>
      Float64Array.from(
        mixes,
        (mix, label) => trusts[label]! * mix.reduce((sum, [at, share]) => sum + share * base[at]!, 0),
      );
  }

  rightFor(label: string): number[] {
    return indexesOf(label, this.labels);
  }

  /** The base labels that hold much of the probability of a label's examples. */
  #likeness(label: string, examples: Judged[]): Mix {
    const own = examples.filter((example) => example.label === label);
    const shares = new Float64Array(this.#baseLabels.length);
    for (const { baseLogits } of own)
      softmax(baseLogits).forEach((probability, at) => (shares[at]! += probability / own.length));
    const isDescribed = own[0]?.isDescription;
    const mix = [...shares.entries()].filter(([at, share]) =>
      isDescribed
        ? share >= DESCRIBED_LABEL_SHARE && classOf(this.#baseLabels[at]!) !== NO_CLASS
        : share >= SAME_LABEL_SHARE,
    );
    const total = mix.reduce((sum, [, share]) => sum + share, 0);
    return mix.map(([at, share]) => [at, share / total]);
  }
}
