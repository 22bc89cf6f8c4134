// The fields of line items, each with what speaks for its being right.
import { sum } from '../../core/collections.ts';
import type { Field } from '../../core/fields.ts';
import { legibilityOf, placeOf, textOf, type Stretch } from '../page/sheet.ts';
import type { Judged } from '../ranker.ts';
import { cents } from '../values/numbers.ts';
import type { LineItem } from './line-items.ts';
import { linesAddUp } from './sums.ts';

export function itemFields(
  items: readonly LineItem[],
  sums: readonly Field[],
  adjustments: readonly number[],
): Judged[] {
  const addsUp = linesAddUp(
    sum(items, ({ amount }) => cents(amount?.number ?? 0)),
    sums,
    adjustments,
  );
  return items.flatMap(({ description, quantity, price, rate, amount, multiplies, hasMoreLines }, item) => {
    const judged = (column: string, value: string, stretches: Stretch[]): Judged => {
      const isWording = column === 'description';
      // A misread figure fails the checks, and a misread word does not.
      const isChecked = !isWording && (multiplies || (addsUp && column === 'amount'));
      const illegibility = isChecked ? 0 : 1 - (legibilityOf(stretches) ?? 1);
      return {
        name: `line_items.${column}`,
        item,
        value,
        ...placeOf(stretches),
        source: 'page',
        scale: isWording ? 'item wording' : 'item figure',
        evidence: [1, Number(multiplies), Number(addsUp), Number(isWording && Boolean(hasMoreLines)), 4 * illegibility],
      };
    };
    return [
      ...(description.length > 0 ? [judged('description', description.map(textOf).join(' '), description)] : []),
      ...Object.entries({ quantity, unit_price: price, tax_rate: rate, amount }).flatMap(([column, figure]) =>
        figure ? judged(column, figure.value, [figure]) : [],
      ),
    ];
  });
}
