/** The ways of writing that make the same text mean two things. */
export type Convention = 'decimal-point' | 'decimal-comma' | 'day-first' | 'month-first';

export const OPPOSITE: Record<Convention, Convention> = {
  'decimal-point': 'decimal-comma',
  'decimal-comma': 'decimal-point',
  'day-first': 'month-first',
  'month-first': 'day-first',
};

/** What a text says when it is read alone. */
export interface ParsedValue {
  /** What it means, unless its column shows one of the conventions in `meanings`. */
  value?: number | string;
  /** What an ambiguous text means under each convention. */
  meanings?: Partial<Record<Convention, number | string>>;
  /** An amount's ISO 4217 code, or its sign where several currencies share that. */
  currency?: string;
  /** The only convention under which it can be read. */
  shows?: Convention;
  /** It could be something else, such as the section `1.2` or the time `10.30`, so it says nothing about other columns. */
  weakly?: boolean;
}
