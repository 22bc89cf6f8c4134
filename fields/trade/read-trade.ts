// The fields of an invoice, a credit note, an order or a receipt, from its page.
import { builtInType, type Field, type TradeKind } from '../../core/fields.ts';
import { means } from '../page/concepts.ts';
import { placeOf, type Phrase } from '../page/sheet.ts';
import {
  fieldOf,
  isLikely,
  judged,
  LEAST_CHANCE,
  rank,
  sameValueKey,
  type Candidate,
  type Candidates,
  type Chosen,
  type Model,
} from '../ranker.ts';
import { hasRightCheckDigits } from '../values/codes.ts';
import { currencyOf } from './currency.ts';
import { itemFields } from './item-fields.ts';
import { lineItemsOf } from './line-items.ts';
import { addressCandidates, nameCandidates } from './name-candidates.ts';
import type { Printed } from './printed.ts';
import { respelt, withoutDoubledZero } from './spelling.ts';
import { adjustmentsOf, chooseSums } from './sums.ts';
import { amountCandidates, dateCandidates, identifierCandidates } from './value-candidates.ts';

/** No value is both of a pair. The likelier keeps it. */
const RIVALS = [
  ['supplier', 'customer'],
  ['invoice_number', 'order_number'],
] as const;

export function tradeCandidates(printed: Printed, kind: TradeKind, items = lineItemsOf(printed)): Candidates {
  const [dates, identifiers] = [dateCandidates(printed, kind), identifierCandidates(printed, kind)];
  const [amounts, names] = [amountCandidates(printed, items), nameCandidates(printed, kind === 'purchase_order')];
  const labelled = (meanings: string): Candidate[] => {
    const meant = new RegExp(`^(?:left:|above:)?(?:${meanings})$`);
    return identifiers.filter(({ features }) => features.some((feature) => meant.test(feature)));
  };
  const own = identifiers.filter(
    ({ features }) => !features.some((feature) => /^(?:left|above):original$/.test(feature)),
  );
  return {
    invoice_number:
      kind === 'purchase_order'
        ? []
        : printed.isTill || kind === 'receipt'
          ? labelled('invoice|receipt|number')
          : kind === 'credit_note'
            ? own
            : identifiers,
    date: dates,
    due_date: dates,
    order_number: kind === 'purchase_order' ? identifiers : labelled('order|orderLike'),
    supplier: names,
    supplier_tax_id: labelled('taxId|tax|vat\\d').filter(({ value }) => value.length >= 8),
    address: printed.isTill ? addressCandidates(printed) : [],
    customer: printed.isTill && kind === 'receipt' ? [] : names,
    subtotal: amounts,
    tax: amounts,
    total: amounts,
  };
}

export function chooseTrade(model: Model, candidates: Candidates, adjustments: readonly number[]): Chosen[] {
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
  const mended = (chosen: Chosen): Chosen =>
    builtInType(chosen.name) === 'text'
      ? respelt(chosen, model.words)
      : chosen.name === 'invoice_number'
        ? withoutDoubledZero(chosen)
        : chosen;
  return [
    ...Object.entries(ranked).flatMap(([name, [best]]) =>
      best && best.chance >= LEAST_CHANCE ? [mended({ ...best, name })] : [],
    ),
    ...chooseSums({ subtotal: subtotal!, tax: tax!, total: total! }, adjustments),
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

export function readTrade(model: Model, printed: Printed, kind: TradeKind): Field[] {
  if (printed.rows.length === 0) return [];
  const [items, adjustments] = [lineItemsOf(printed), adjustmentsOf(printed)];
  const chosen = chooseTrade(model, tradeCandidates(printed, kind, items), adjustments);
  const fields = chosen.map((each) => fieldOf(model, judged(each))).filter(isLikely);
  const total = chosen.find(({ name }) => name === 'total')?.stretches[0]?.run as Phrase | undefined;
  const lines = itemFields(items, fields, adjustments).map((each) => fieldOf(model, each));
  return [...fields, ...currencyOf(printed, total), ...ibanOf(printed), ...lines];
}
