import { oneLine } from '../clean-text.ts';
import { readDate } from './dates.ts';
import { readNumber } from './numbers.ts';
import type { ParsedValue } from './parsed-value.ts';

const LONGEST_VALUE = 60;

/** The number or date that is all of a text. */
export function readValue(text: string): ParsedValue | undefined {
  if (text.length > LONGEST_VALUE) return undefined;
  const line = oneLine(text);
  return readNumber(line) ?? readDate(line);
}
