/** A text to learn from. */
export interface Example {
  /** A class, a kind of one (`contract/lease`), or `NO_CLASS`. */
  label: string;
  text: string;
  /** Copies of one document share an origin, so that none is used to test a model that learned from another. */
  origin?: string;
  /** Generated text teaches, but is too easy to show how far a score can be trusted. */
  generated?: boolean;
}
