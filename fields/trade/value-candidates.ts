// The candidates for an invoice's dates, numbers and sums, with what speaks for and against each.
import { countOf, groupBy, median, sum } from '../../core/collections.ts';
import { heightOf } from '../../core/geometry.ts';
import { conceptsOf, means } from '../page/concepts.ts';
import { legibilityOf, type Phrase } from '../page/sheet.ts';
import { binOf, labelFeatures, surroundingsOf } from '../page/surroundings.ts';
import type { Candidate } from '../ranker.ts';
import { AMBIGUOUS_DATE } from '../values/dates.ts';
import { cents } from '../values/numbers.ts';
import type { LineItem } from './line-items.ts';
import type { Mention, Printed } from './printed.ts';

/** The pages in between hold only line items. */
const PAGES_AT_EACH_END = 3;
const HIGHEST_TAX_RATE = 0.28;
/** The search for sums compares each pair. */
const MOST_AMOUNTS = 250;
const USUAL_RATES = [5, 5.5, 6, 7, 7.7, 8, 8.1, 9, 10, 12, 13, 15, 16, 18, 19, 20, 21, 22, 23, 25];

function describer(printed: Printed, mentions: readonly Mention[]): (mention: Mention, more: string[]) => Candidate {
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
    return {
      value,
      stretches: [mention],
      features: [...labels, ...own, ...forShape.map((feature) => `${isTill ? 'till' : 'page'}|${feature}`)],
    };
  };
}

function atTheEnds<Each extends Mention>({ rows }: Printed, mentions: readonly Each[]): Each[] {
  const lastLeaf = rows.at(-1)!.leaf;
  return mentions.filter(({ run: { row } }) => row.leaf < PAGES_AT_EACH_END || row.leaf > lastLeaf - PAGES_AT_EACH_END);
}

export function dateCandidates(printed: Printed): Candidate[] {
  const dates = atTheEnds(printed, printed.dates);
  const describe = describer(printed, dates);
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
      ...conceptsOf(date.run.text).map((concept) => `phrase:${concept}`),
    ]),
    doubt: date.isAmbiguous ? AMBIGUOUS_DATE : undefined,
  }));
}

export function identifierCandidates(printed: Printed): Candidate[] {
  const vatNumbers = atTheEnds(printed, printed.vatNumbers);
  const mentions = [...vatNumbers, ...atTheEnds(printed, printed.identifiers)];
  const describe = describer(printed, mentions);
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
      ...(/^(?:inv|fa|f|re|rg|r|ft)[-/\d]/i.test(value) ? ['invoiceLike'] : []),
      ...(/^(?:po|bc|so)[-/\d]/i.test(value) ? ['orderLike'] : []),
      ...(/\d\W*$/.test(before) ? ['afterDigits'] : []),
      ...(/\d{3}(?![\d)])/.test(before) ? ['afterNumber'] : []),
      ...(/^ \d/.test(run.text.slice(end)) ? ['beforeDigits'] : []),
      ...(/[(:]$/.test(before) ? [`opensWith${before.at(-1)}`] : []),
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
      if (tax === 0 || tax > net * HIGHEST_TAX_RATE) continue;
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

export function amountCandidates(printed: Printed, items: readonly LineItem[]): Candidate[] {
  const numbers = atTheEnds(printed, printed.numbers);
  const amounts = numbers.filter(({ isPercent, decimals, run, value }) => {
    const isBare = decimals === 0 && value.length < 9 && (run.tokens.length <= 2 || /\p{Sc}/u.test(run.text));
    return !isPercent && (decimals === 2 || decimals === 1 || isBare);
  });
  const sizeOf = ({ number }: { number: number }): number => Math.abs(cents(number));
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
  const describe = describer(printed, amounts);
  return amounts.map((amount) => {
    const size = sizeOf(amount);
    const { row } = amount.run;
    return describe(amount, [
      `decimals${amount.decimals}`,
      size === 0 ? 'zero' : `largest${sizes.includes(size) ? Math.min(sizes.indexOf(size), 4) : 'No'}`,
      `share${binOf(size / (sizes[0] || 1), 0.01, 0.25, 0.7, 1.001)}`,
      ...(roles.get(size) ?? []),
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
  });
}
