// Subtotal, tax and total are chosen together, since three amounts that add up are far likelier than three that do not.
import { sum } from '../../core/collections.ts';
import type { Field } from '../../core/fields.ts';
import { means } from '../page/concepts.ts';
import { surroundingsOf } from '../page/surroundings.ts';
import { LEAST_CHANCE, type Chosen, type Ranked } from '../ranker.ts';
import { cents } from '../values/numbers.ts';
import type { Printed } from './printed.ts';
import { sizeOf } from './tax-rates.ts';

const NAMES = ['subtotal', 'tax', 'total'] as const;
const TRIED = 5;
const ODDS = { addsUp: 25, adjusted: 8, doesNot: 0.4 };
/** In cents. Tills round to five. */
const SLACK = 2;
const MOST_ADJUSTMENTS = 3;

type Choice = Ranked | undefined;

/** An invoice with several rates may print each tax and never their sum. */
function summedTaxes(taxes: readonly Ranked[]): Ranked[] {
  const sign = Math.sign(cents(taxes[0]?.value ?? 0));
  const parts = taxes.filter(({ value, chance }) => sign * cents(value) > 0 && chance > 0.01).slice(0, 4);
  const subsets = parts.reduce<Ranked[][]>((all, part) => [...all, ...all.map((some) => [...some, part])], [[]]);
  return subsets
    .filter((some) => some.length > 1)
    .map((some) => ({
      value: (sum(some, ({ value }) => cents(value)) / 100).toFixed(2),
      stretches: some.flatMap(({ stretches }) => stretches),
      features: [],
      chance: Math.min(...some.map(({ chance }) => chance)),
    }));
}

const gapOf = (subtotal: string, tax: string, total: string): number =>
  Math.abs(cents(total)) - Math.abs(cents(subtotal)) - Math.abs(cents(tax));

/** In cents: what the shipping, discounts, rounding and withheld tax that are printed can come to together. */
export function adjustmentsOf({ numbers, rows }: Printed): number[] {
  const terms = numbers.flatMap((amount) => {
    if (amount.decimals !== 2 || amount.isPercent || amount.number === 0) return [];
    const { left, above, depth, skipped } = surroundingsOf(rows, amount);
    const label = skipped > 0 || !left ? (depth === 0 ? above : '') : left;
    if (means(label, 'total', 'subtotal')) return [];
    if (means(label, 'rounding')) return [cents(amount.number)];
    return means(label, 'discount', 'withheld') ? [-sizeOf(amount)] : means(label, 'charge') ? [sizeOf(amount)] : [];
  });
  return terms
    .slice(-MOST_ADJUSTMENTS)
    .reduce((all, term) => [...all, ...all.map((some) => some + term)], [0])
    .slice(1);
}

const isExplained = (gap: number, adjustments: readonly number[]): boolean =>
  [0, ...adjustments].some((adjustment) => Math.abs(gap - adjustment) <= SLACK);

export function chooseSums(ranked: Record<(typeof NAMES)[number], Ranked[]>, adjustments: readonly number[]): Chosen[] {
  const optionsOf = (all: Ranked[]): [Choice, number][] => [
    [undefined, Math.max(1e-4, 1 - sum(all, ({ chance }) => chance))],
    ...all.slice(0, TRIED).map((each): [Choice, number] => [each, each.chance]),
  ];
  const summed = summedTaxes(ranked.tax).filter(
    ({ value }) => !ranked.tax.some((printed) => cents(printed.value) === cents(value)),
  );
  const oddsOf = (subtotal: Ranked, tax: Ranked, total: Ranked): number => {
    const gap = gapOf(subtotal.value, tax.value, total.value);
    if (!isExplained(gap, adjustments)) return ODDS.doesNot;
    // A tax of nothing adds up with any amount that is printed twice.
    return cents(tax.value) === 0 ? 3 : Math.abs(gap) <= SLACK ? ODDS.addsUp : ODDS.adjusted;
  };
  const chances = NAMES.map(() => new Map<Choice, number>());
  let all = 0;
  for (const [subtotal, a] of optionsOf(ranked.subtotal))
    for (const [total, c] of optionsOf(ranked.total))
      for (const [tax, b] of [
        ...optionsOf(ranked.tax),
        ...summed.map((each): [Choice, number] => [each, each.chance]),
      ]) {
        const odds = subtotal && tax && total ? oddsOf(subtotal, tax, total) : 1;
        if (tax && summed.includes(tax) && odds <= 1) continue;
        const weight = a * b * c * odds;
        all += weight;
        for (const [at, choice] of [subtotal, tax, total].entries())
          chances[at]!.set(choice, (chances[at]!.get(choice) ?? 0) + weight);
      }
  return NAMES.flatMap((name, at) => {
    const [best, weight = 0] = [...chances[at]!].filter(([choice]) => choice).sort((x, y) => y[1] - x[1])[0] ?? [];
    return best && weight / all >= LEAST_CHANCE ? [{ ...best, name, chance: weight / all }] : [];
  });
}

/** Whether lines that come to so many cents give the subtotal or the total. */
export function linesAddUp(lines: number, fields: readonly Field[], adjustments: readonly number[]): boolean {
  const [subtotal, tax = 0, total] = NAMES.map((name) => fields.find((field) => field.name === name)).map(
    (field) => field && Math.abs(cents(field.value)),
  );
  return [subtotal, total, total && total - tax].some(
    (size) => size !== undefined && isExplained(size - Math.abs(lines), adjustments),
  );
}

/** Gives the fields with a doubt on those that do not add up. The adjustments are sought only if they are needed. */
export function withSumsChecked(fields: Field[], adjustments: () => readonly number[] = () => []): Field[] {
  const doubts = new Map<Field, string>();
  const [subtotal, tax, total] = NAMES.map((name) => fields.find((field) => field.name === name));
  if (subtotal && tax && total) {
    const gap = gapOf(subtotal.value, tax.value, total.value);
    const doubt = `The subtotal ${subtotal.value} and the tax ${tax.value} do not add up to the total ${total.value}.`;
    if (!isExplained(gap, []) && !isExplained(gap, adjustments()))
      for (const field of [subtotal, tax, total]) doubts.set(field, doubt);
  }
  const amounts = fields.filter(({ name, source }) => name === 'line_items.amount' && source === 'page');
  const lines = sum(amounts, ({ value }) => cents(value));
  const doubt = `The lines add up to ${(lines / 100).toFixed(2)}, which is neither the subtotal nor the total.`;
  if (amounts.length > 0 && (subtotal ?? total) && !linesAddUp(lines, fields, adjustments()))
    for (const field of amounts) doubts.set(field, doubt);
  return fields.map((field) => (doubts.has(field) ? { ...field, doubt: doubts.get(field) } : field));
}
