// Subtotal, tax and total are chosen together, since three amounts that add up are far likelier than three that do not.
import { sum } from '../../core/collections.ts';
import type { Field } from '../../core/fields.ts';
import { LEAST_CHANCE, type Chosen, type Ranked } from '../ranker.ts';
import { cents } from '../values/numbers.ts';

const NAMES = ['subtotal', 'tax', 'total'] as const;
const TRIED = 5;
const ODDS = { addsUp: 25, doesNot: 0.4 };
/** In cents. Tills round to five. */
const SLACK = 2;

type Choice = Ranked | undefined;

/** An invoice with several rates may print each tax and never their sum. */
function summedTaxes(taxes: readonly Ranked[]): Ranked[] {
  const parts = taxes.filter(({ value, chance }) => cents(value) !== 0 && chance > 0.01).slice(0, 4);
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
  Math.abs(Math.abs(cents(subtotal)) + Math.abs(cents(tax)) - Math.abs(cents(total)));

export function chooseSums(ranked: Record<(typeof NAMES)[number], Ranked[]>): Chosen[] {
  const optionsOf = (all: Ranked[]): [Choice, number][] => [
    [undefined, Math.max(1e-4, 1 - sum(all, ({ chance }) => chance))],
    ...all.slice(0, TRIED).map((each): [Choice, number] => [each, each.chance]),
  ];
  const summed = summedTaxes(ranked.tax).filter(
    ({ value }) => !ranked.tax.some((printed) => cents(printed.value) === cents(value)),
  );
  const chances = NAMES.map(() => new Map<Choice, number>());
  let all = 0;
  for (const [subtotal, a] of optionsOf(ranked.subtotal))
    for (const [total, c] of optionsOf(ranked.total))
      for (const [tax, b] of [
        ...optionsOf(ranked.tax),
        ...summed.map((each): [Choice, number] => [each, each.chance]),
      ]) {
        const addsUp = subtotal && tax && total && gapOf(subtotal.value, tax.value, total.value) <= SLACK;
        if (tax && summed.includes(tax) && !addsUp) continue;
        // A tax of nothing adds up with any amount that is printed twice.
        const odds = addsUp === undefined ? 1 : !addsUp ? ODDS.doesNot : cents(tax.value) === 0 ? 3 : ODDS.addsUp;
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

/** Gives the fields with a doubt on those that do not add up. */
export function withSumsChecked(fields: Field[]): Field[] {
  const [subtotal, tax, total] = NAMES.map((name) => fields.find((field) => field.name === name));
  if (!subtotal || !tax || !total || gapOf(subtotal.value, tax.value, total.value) <= SLACK) return fields;
  const doubt = `The subtotal ${subtotal.value} and the tax ${tax.value} do not add up to the total ${total.value}.`;
  return fields.map((field) => ([subtotal, tax, total].includes(field) ? { ...field, doubt } : field));
}
