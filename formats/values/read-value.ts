import { oneLine } from '../clean-text.ts';
import { withoutStruck } from '../marks.ts';
import { readDate } from './dates.ts';
import { readNumber } from './numbers.ts';
import type { ParsedValue } from './parsed-value.ts';

const LONGEST_VALUE = 60;

/** The number or date that is all of a text, apart from what is struck out. */
export function readValue(text: string): ParsedValue | undefined {
  const holding = withoutStruck(text);
  if (holding.length > LONGEST_VALUE) return undefined;
  const line = oneLine(holding);
  return readNumber(line) ?? readDate(line);
}
