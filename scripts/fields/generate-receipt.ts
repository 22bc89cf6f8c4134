import { sum } from '../../core/collections.ts';
import { isoOf, printedDate, type Dice } from './dice.ts';
import { Canvas, type Sample } from './sample.ts';
import { WORDINGS, type Wording } from './wording.ts';

/** A slip from a till, so that what is learnt of receipts does not hold for one country alone. */
export function generateReceipt(dice: Dice, group: string): Sample {
  const wording = dice.of(WORDINGS);
  const say = (key: keyof Wording): string => dice.say(wording[key]);
  const locale = say('locale');
  const canvas = new Canvas(42);
  let line = 0;
  const centred = (text: string): void => canvas.write(text, 0.5 - text.length / 84, line++);
  const money = (cents: number): string => (cents / 100).toFixed(2).replace('.', locale.startsWith('en') ? '.' : ',');
  const priced = (label: string, cents: number): void => {
    canvas.write(label, 0, line);
    canvas.write(money(cents), 1, line++, { alignRight: true });
  };
  const shop = `${dice.name()} ${dice.say(`Market|Cafe|${say('form')}|${dice.name()}`)}`;
  const address = [say('street').replace('@', dice.name()).replace('#', dice.digits(2)), say('town')];
  const [day, taxId] = [dice.day(), dice.chance(0.5) ? [wording.vat + dice.digits(9)] : []];
  const stamp = `${dice.chance(0.4) ? `${say('date')}: ` : ''}${printedDate(day, locale, '2-digit')} 1${dice.digits(1)}:2${dice.digits(1)}`;
  const isDatedFirst = dice.chance(0.5);
  [
    ...(dice.chance(0.15) ? ['Welcome'] : []),
    shop,
    ...address,
    ...(dice.chance(0.7) ? [`Tel. ${dice.digits(4)} ${dice.digits(6)}`] : []),
    ...taxId.map((id) => `${say('taxId')} ${id}`),
    ...(isDatedFirst ? [stamp] : []),
  ].forEach(centred);
  line++;
  const amounts = Array.from({ length: dice.between(1, 7) }, () => dice.between(50, 2500));
  for (const amount of amounts) priced(dice.name(), amount);
  const [items, rate, isAdded] = [sum(amounts, (amount) => amount), dice.of([7, 10, 19, 20, 21]), dice.chance(0.4)];
  const hasTable = !isAdded && dice.chance(0.5);
  const reduced =
    hasTable && amounts.length > 1 && dice.chance(0.7) ? [[dice.of([5.5, 6, 9]), amounts[0]!] as const] : [];
  const shares = [[rate, items - (reduced[0]?.[1] ?? 0)] as const, ...reduced].map(([rate, size]) => ({
    rate,
    size,
    tax: Math.round((size * rate) / (isAdded ? 100 : 100 + rate)),
  }));
  const tax = sum(shares, (share) => share.tax);
  const total = isAdded ? items + tax : items;
  if (isAdded) priced(say('subtotal'), items);
  if (isAdded) priced(`${say('tax')} ${rate}%`, tax);
  priced(say('total'), total);
  const given = dice.chance(0.5) ? total : Math.ceil(total / 1000) * 1000;
  priced(dice.say(given === total ? 'Visa|Card|Mastercard' : 'Cash|Bar|Espèces|Efectivo|Contant'), given);
  if (given > total) priced(dice.say('Change|Rückgeld|Rendu|Cambio|Troco'), given - total);
  const isSummed = !hasTable || reduced.length === 0 || dice.chance(0.4);
  const showsNet = isAdded || (hasTable ? isSummed : dice.chance(0.5));
  if (hasTable) {
    const [net, gross] = dice.say('Net Gross|Netto Brutto|HT TTC|Base Total').split(' ');
    const rows = [
      ['%', net!, say('tax').split(' ').at(-1)!, gross!],
      ...shares.map(({ rate, size, tax }) => [`${rate}%`, ...[size - tax, tax, size].map(money)]),
      ...(isSummed && reduced.length > 0 ? [['', ...[total - tax, tax, total].map(money)]] : []),
    ];
    for (const row of rows) {
      line++;
      for (const [at, text] of row.entries()) canvas.write(text, 0.15 + at * 0.28, line, { alignRight: true });
    }
    line++;
  } else if (!isAdded) {
    if (showsNet) priced(say('subtotal'), total - tax);
    priced(`${dice.say('|incl. ')}${say('tax')} ${rate}%`, tax);
  }
  if (!isDatedFirst) centred(stamp);
  const amount = (cents: number): string[] => [String(cents / 100)];
  const truth = {
    supplier: [shop],
    address: [address.join(' ')],
    date: [isoOf(day)],
    due_date: [],
    order_number: [],
    supplier_tax_id: taxId,
    subtotal: showsNet ? amount(total - tax) : [],
    tax: amount(tax),
    total: amount(total),
  };
  return { group, kind: 'receipt', pages: [canvas.page], truth, origin: 'generated' };
}
