/** A value in a text, from `start` up to `end`. */
export interface Found {
  start: number;
  end: number;
  value: string;
}

export const overlapsAny = (found: Found, others: readonly Found[]): boolean =>
  others.some(({ start, end }) => start < found.end && end > found.start);
