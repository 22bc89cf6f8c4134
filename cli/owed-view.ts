import { STANDINGS, type OwedHandOffs } from '../store/hand-offs.ts';
import { commandLine, printable } from './terminal.ts';

/** No lines when nothing is owed. */
export function describeOwed({ counts, causes: { postponed, failed } }: OwedHandOffs): string[] {
  const owed = STANDINGS.filter((standing) => counts[standing] > 0).map(
    (standing) => `${counts[standing]} ${standing}`,
  );
  if (owed.length === 0) return [];
  return [
    `Hand-offs not delivered: ${owed.join(', ')}.`,
    ...(postponed ? [`  postponed: ${printable(postponed.message)}`] : []),
    ...(failed ? [`  failed: ${printable(failed.message)}`] : []),
    ...(postponed || failed ? [`  They are sent again with: ${commandLine('retry')}`] : []),
  ];
}
