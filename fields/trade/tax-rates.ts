// An invoice with several rates prints a tax for each, and often not their sum.
import { groupBy, sum } from '../../core/collections.ts';
import { cents, type FoundNumber } from '../values/numbers.ts';
import type { Mention, Printed } from './printed.ts';

type Figure = Mention<FoundNumber>;

/** Sizes are in cents. */
export interface Breakdown {
  taxes: Figure[];
  /** The net, the tax and the gross of each rate. */
  parts: number[];
  tax: number;
  net: number;
  gross: number;
}

export const HIGHEST_TAX_RATE = 28;
const MOST_RATES = 4;
const MOST_ROWS_APART = 3;
const SLACK = 2;

export const sizeOf = ({ number }: { number: number }): number => Math.abs(cents(number));

const isRate = ({ number, isPercent, decimals }: Figure): boolean =>
  number >= 1 && number <= HIGHEST_TAX_RATE && (isPercent || decimals < 2 || number % 0.5 === 0);

/** The taxes that each fit a rate in their own row, and that add up with their bases to one of `sizes`. */
export function breakdownOf(numbers: Printed['numbers'], sizes: readonly number[]): Breakdown | undefined {
  const shares = [...groupBy(numbers, ({ run }) => run.row).values()].flatMap((figures) => {
    const rates = figures.filter(isRate).slice(0, MOST_RATES);
    const fitting = figures.flatMap((tax) => {
      if (tax.isPercent || tax.decimals !== 2 || sizeOf(tax) === 0) return [];
      const nets = [...figures.map(sizeOf), ...sizes, ...sizes.map((gross) => gross - sizeOf(tax))];
      const misfit = (net: number, rate: Figure): number =>
        rate === tax || rate.number === net / 100 ? Infinity : Math.abs((net * rate.number) / 100 - sizeOf(tax));
      const net = nets.find((each) => rates.some((rate) => misfit(each, rate) < 1));
      return net === undefined ? [] : [{ tax, net, isBeside: figures.some((figure) => sizeOf(figure) === net) }];
    });
    return fitting.find(({ isBeside }) => isBeside) ?? fitting[0] ?? [];
  });
  for (let length = MOST_RATES; length > 1; length--)
    for (let first = 0; first + length <= shares.length; first++) {
      const some = shares.slice(first, first + length);
      const rows = some.map(({ tax }) => tax.run.row.index);
      // Two taxes may be levied on one base.
      const nets = [...new Set(some.map(({ net }) => net))];
      const [tax, net] = [sum(some, (share) => sizeOf(share.tax)), sum(nets, Number)];
      const gross = sizes.find((size) => Math.abs(net + tax - size) <= SLACK);
      if (gross && rows.slice(1).every((row, at) => row - rows[at]! <= MOST_ROWS_APART))
        return {
          taxes: some.map((share) => share.tax),
          parts: some.flatMap((share) => [share.net, sizeOf(share.tax), share.net + sizeOf(share.tax)]),
          tax,
          net,
          gross,
        };
    }
  return undefined;
}
