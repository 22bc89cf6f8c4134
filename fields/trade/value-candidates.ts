// The candidates for an invoice's dates, numbers and sums, with what speaks for and against each.
import { countOf, groupBy, median, sum } from '../../core/collections.ts';
import type { TradeKind } from '../../core/fields.ts';
import { heightOf } from '../../core/geometry.ts';
import { conceptsOf, means } from '../page/concepts.ts';
import { legibilityOf, type Phrase } from '../page/sheet.ts';
import { binOf, labelFeatures, surroundingsOf } from '../page/surroundings.ts';
import type { Candidate } from '../ranker.ts';
import { findGroupedDigits } from '../values/codes.ts';
import { AMBIGUOUS_DATE } from '../values/dates.ts';
import { overlapsAny } from '../values/found.ts';
import { cents } from '../values/numbers.ts';
import type { LineItem } from './line-items.ts';
import type { Mention, Printed } from './printed.ts';
import { breakdownOf, HIGHEST_TAX_RATE, sizeOf } from './tax-rates.ts';

/** The pages in between hold only line items. */
const PAGES_AT_EACH_END = 3;
/** The search for sums compares each pair. */
const MOST_AMOUNTS = 250;
const DOUBTFUL_AMOUNT = 0.6;
const AFTER_TOWN = /^\p{Lu}[\p{L} -]{2,25}, (?:den |le |a |l[iì] |il )?$/u;
const USUAL_RATES = [5, 5.5, 6, 7, 7.7, 8, 8.1, 9, 10, 12, 13, 15, 16, 18, 19, 20, 21, 22, 23, 25];

/** "Invoice date" is an invoice's own date and not a credit note's, so labels have weights for each `kind`. */
function describer(
  printed: Printed,
  mentions: readonly Mention[],
  kind?: TradeKind,
): (mention: Mention, more: string[]) => Candidate {
  const { rows, isTill, dates, numbers } = printed;
  const values = groupBy(
    [...dates, ...numbers.filter(({ decimals, isPercent }) => decimals > 0 && !isPercent)],
    ({ run }): Phrase => run,
  );
  const repeats = countOf(mentions.map(({ value }) => value));
  const lastLeaf = rows.at(-1)!.leaf;
  const usualHeight = median(printed.phrases, heightOf);
  return (mention, more) => {
    const { run, start, value } = mention;
    const from = values.get(run)?.reduce((latest, { end }) => (end <= start ? Math.max(latest, end) : latest), 0);
    const labels = labelFeatures(surroundingsOf(rows, mention, from));
    const own = [
      'any',
      `y${binOf(run.y0, 0.1, 0.25, 0.4, 0.6, 0.85)}`,
      `x${binOf(run.x1, 0.35, 0.65, 0.9)}`,
      `leaf${run.row.leaf === 0 ? 'First' : run.row.leaf === lastLeaf ? 'Last' : 'Middle'}`,
      `words${binOf(run.tokens.length, 2, 4, 7, 11)}`,
      `repeats${binOf(repeats.get(value)!, 2, 3)}`,
      `legible${binOf(legibilityOf([mention]) ?? 1, 0.5, 0.8)}`,
      `size${binOf(heightOf(run) / usualHeight, 0.85, 1.15)}`,
      ...more,
    ];
    const forShape = [...own, ...labels.filter((feature) => feature.startsWith('left='))];
    const forKind =
      kind === 'credit_note' || kind === 'purchase_order'
        ? [...labels, ...more].filter((feature) => !feature.includes('~'))
        : [];
    const features = [
      ...labels,
      ...own,
      ...forShape.map((feature) => `${isTill ? 'till' : 'page'}|${feature}`),
      ...forKind.map((feature) => `${kind}|${feature}`),
    ];
    return { value, stretches: [mention], features };
  };
}

function atTheEnds<Each extends Mention>({ rows }: Printed, mentions: readonly Each[]): Each[] {
  const lastLeaf = rows.at(-1)!.leaf;
  return mentions.filter(({ run: { row } }) => row.leaf < PAGES_AT_EACH_END || row.leaf > lastLeaf - PAGES_AT_EACH_END);
}

export function dateCandidates(printed: Printed, kind: TradeKind): Candidate[] {
  const dates = atTheEnds(printed, printed.dates);
  const describe = describer(printed, dates, kind);
  const sorted = [...new Set(dates.map(({ value }) => value))].sort();
  const hasLabelled = dates.some((date) => {
    const concepts = conceptsOf(surroundingsOf(printed.rows, date).left);
    return concepts.includes('date') && (concepts.includes('invoice') || means(date.run.text, 'invoice'));
  });
  return dates.map((date, at) => ({
    ...describe(date, [
      `order${Math.min(at, 3)}`,
      `order${Math.min(at, 1)}labelled${Number(hasLabelled)}`,
      sorted.length === 1
        ? 'only'
        : date.value === sorted[0]
          ? 'earliest'
          : date.value === sorted.at(-1)
            ? 'latest'
            : 'between',
      ...(/^\W{0,3}\d\d?:\d\d/.test(date.run.row.text.split(date.run.text.slice(date.start, date.end))[1] ?? '')
        ? ['timed']
        : []),
      ...(dates[at - 1]?.run === date.run || dates[at + 1]?.run === date.run ? ['paired'] : []),
      ...(AFTER_TOWN.test(date.run.text.slice(0, date.start)) ? ['afterTown'] : []),
      ...conceptsOf(date.run.text).map((concept) => `phrase:${concept}`),
    ]),
    doubt: date.isAmbiguous ? AMBIGUOUS_DATE : undefined,
  }));
}

/** A number may start with the letters of its series and a space, as in "FT 2025/12". */
function withSeries(mention: Mention): Mention {
  const before = mention.run.text.slice(0, mention.start);
  const [, label = '', series] = /^(|.*[:#.°º] ?|.*\p{Ll} )([A-Z]{1,4}) $/u.exec(before) ?? [];
  const isLabel =
    series && means(series, 'order', 'number', 'taxId', 'tax', 'invoice', 'bank', 'register', 'phone', 'reference');
  if (!series || isLabel || !/^\d/.test(mention.value)) return mention;
  return { ...mention, start: label.length, value: `${series} ${mention.value}` };
}

export function identifierCandidates(printed: Printed, kind: TradeKind): Candidate[] {
  const vatNumbers = atTheEnds(printed, printed.vatNumbers);
  const grouped = printed.phrases
    .filter(({ row, text }) => /\d \d/.test(text) && means(row.text, 'taxId'))
    .flatMap((run) => findGroupedDigits(run.text).map((found) => ({ ...found, run })))
    .filter((found) => !vatNumbers.some((vat) => vat.run === found.run && overlapsAny(found, [vat])));
  const mentions = [
    ...vatNumbers,
    ...grouped,
    ...atTheEnds(printed, printed.identifiers)
      .filter(({ run, start }) => !run.text.slice(0, start).endsWith('× '))
      .map(withSeries),
  ];
  const describe = describer(printed, mentions, kind);
  return mentions.map((mention, at) => {
    const { value, run, start, end } = mention;
    const before = run.text.slice(0, start);
    const above = printed.rows.slice(Math.max(0, run.row.index - 7), run.row.index).flatMap(({ phrases }) => phrases);
    const heading = above.findLast(
      (phrase) => Math.abs(phrase.x0 - run.x0) < 0.3 && means(phrase.text, 'customer', 'supplier'),
    );
    return describe(mention, [
      at < vatNumbers.length
        ? `vat${Math.min(at, 1)}`
        : /^\d+$/.test(value)
          ? 'digits'
          : /^\p{L}/u.test(value)
            ? 'prefixed'
            : 'mixed',
      `length${binOf(value.length, 2, 3, 5, 6, 9, 14, 20)}`,
      `under:${heading ? means(heading.text, 'customer') : 'none'}`,
      ...(/20[0-3]\d/.test(value) ? ['year'] : []),
      ...(/^(?:inv|fa|f|re|rg|r|ft)[-/ \d]/i.test(value) ? ['invoiceLike'] : []),
      ...(/^(?:cn|cm|cr|av|gs|nc)[-/ \d]/i.test(value) ? ['creditLike'] : []),
      ...(/^(?:po|bc|so)[-/\d]/i.test(value) ? ['orderLike'] : []),
      ...(/\d\W*$/.test(before) ? ['afterDigits'] : []),
      ...(/\d{3}(?![\d)])/.test(before) ? ['afterNumber'] : []),
      ...(/^ \d/.test(run.text.slice(end)) ? ['beforeDigits'] : []),
      ...(/[(:]$/.test(before) ? [`opensWith${before.at(-1)}`] : []),
      ...(/^(?:po|bc)$/i.test(before.slice(-3).trim()) ? ['orderLike'] : []),
      ...(/\p{Ll}/u.test(value) ? ['smallLetters'] : []),
      ...(end === run.text.length ? ['ends'] : []),
    ]);
  });
}

/** What each amount could be in a sum of net, tax and gross, by its size in cents. */
function rolesIn(sizes: number[], rates: number[]): Map<number, Set<string>> {
  const roles = new Map(sizes.map((size) => [size, new Set<string>()]));
  for (const net of sizes)
    for (const tax of sizes) {
      if (tax === 0 || tax > (net * HIGHEST_TAX_RATE) / 100) continue;
      const fits = (rate: number): boolean => Math.abs((net * rate) / 100 - tax) <= 1.5;
      const how = rates.some(fits) ? 'Stated' : USUAL_RATES.some(fits) ? 'Usual' : 'Odd';
      if (how === 'Stated') roles.get(tax)!.add('shareOfAnother');
      if (!roles.has(net + tax)) continue;
      for (const [role, size] of Object.entries({ net, tax, gross: net + tax })) {
        roles
          .get(size)!
          .add(role)
          .add(role + how);
        if (net + tax === sizes[0]) roles.get(size)!.add(`${role}OfLargest`);
      }
    }
  return roles;
}

/** What was paid less the change tells the total, where OCR is in doubt about one of its digits. */
function withMisreadDigits(numbers: Printed['numbers']): Printed['numbers'] {
  const isSure = (amount: Mention): boolean => (legibilityOf([amount]) ?? 1) >= DOUBTFUL_AMOUNT;
  const sure = (concept: 'cash' | 'change'): number[] =>
    numbers.filter((each) => each.decimals === 2 && isSure(each) && means(each.run.row.text, concept)).map(sizeOf);
  if (numbers.every(isSure)) return numbers;
  const [[paid], [change = 0]] = [sure('cash'), sure('change')];
  const value = ((paid ?? 0) - change) / 100;
  const due = value.toFixed(2);
  return numbers.map((amount) => {
    const differences = due
      .split('')
      .flatMap((digit, at) => (digit === amount.value[at] ? [] : digit + amount.value[at]));
    const isLookAlike = amount.value.length === due.length && /^[3568]{2}$/.test(differences.join(''));
    return isLookAlike && !isSure(amount) && means(amount.run.row.text, 'total')
      ? { ...amount, value: due, number: value }
      : amount;
  });
}

export function amountCandidates(printed: Printed, items: readonly LineItem[]): Candidate[] {
  const numbers = atTheEnds(printed, printed.numbers);
  const amounts = withMisreadDigits(numbers).filter(({ isPercent, decimals, run, value }) => {
    const isBare = decimals === 0 && value.length < 9 && (run.tokens.length <= 2 || /\p{Sc}/u.test(run.text));
    return !isPercent && (decimals === 2 || decimals === 1 || isBare);
  });
  const exact = amounts.filter(({ decimals }) => decimals === 2);
  const sizes = [...new Set((exact.length > 1 ? exact : amounts).slice(-2 * MOST_AMOUNTS).map(sizeOf))]
    .sort((a, b) => b - a)
    .slice(0, MOST_AMOUNTS);
  const roles = rolesIn(sizes, [...new Set(numbers.filter(({ isPercent }) => isPercent).map(({ number }) => number))]);
  const labelled = (concept: 'cash' | 'change'): number[] =>
    exact.filter(({ run }) => means(run.row.text, concept)).map(sizeOf);
  const [given, change] = [labelled('cash'), labelled('change')];
  const itemRows = new Set(items.map(({ row }) => row));
  const itemSum = Math.abs(sum(items, ({ amount }) => cents(amount?.number ?? 0)));
  const totals = exact.filter(({ run }) => means(run.row.text, 'total', 'payable'));
  const firstPayment = exact.find(
    ({ run }) => run.row.index > (totals[0]?.run.row.index ?? 0) && means(run.row.text, 'cash', 'change'),
  );
  const lastBeforePayment =
    firstPayment && exact.findLast(({ run, number }) => number > 0 && run.row.index < firstPayment.run.row.index);
  const breakdown = breakdownOf(numbers.filter(({ run }) => !itemRows.has(run.row)).slice(-MOST_AMOUNTS), sizes);
  const wholeOf = (size: number): string | undefined =>
    (['net', 'tax', 'gross'] as const).find((role) => breakdown?.[role] === size);
  // One rate's net, tax and gross add up too, and are not the document's.
  const isOfOneRate = (amount: (typeof amounts)[number]): boolean =>
    !wholeOf(sizeOf(amount)) && Boolean(breakdown?.parts.includes(sizeOf(amount)));
  // A hotel bills a tax for each night.
  const datedRows = new Set(printed.dates.map(({ run }) => run.row));
  const taxLines = exact.filter(
    ({ run: { row } }) => datedRows.has(row) && row.phrases.length > 2 && means(row.text, 'tax'),
  );
  const describe = describer(printed, amounts);
  const candidates = amounts
    .filter((amount) => !isOfOneRate(amount))
    .map((amount) => {
      const size = sizeOf(amount);
      const { row } = amount.run;
      const candidate = describe(amount, [
        `decimals${amount.decimals}`,
        size === 0 ? 'zero' : `largest${sizes.includes(size) ? Math.min(sizes.indexOf(size), 4) : 'No'}`,
        `share${binOf(size / (sizes[0] || 1), 0.01, 0.25, 0.7, 1.001)}`,
        ...(roles.get(size) ?? []),
        ...(breakdown ? [`rates:${wholeOf(size) ?? 'other'}`] : []),
        ...(amount.number < 0 ? ['negative'] : []),
        ...(itemRows.has(row) ? ['inItem'] : []),
        ...(size > 0 && size === itemSum ? ['sumOfItems'] : []),
        ...(given.some((paid) => change.includes(paid - size)) ? ['paidLessChange'] : []),
        ...(given.includes(size) ? ['asPaid'] : []),
        ...(amount === lastBeforePayment ? ['lastBeforePayment'] : []),
        ...(firstPayment && row.index > firstPayment.run.row.index ? ['afterPayment'] : []),
        ...(amount === totals.at(-1) ? ['lastTotal'] : []),
        ...(amount.run === row.phrases.at(-1) ? ['endsRow'] : []),
        ...(/\p{Sc}|EUR|USD|RM/u.test(amount.run.text) ? ['hasCurrency'] : []),
        ...(size % 5 === 0 ? ['round'] : []),
        ...conceptsOf(printed.rows[row.index - 1]?.text ?? '').map((concept) => `rowBefore:${concept}`),
        ...conceptsOf(printed.rows[row.index + 1]?.text ?? '').map((concept) => `rowAfter:${concept}`),
      ]);
      const isOneOfSeveral = taxLines.includes(amount) && taxLines.some(({ run }) => run.row !== row);
      return isOneOfSeveral ? { ...candidate, doubt: 'Several lines are taxes, and this is one of them.' } : candidate;
    });
  if (!breakdown || sizes.includes(breakdown.tax)) return candidates;
  const value = (sum(breakdown.taxes, ({ number }) => cents(number)) / 100).toFixed(2);
  return [...candidates, { value, stretches: breakdown.taxes, features: ['rates:tax', 'rates:unprinted'] }];
}
