// Line items and the user's own fields are found by rules. These trials show how often the rules are right.
import { count, groupBy } from '../../core/collections.ts';
import type { Field } from '../../core/fields.ts';
import { findOwnField } from '../../fields/own-fields.ts';
import { Prose } from '../../fields/page/prose.ts';
import { sameValueKey, type Judged } from '../../fields/ranker.ts';
import { itemFields } from '../../fields/trade/item-fields.ts';
import { lineItemsOf } from '../../fields/trade/line-items.ts';
import { printedOn } from '../../fields/trade/printed.ts';
import { isRight, type Example } from './examples.ts';
import type { Trial } from './fit.ts';
import { WORDINGS } from './wording.ts';

export type ScaledTrial = Trial & { scale: string };

/** The weights to start from, in the order of each scale's evidence. */
export const RULE_PRIORS: Record<string, number[]> = {
  'item wording': [0.3, 1.2, 1.2, -1.5, -1],
  'item figure': [0.3, 2.5, 2, 0, -1],
  'own field': [2.5, -2, -1.2, -0.4, -1],
};
/** So many cells of a document count in full. */
const MOST_CELLS = 8;

export function itemTrials({ pages, items, adjustments }: Example, header: readonly Field[]): ScaledTrial[] {
  if (!items) return [];
  const cells = itemFields(lineItemsOf(printedOn(pages)), header, adjustments);
  const columnOf = ({ name }: Judged): string => name.replace('line_items.', '');
  const numberOrKey = (value: string): string =>
    Number.isNaN(Number(value)) ? sameValueKey(value) : `${Number(value)}`;
  const agrees = (item: Record<string, string>, cell: Judged): boolean =>
    numberOrKey(String(item[columnOf(cell)])) === numberOrKey(cell.value);
  return [...groupBy(cells, ({ item }) => item).values()].flatMap((own) => {
    const agreement = (item: Record<string, string>): number => count(own, (cell) => agrees(item, cell));
    const [partner] = items.toSorted((a, b) => agreement(b) - agreement(a));
    return own
      .filter((cell) => !partner || columnOf(cell) in partner)
      .map((cell) => ({
        scale: cell.scale,
        evidence: cell.evidence,
        isRight: partner !== undefined && agrees(partner, cell),
        weight: Math.min(1, MOST_CELLS / cells.length),
      }));
  });
}

/** No user's own fields are labelled, so built-in ones stand in for them, defined by their usual labels. */
const STAND_INS = [
  ['invoice_number', 'identifier', 'number'],
  ['date', 'date', 'date'],
  ['due_date', 'date', 'due'],
  ['subtotal', 'number', 'subtotal'],
  ['total', 'number', 'total'],
] as const;

export function ownFieldTrials(example: Example): ScaledTrial[] {
  const [printed, prose] = [printedOn(example.pages), new Prose(example.pages)];
  return STAND_INS.filter(([name]) => example.truth[name]).flatMap(([name, type, key]) => {
    // A user names a field's own label, and not a bare "No.".
    const labels = [...new Set(WORDINGS.flatMap((wording) => wording[key].split('|')))].filter((label) =>
      key === 'number' ? /\S \S|nummer$/.test(label) && label !== 'Nummer' : true,
    );
    return findOwnField({ name, type, labels, classes: [] }, printed, prose).map(({ scale, evidence, value }) => ({
      scale,
      evidence,
      isRight: isRight(example, name, value),
    }));
  });
}
