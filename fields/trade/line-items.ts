// Line items are found from the page's rows and not from its tables, since many invoices draw none that a layout would call one.
import { groupBy, sum } from '../../core/collections.ts';
import { boundsOf, centreX, heightOf, overlapX, widthOf, type Span } from '../../core/geometry.ts';
import { conceptsOf, means } from '../page/concepts.ts';
import { legibilityOf, textOf, whole, type Phrase, type Row, type Stretch, type Token } from '../page/sheet.ts';
import { isWording, rectOf } from '../page/surroundings.ts';
import { cents, type FoundNumber } from '../values/numbers.ts';
import type { Mention, Printed } from './printed.ts';

type Figure = Mention<FoundNumber>;
type Role = 'description' | 'quantity' | 'price' | 'amount' | 'rate' | 'discount' | 'other';

interface Column extends Span {
  role: Role;
  text: string;
}

export interface LineItem {
  row: Row;
  description: Stretch<Phrase>[];
  quantity?: Figure;
  price?: Figure;
  rate?: Figure;
  amount?: Figure;
  /** Quantity times price gives the amount. */
  multiplies: boolean;
  /** Its description has lines under it, which may be its rest or only notes. */
  hasMoreLines?: boolean;
}

/** "Item" and "Article" may also head a column of codes, so these count first. */
const DESCRIBES = /descri|bezeichn|beschr|omschr|d[eé]signa|libell|concepto/i;
const HEADER_ROWS = 2;
const MOST_FIGURES = 8;

function roleOf(text: string): Role {
  const has = (...concepts: Parameters<typeof means>[1][]): boolean => means(text, ...concepts);
  if (DESCRIBES.test(text)) return 'description';
  if (has('discount') && !has('amount', 'total', 'price')) return 'discount';
  if (has('tax', 'percent') && !has('net', 'gross')) return has('amount', 'total') ? 'other' : 'rate';
  if (has('quantity')) return 'quantity';
  if (has('total', 'subtotal')) return 'amount';
  if (has('price')) return 'price';
  if (has('amount', 'net', 'gross')) return 'amount';
  return has('description') && !has('code', 'number') ? 'description' : 'other';
}

/** Headers that stand close together come as one phrase, which is cut where a word starts another kind of column. */
function headersIn({ tokens }: Phrase): Token[][] {
  const headers: Token[][] = [];
  const roleOfAll = (some: Token[]): Role => roleOf(some.map(({ text }) => text).join(' '));
  for (const token of tokens) {
    const current = headers.at(-1);
    const [before, own] = [current && roleOfAll(current), roleOf(token.text)];
    const qualifies =
      (means(token.text, 'net', 'gross', 'percent') &&
        !means(token.text, 'price', 'amount', 'total', 'tax', 'discount')) ||
      (own === 'rate' && current !== undefined && means(current.at(-1)!.text, 'net', 'gross', 'amount')) ||
      (before === 'amount' && own === 'price') ||
      (before === 'price' && own === 'amount' && current!.length === 1 && /^\p{Ll}/u.test(token.text)) ||
      (before === 'rate' && (own === 'price' || (own === 'amount' && !means(token.text, 'total'))));
    if (
      current &&
      (own === 'other' ||
        own === before ||
        qualifies ||
        (before === 'other' && !means(current[0]!.text, 'code', 'date', 'reference')))
    )
      current.push(token);
    else headers.push([token]);
  }
  return headers;
}

function columnsAt(rows: readonly Row[], row: Row, figuresIn: (row: Row) => Figure[]): Column[] | undefined {
  const isHeading = (other: Row): boolean =>
    figuresIn(other).every(({ decimals }) => decimals === 0) &&
    other.phrases.every(({ tokens }) => tokens.length <= 12);
  if (!isHeading(row) || !means(row.text, 'description', 'quantity', 'price', 'amount')) return undefined;
  const columnsOf = ({ phrases }: Row): Column[] =>
    phrases.flatMap(headersIn).map((tokens) => {
      const text = tokens.map((token) => token.text).join(' ');
      return { ...boundsOf(tokens), text, role: roleOf(text) };
    });
  const columns = columnsOf(row);
  const known = (): Set<Role> =>
    new Set(
      columns.map(({ role }) => role).filter((role) => ['description', 'quantity', 'price', 'amount'].includes(role)),
    );
  if (known().size === 0 || columns.length < 2) return undefined;
  for (const direction of [-1, 1])
    for (let step = 1, edge = row; step <= HEADER_ROWS; step++) {
      const other = rows[row.index + direction * step];
      if (
        other?.leaf !== row.leaf ||
        figuresIn(other).length > 0 ||
        other.phrases.some(({ tokens }) => tokens.length > 4)
      )
        break;
      if (Math.max(other.y0 - edge.y1, edge.y0 - other.y1) > 0.6 * heightOf(other)) break;
      edge = other;
      for (const more of columnsOf(other)) {
        const same = columns.find((column) => overlapX(column, more) > 0);
        if (!same) columns.push(more);
        else if (same.role !== 'description') same.role = roleOf((same.text = `${same.text} ${more.text}`));
      }
    }
  columns.sort((a, b) => a.x0 - b.x0);
  const last = columns.at(-1)!;
  const rate = columns.find(({ role, text }) => role === 'rate' && !/%/.test(text) && !means(text, 'tax'));
  if (rate && known().has('quantity') && known().has('price') !== known().has('amount')) rate.role = 'price';
  if (last.role === 'other' && known().has('quantity') && known().has('price') && !known().has('amount'))
    last.role = 'amount';
  const prices = columns.filter(({ role }) => role === 'price');
  // "Price" heads the amounts where it is the last of two, or stands alone.
  if (!known().has('amount') && prices.length > 0 && (prices.length > 1 || !known().has('quantity')))
    prices.at(-1)!.role = 'amount';
  const isOfTaxes = means(row.text, 'base') && !known().has('quantity');
  return known().size >= 2 && (known().has('amount') || known().has('price')) && !isOfTaxes ? columns : undefined;
}

function columnOf(span: Span, columns: readonly Column[]): Column {
  const nearness = (column: Column): number =>
    overlapX(column, span) > 0
      ? overlapX(column, span)
      : overlapX(column, span) - Math.abs(centreX(column) - centreX(span)) / 10;
  return columns.reduce((best, column) => (nearness(column) > nearness(best) ? column : best));
}

function multiplies(quantity: Figure, price: Figure, amount: Figure, discounts: readonly Figure[] = []): boolean {
  const slack = 0.011 + (Math.abs(quantity.number) * 0.5) / 10 ** Math.max(price.decimals, 2);
  const full = Math.abs(quantity.number * price.number);
  const results = [
    full,
    ...discounts.flatMap(({ number }) => [full * (1 - Math.abs(number) / 100), full - Math.abs(number)]),
  ];
  return amount.number !== 0 && results.some((result) => Math.abs(result - Math.abs(amount.number)) <= slack);
}

const isMoney = ({ decimals, run }: Figure): boolean =>
  decimals > 0 || (run.tokens.length <= 2 && /\p{Sc}/u.test(run.text));

/** The first two figures whose product is a later one. */
function productIn(
  figures: readonly Figure[],
  discounts: readonly Figure[] = [],
): Pick<LineItem, 'quantity' | 'price' | 'amount'> | undefined {
  const plain = figures.filter(({ isPercent }) => !isPercent).slice(-MOST_FIGURES);
  for (let last = plain.length - 1; last >= 2; last--)
    for (let second = last - 1; second >= 1; second--)
      for (let first = second - 1; first >= 0; first--) {
        const [a, b, amount] = [plain[first]!, plain[second]!, plain[last]!];
        if (
          !isMoney(amount) ||
          !multiplies(
            a,
            b,
            amount,
            plain.slice(second + 1, last).filter((figure) => discounts.includes(figure)),
          )
        )
          continue;
        return a.decimals > 0 && b.decimals === 0
          ? { quantity: b, price: a, amount }
          : { quantity: a, price: b, amount };
      }
  return undefined;
}

/** The wording of a row, without its figures and without what stands in the columns of codes and units. */
function descriptionIn(row: Row, figures: readonly Figure[], columns: readonly Column[] = []): Stretch<Phrase>[] {
  const pieces = row.phrases
    .flatMap((run) => {
      const cuts = figures.filter((figure) => figure.run === run).sort((a, b) => a.start - b.start);
      const starts = [0, ...cuts.map(({ end }) => end)];
      return starts.map((from, at): Stretch<Phrase> => {
        const text = run.text.slice(from, cuts[at]?.start);
        const start = from + text.length - text.trimStart().length;
        return { run, start, end: start + text.trim().replace(/ (?:\p{Sc}|[xX@]|RM|EUR|Rs)$/u, '').length };
      });
    })
    .filter((piece) => isWording(textOf(piece)));
  const described = columns.filter(({ role }) => role === 'description');
  const own = described.find(({ text }) => DESCRIBES.test(text)) ?? described[0];
  const under = own ? pieces.filter((piece) => overlapX(rectOf(piece), own) > 0) : [];
  const letters = (piece: Stretch): number => textOf(piece).match(/\p{L}/gu)?.length ?? 0;
  const [best] = (under.length > 0 ? under : pieces).sort((a, b) => letters(b) - letters(a));
  if (!best) return [];
  const isOfOtherColumn = (token: Token): boolean =>
    own !== undefined &&
    token.x1 < own.x0 &&
    /\d/.test(token.text) &&
    columns.some((column) => column.x1 < own.x0 && overlapX(column, token) > 0);
  const first = best.run.tokens.find((token) => token.start >= best.start && !isOfOtherColumn(token));
  return [{ ...best, start: first && first.start < best.end ? first.start : best.start }];
}

/** OCR may lose a decimal mark. The second reading is taken only where the line then multiplies. */
function readingsOf(figure: Figure): Figure[] {
  if (figure.decimals > 0 || figure.value.length < 3 || legibilityOf([figure]) === undefined) return [figure];
  const number = figure.number / 100;
  return [figure, { ...figure, number, value: number.toFixed(2), decimals: 2 }];
}

function itemUnder(columns: readonly Column[], row: Row, figures: readonly Figure[]): LineItem | undefined {
  const apart = figures.filter((figure) => {
    const { run, start, end } = figure;
    const words = `${run.text.slice(0, start)} ${run.text.slice(end)}`.match(/\p{L}{2,}/gu)?.length ?? 0;
    if (run.tokens.length > 12 && end < run.text.length - 30) return false;
    if (words > 5 && /\p{L}{4}/u.test(run.text.slice(end)) && row.phrases.length === 1) return false;
    return words <= 1 || overlapX(rectOf(figure), columnOf(rectOf(figure), columns)) > 0;
  });
  const byColumn = groupBy(apart, (figure) => columnOf(rectOf(figure), columns));
  const under = (role: Role): Figure[] =>
    columns
      .flatMap((column) => (column.role === role ? (byColumn.get(column) ?? []) : []))
      .filter(({ isPercent }) => !isPercent || role === 'rate' || role === 'discount');
  const [quantities, prices, amounts] = [
    under('quantity').flatMap(readingsOf),
    under('price').flatMap(readingsOf),
    under('amount').flatMap(readingsOf),
  ];
  const discounts = [...under('discount'), ...apart.filter(({ isPercent }) => isPercent)];
  const [checked] = amounts.flatMap((amount) =>
    prices.flatMap((price) =>
      quantities.flatMap((quantity) =>
        multiplies(quantity, price, amount, discounts) ? [{ quantity, price, amount }] : [],
      ),
    ),
  );
  const isFull = quantities.length > 0 && prices.length > 0 && amounts.length > 0;
  const hasAllColumns = (['quantity', 'price'] as const).every((role) =>
    columns.some((column) => column.role === role),
  );
  // Figures that are set flush right may stand under the next header, if the headers are set flush left.
  const [wording] = descriptionIn(row, apart, columns);
  const following = wording ? apart.filter((figure) => rectOf(figure).x0 > rectOf(wording).x1) : [];
  const product =
    checked ??
    (following.length >= 3 && !isFull ? productIn(following, following) : undefined) ??
    (isFull || (!hasAllColumns && amounts.length > 0 && apart.length < 4)
      ? undefined
      : productIn(apart.filter((figure) => columnOf(rectOf(figure), columns).role !== 'other' || figure.decimals > 0)));
  const found = product ?? { quantity: quantities[0], price: prices[0], amount: amounts[0] };
  if (!found.amount && !(found.quantity && found.price)) return undefined;
  const rate = under('rate').find(
    ({ number, isPercent, decimals }) =>
      number >= 0 && number < 30 && (isPercent || decimals < 2 || number % 0.5 === 0),
  );
  const used = [found.quantity, found.price, found.amount, rate, ...under('discount')].filter(
    (figure) => figure !== undefined,
  );
  return { row, ...found, rate, description: descriptionIn(row, used, columns), multiplies: product !== undefined };
}

function itemWithoutHeader(row: Row, figures: readonly Figure[], isTill: boolean): LineItem | undefined {
  const product = productIn(figures);
  const last = figures.at(-1);
  const isPriced =
    last &&
    (last.decimals === 2 || (last.decimals === 0 && isMoney(last))) &&
    !last.isPercent &&
    (isTill ? rectOf(last).x1 > 0.7 : row.phrases.length > 1 && !isWording(last.run.text));
  const found = product ?? (isPriced ? { amount: last } : undefined);
  return (
    found && { row, ...found, description: descriptionIn(row, Object.values(found)), multiplies: product !== undefined }
  );
}

function isSumming(row: Row, item: LineItem | undefined): boolean {
  if (item?.multiplies || (item?.quantity && item.price)) return false;
  return row.phrases.some(({ text, tokens }) => {
    const concepts = conceptsOf(text);
    const isSum = means(text, 'total', 'subtotal', 'payable', 'balance', 'carried', 'base');
    return (
      tokens.length <= 8 &&
      (isSum ||
        (concepts.includes('tax') && !/:/.test(text) && item !== undefined) ||
        (concepts.includes('amount') && means(text, 'net', 'gross')))
    );
  });
}

/** A line under a description is its rest when its first word would not have fitted, and is a note otherwise. */
function addWrappedLines(item: LineItem, following: readonly Row[], limit: number, widest: number): void {
  for (const row of following) {
    const last = item.description.at(-1);
    if (!last) return;
    const rect = rectOf(last);
    const next = row.phrases.find((phrase) => Math.abs(phrase.x0 - rectOf(item.description[0]!).x0) < 0.03);
    if (!next || next.y0 - rect.y1 > 0.9 * heightOf(rect)) return;
    item.hasMoreLines = true;
    const sofar = item.description.map(textOf).join(' ');
    const isOpen =
      sofar.split('(').length > sofar.split(')').length ||
      /(?:[,&-]| (?:and|of|for|with|und|für|mit|von|de|du|et|pour|sur|y|para|di|per|van|voor))$/.test(sofar);
    const isFull =
      rect.x1 + widthOf(next.tokens[0]!) + 0.01 >
      (widest > limit - 0.1 ? Math.min(widest, limit - 0.04) : limit - 0.04);
    const isNote = /:|^[•*-]/.test(next.text) || heightOf(next) < 0.8 * heightOf(rect);
    if (!isOpen && (isNote || !isFull)) return;
    item.description.push(whole(next));
  }
}

/** All of the items, or those of them that are plainly the ones that a printed sum stands for. */
function addingUp(items: LineItem[], sums: ReadonlySet<number>): LineItem[] | undefined {
  const choices = [items, items.filter(({ multiplies }) => multiplies), items.slice(0, -1), items.slice(1)];
  return choices.find((some) => {
    const total = sum(some, ({ amount }) => cents(amount?.number ?? 0));
    return (
      total !== 0 &&
      sums.has(total) &&
      (some === items || some.length >= items.length / 2) &&
      items.every((item) => !item.multiplies || some.includes(item))
    );
  });
}

/** Takes a quantity out of a description such as "2 x Tea", "Tea × 2" or, where all lines have one, "2 Tea". */
function withCounts(items: LineItem[], figuresIn: (row: Row) => Figure[]): LineItem[] {
  const opening = ({ description: [first] }: LineItem): string | undefined =>
    first && /^\d{1,2}(?= \p{L})/u.exec(textOf(first))?.[0];
  const areCounted =
    items.every(opening) && items.some((item, at) => Number(opening(item)) !== at + 1 || items.length === 1);
  return items.map((item) => {
    const [first, ...rest] = item.description;
    if (!first || item.quantity) return item;
    const text = textOf(first);
    const before = (areCounted ? /^\d+ ?(?:[xX×] )?/ : /^\d+ ?[xX×] (?=\p{L})/u).exec(text)?.[0].length ?? 0;
    const after = before > 0 ? 0 : (/(?<=\p{L}) × ?\d+$/u.exec(text)?.[0].length ?? 0);
    const quantity = figuresIn(first.run.row).find(
      ({ run, start, end }) =>
        run === first.run && (before > 0 ? start === first.start : after > 0 && end === first.end),
    );
    const description = [{ ...first, start: first.start + before, end: first.end - after }, ...rest];
    return quantity ? { ...item, quantity, description } : item;
  });
}

export function lineItemsOf({ rows, numbers, isTill }: Printed): LineItem[] {
  const byRow = groupBy(numbers, ({ run }) => run.row);
  const figuresIn = (row: Row): Figure[] => byRow.get(row) ?? [];
  const headers = rows.map((row) => columnsAt(rows, row, figuresIn));
  const underHeaders = walk(headers);
  return withCounts(underHeaders.length > 0 ? underHeaders : walk([]), figuresIn);

  function walk(headerAt: readonly (Column[] | undefined)[]): LineItem[] {
    const items: LineItem[] = [];
    const limits = new Map<LineItem, number>();
    let columns: Column[] | undefined;
    let isClosed = false;
    const sums = new Set<number>();
    for (const row of rows) {
      const header = headerAt[row.index];
      if (header) {
        // After the sums, only a table with quantities is one of further items.
        if (items.length === 0 || header.some(({ role }) => role === 'quantity') || !isClosed)
          [columns, isClosed] = [header, false];
        continue;
      }
      const figures = figuresIn(row);
      const headsSums =
        row.phrases.length > 2 && figures.every(({ isPercent }) => isPercent) && means(row.text, 'base');
      if (headsSums && items.length > 0) [columns, isClosed] = [undefined, true];
      if (figures.length === 0 || (headerAt.length > 0 && !columns)) continue;
      const item = columns ? itemUnder(columns, row, figures) : itemWithoutHeader(row, figures, isTill);
      if (isSumming(row, item)) {
        if (items.length > 0) for (const { number } of figures) sums.add(cents(number));
        isClosed ||=
          items.length > 0 && !means(row.text, 'carried') && figures.some(({ decimals }) => decimals === 2 || item);
        continue;
      }
      const last = items.at(-1);
      const [count, each] = figures.filter(({ isPercent }) => !isPercent);
      const isTimes = figures.length === 2 && /[\d ][xX×@*] ?\D{0,4}\d/.test(row.text);
      // A till prints "2 x 1.49" under the article and its amount.
      if (isTimes && each && last?.amount && !last.quantity && multiplies(count!, each, last.amount)) {
        Object.assign(last, { quantity: count, price: each, multiplies: true });
        continue;
      }
      if (!item) continue;
      const isComplete = item.multiplies || Boolean(item.quantity && item.price && item.amount?.decimals);
      if (isClosed && (!item.multiplies || isTill || !columns)) continue;
      const before = rows[row.index - 1];
      const after = rows[row.index + 1];
      const isCode = item.description.every((piece) => /^\S*\d\S*$/.test(textOf(piece)));
      // Figures may stand level with the middle of a description of two lines.
      const startsAbove = item.description.length === 0 && before !== undefined && before.y1 > row.y0;
      if (
        isCode &&
        !startsAbove &&
        !isTill &&
        after &&
        !figuresIn(after).some(({ decimals }) => decimals === 2) &&
        !isSumming(after, undefined)
      ) {
        const under = descriptionIn(after, [], columns);
        if (under.length > 0 && after.y0 - row.y1 < heightOf(after)) item.description = under;
      }
      if (item.description.length === 0 && before && before !== items.at(-1)?.row && !headerAt[before.index])
        item.description = descriptionIn(before, [], columns);
      const isPlausible =
        (item.description.length > 0 && (item.amount?.decimals ?? 2) > 0) ||
        (item.description.length > 0 && /\p{Sc}|Rs/u.test(item.amount?.run.text ?? ''));
      if (!isComplete && (!isPlausible || means(row.text, 'page', 'phone', 'bank', 'register'))) continue;
      const from = item.description[0] ? rectOf(item.description[0]).x0 : 0;
      const starts = [item.quantity, item.price, item.rate, item.amount].flatMap((figure) =>
        figure ? rectOf(figure).x0 : [],
      );
      const heads = (columns ?? []).filter(({ role }) => role !== 'description').map(({ x0 }) => x0);
      limits.set(item, Math.min(1, ...[...starts, ...heads].filter((x) => x > from + 0.05)));
      items.push(item);
    }
    const widest = items.reduce((most, { description: [first] }) => Math.max(most, first ? rectOf(first).x1 : 0), 0);
    if (!isTill)
      for (const [at, item] of items.entries()) {
        const until = Math.min(items[at + 1]?.description[0]?.run.row.index ?? Infinity, item.row.index + 4);
        addWrappedLines(
          item,
          rows
            .slice(Math.max(item.row.index, item.description[0]?.run.row.index ?? 0) + 1, until)
            .filter(
              (row) => row.leaf === item.row.leaf && !(figuresIn(row).some(isMoney) && isSumming(row, undefined)),
            ),
          limits.get(item)!,
          widest,
        );
      }
    return (
      addingUp(items, sums) ?? (headerAt.length > 0 || isTill ? items : items.filter(({ multiplies }) => multiplies))
    );
  }
}
