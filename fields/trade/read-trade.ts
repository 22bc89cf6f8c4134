// The fields of an invoice, a credit note, an order or a receipt, from its page.
import { sum } from '../../core/collections.ts';
import type { Field, TradeKind } from '../../core/fields.ts';
import { means } from '../page/concepts.ts';
import { legibilityOf, placeOf, textOf, type Phrase, type Stretch } from '../page/sheet.ts';
import {
  fieldOf,
  isLikely,
  LEAST_CHANCE,
  rank,
  sameValueKey,
  type Candidate,
  type Candidates,
  type Chosen,
  type Model,
} from '../ranker.ts';
import { hasRightCheckDigits } from '../values/codes.ts';
import { cents } from '../values/numbers.ts';
import { currencyOf } from './currency.ts';
import { lineItemsOf, type LineItem } from './line-items.ts';
import { addressCandidates, nameCandidates } from './name-candidates.ts';
import type { Printed } from './printed.ts';
import { chooseSums } from './sums.ts';
import { amountCandidates, dateCandidates, identifierCandidates } from './value-candidates.ts';

/** No value is both of a pair. The likelier keeps it. */
const RIVALS = [
  ['supplier', 'customer'],
  ['invoice_number', 'order_number'],
] as const;

export function tradeCandidates(printed: Printed, kind: TradeKind, items = lineItemsOf(printed)): Candidates {
  const [dates, identifiers] = [dateCandidates(printed), identifierCandidates(printed)];
  const [amounts, names] = [amountCandidates(printed, items), nameCandidates(printed, kind === 'purchase_order')];
  const labelled = (meanings: string): Candidate[] => {
    const meant = new RegExp(`^(?:left:|above:)?(?:${meanings})$`);
    return identifiers.filter(({ features }) => features.some((feature) => meant.test(feature)));
  };
  return {
    invoice_number: kind === 'purchase_order' ? [] : printed.isTill ? labelled('invoice|receipt|number') : identifiers,
    date: dates,
    due_date: dates,
    order_number: labelled('order|orderLike'),
    supplier: names,
    supplier_tax_id: labelled('taxId|tax|vat\\d').filter(({ value }) => value.length >= 8),
    address: printed.isTill ? addressCandidates(printed) : [],
    customer: printed.isTill && kind === 'receipt' ? [] : names,
    subtotal: amounts,
    tax: amounts,
    total: amounts,
  };
}

export function chooseTrade(model: Model, candidates: Candidates): Chosen[] {
  const { subtotal, tax, total, ...ranked } = Object.fromEntries(
    Object.entries(candidates).map(([name, some]) => [name, rank(model, name, some)]),
  );
  for (const pair of RIVALS) {
    const [weaker, stronger] = pair.toSorted((a, b) => (ranked[a]![0]?.chance ?? 0) - (ranked[b]![0]?.chance ?? 0));
    const taken = ranked[stronger!]![0];
    const same = taken && ranked[weaker!]!.find(({ value }) => sameValueKey(value) === sameValueKey(taken.value));
    if (!same || taken.chance < LEAST_CHANCE) continue;
    const rest = 1 - same.chance * taken.chance;
    ranked[weaker!] = ranked[weaker!]!.filter((each) => each !== same).map((each) => ({
      ...each,
      chance: each.chance / rest,
    }));
  }
  return [
    ...Object.entries(ranked).flatMap(([name, [best]]) =>
      best && best.chance >= LEAST_CHANCE ? [{ ...best, name }] : [],
    ),
    ...chooseSums({ subtotal: subtotal!, tax: tax!, total: total! }),
  ];
}

function ibanOf({ ibans, rows }: Printed): Field[] {
  // The account that a direct debit is taken from is the customer's.
  const own = ibans.filter(
    ({ run: { row } }) =>
      !/lastschrift|abgebucht|pr[ée]l[èe]v|direct debit|incasso|domicilia|addebit/i.test(
        `${rows[row.index - 1]?.text} ${row.text}`,
      ),
  );
  const right = own.filter(({ value }) => hasRightCheckDigits(value));
  const iban = right[0] ?? own.find(({ run }) => means(run.row.text, 'bank'));
  if (!iban) return [];
  const confidence = right.length === 0 ? 0.5 : new Set(right.map(({ value }) => value)).size > 1 ? 0.9 : 0.99;
  const doubt = right.length === 0 ? 'Its check digits are wrong.' : undefined;
  return [{ name: 'iban', value: iban.value, ...placeOf([iban]), confidence, source: 'page', doubt }];
}

/** An item's confidence follows from the checks that it passes. */
function itemFields(items: readonly LineItem[], sums: readonly Field[]): Field[] {
  const itemSum = sum(items, ({ amount }) => cents(amount?.number ?? 0));
  const addsUp = sums.some(({ value }) => Math.abs(Math.abs(cents(value)) - Math.abs(itemSum)) <= 2);
  const doubt =
    addsUp || sums.length === 0
      ? undefined
      : `The lines add up to ${(itemSum / 100).toFixed(2)}, which is neither the subtotal nor the total.`;
  return items.flatMap(({ description, quantity, price, rate, amount, multiplies, hasMoreLines }, item) => {
    const checked = multiplies ? (addsUp ? 0.99 : 0.95) : addsUp ? 0.9 : 0.55;
    const field = (name: string, value: string, stretches: Stretch[], confidence: number, doubt?: string): Field => ({
      name: `line_items.${name}`,
      item,
      value,
      ...placeOf(stretches),
      confidence,
      source: 'page',
      doubt,
    });
    const wording = Math.min(checked, hasMoreLines ? 0.7 : 0.96) * (legibilityOf(description) ?? 1);
    return [
      ...(description.length > 0
        ? [field('description', description.map(textOf).join(' '), description, wording)]
        : []),
      ...(quantity ? [field('quantity', quantity.value, [quantity], checked)] : []),
      ...(price ? [field('unit_price', price.value, [price], checked)] : []),
      ...(rate ? [field('tax_rate', rate.value, [rate], Math.min(checked, 0.9))] : []),
      ...(amount ? [field('amount', amount.value, [amount], addsUp ? 0.99 : checked, doubt)] : []),
    ];
  });
}

export function readTrade(model: Model, printed: Printed, kind: TradeKind): Field[] {
  if (printed.rows.length === 0) return [];
  const items = lineItemsOf(printed);
  const chosen = chooseTrade(model, tradeCandidates(printed, kind, items));
  const fields = chosen.map((each) => fieldOf(model, each)).filter(isLikely);
  const total = chosen.find(({ name }) => name === 'total')?.stretches[0]?.run as Phrase | undefined;
  const sums = fields.filter(({ name }) => name === 'subtotal' || name === 'total');
  return [...fields, ...currencyOf(printed, total), ...ibanOf(printed), ...itemFields(items, sums)];
}

/** What a short line near the top calls the document. */
export function titledKind({ rows }: Printed): TradeKind | undefined {
  const titles = rows
    .slice(0, 40)
    .flatMap(({ phrases }) => phrases)
    .filter(({ tokens }) => tokens.length <= 7);
  const has = (concept: 'credit' | 'receipt'): boolean =>
    titles.some(({ text }) => means(text.split(' ').slice(0, 3).join(' '), concept));
  if (has('credit')) return 'credit_note';
  if (titles.some(({ text }) => /invoice|rechnung|fa[ct]t?uu?r/i.test(text) && means(text, 'invoice')))
    return 'invoice';
  return has('receipt') ? 'receipt' : undefined;
}
