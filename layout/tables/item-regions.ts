// The items of an invoice stand far apart, have notes between them, or are a single line: too loose for the other searches.
import { count } from '../../core/collections.ts';
import { boundsOf, gapY, grown, widthOf } from '../../core/geometry.ts';
import { lengthOf, rulingsIn } from './rulings.ts';
import type { Region, Sheet } from './sheet.ts';
import { hasGaps, isBold, textOf, type GappedLine } from './text-lines.ts';
import { isAmount, isMoney } from './wording.ts';

/** What heads the columns for the goods, their number, their price and their amount. */
const COLUMN_NAMES = [
  /\b(?:d[eé]s(?:cri|igna)|item|arti[ck]|produ[ck]|service|omschrijving|beschr|bezeichnung|leistung|libell|concepto)/i,
  /\b(?:qty|qt[eéà]|quant|cant|menge|anzahl|aantal|antal|hours|units)/i,
  /(?:price|preis|prijs|prix|precio|prezzo|preço|\brate\b|\bp\.?u\b)/i,
  /(?:amount|total|betrag|gesamt|summe|bedrag|totaal|montant|import[eo])/i,
];
const FEWEST_NAMED_COLUMNS = 3;
const WIDEST_GAP_EMS = 4;
const WIDEST_GAP_BEFORE_TOTALS_EMS = 2;
const WIDEST_GAP_IN_NOTE_EMS = 1.2;
const NOISE_EMS = 0.2;
const MOST_LINES_BETWEEN_ITEMS = 15;
/** The amounts end within this share of the table's width from its right edge. */
const AMOUNT_ZONE = 0.25;

/** The lines under a header that names the columns of an invoice. */
export function* headedItemRegions(sheet: Sheet): Generator<Region> {
  for (const line of sheet.freeLines()) {
    if (line.phrases.length < 3 || line.phrases.some(({ text }) => isAmount(text))) continue;
    const text = textOf(line);
    if (count(COLUMN_NAMES, (name) => name.test(text)) >= FEWEST_NAMED_COLUMNS) yield* regionFrom(line, [], sheet);
  }
}

/** Items that a page break has parted from their header show themselves by a quantity times a price. */
export function* bareItemRegions(sheet: Sheet): Generator<Region> {
  for (const line of sheet.freeLines()) if (multipliesOut(line)) yield* regionFrom(line, [line], sheet);
}

function* regionFrom(first: GappedLine, items: GappedLine[], sheet: Sheet): Generator<Region> {
  if (sheet.overlapsTable(first)) return;
  // A header of several lines need not name each column in this one.
  const { x0, x1 } = boundsOf(sheet.linesIn(grown({ ...first, x0: -Infinity, x1: Infinity }, 0, first.em / 2)));
  const head = boundsOf([first, { ...first, x0, x1 }]);
  for (const line of items.length ? [] : sheet.linesBeyond(head, -1)) {
    if (!isBold(line) || !hasGaps(line) || gapY(line, head) > NOISE_EMS * line.em) break;
    head.y0 = line.y0;
  }
  const lines = [first];
  let end = items.length;
  let widestInNote = WIDEST_GAP_IN_NOTE_EMS;
  for (const line of sheet.linesBeyond(head, 1)) {
    const gap = gapY(line, lines.at(-1)!) / line.em;
    const isItem =
      hasGaps(line) &&
      line.phrases.some(({ text, x1 }) => isAmount(text) && x1 > head.x1 - AMOUNT_ZONE * widthOf(head));
    const isTotal = isItem && line.phrases.length === 2;
    const isNextHeader = end > 0 && !isItem && line.phrases.length > 2 && !/\d/.test(textOf(line));
    if (gap > (isTotal ? WIDEST_GAP_BEFORE_TOTALS_EMS : WIDEST_GAP_EMS) || isNextHeader) break;
    if (lines.push(line) - end > MOST_LINES_BETWEEN_ITEMS) break;
    // The notes of the last item stand as far off as those of the items before it.
    if (isItem && items.length && end < lines.length - 1)
      widestInNote = Math.max(widestInNote, gapY(lines[end]!, lines[end - 1]!) / line.em + NOISE_EMS);
    if (isItem) items.push(line);
    const isNote = end === lines.length - 1 && gap < widestInNote && isNoteUnder(items.at(-1), line);
    if (isItem || isNote) end = lines.length;
  }
  if (!items.some(({ phrases }) => phrases.length > 2)) return;

  const bounds = boundsOf([head, ...lines.slice(0, end)]);
  const rules = rulingsIn(sheet.rulings, grown(boundsOf([head, ...lines]), 0, first.em)).horizontal.filter(
    (rule) => lengthOf(rule) > 0.9 * widthOf(bounds) && rule.at > first.middle,
  );
  const inner = count(rules, ({ at }) => at < items.at(-1)!.middle);
  const isRuled = inner > 1 && inner >= items.length / 2;
  if (isRuled) bounds.y1 = Math.max(bounds.y1, rules[inner]?.at ?? 0);
  if (!sheet.overlapsTable(bounds)) yield { ...bounds, evidence: isRuled ? 'rules' : 'alignment', isItemList: true };
}

function isNoteUnder(item: GappedLine | undefined, line: GappedLine): boolean {
  if (!item || item.phrases.length < 3 || hasGaps(line) || isBold(line)) return false;
  return item.phrases.some(({ x0, text }) => Math.abs(x0 - line.x0) < line.em && !isAmount(text));
}

function multipliesOut({ phrases }: GappedLine): boolean {
  const amount = phrases.at(-1)!.text;
  if (phrases.length < 4 || phrases.length > 12 || !isMoney(amount)) return false;
  const factors = phrases.slice(0, -1).flatMap(({ text }) => (/^\W{0,2}\d/.test(text) ? numberIn(text) : []));
  const total = numberIn(amount);
  return (
    total > 0 &&
    phrases.some(({ text }) => /\p{L}{3}/u.test(text)) &&
    factors.some((a, index) => factors.slice(index + 1).some((b) => Math.abs(a * b - total) < 0.011))
  );
}

/** Only good enough to check a product: a last mark before three digits is taken to part thousands. */
function numberIn(text: string): number {
  const [, whole = '', decimals = ''] = /(\d+(?:[.,' ]\d{3}(?!\d))*)(?:[.,](\d+))?/.exec(text) ?? [];
  return Number(`${whole.replace(/\D/g, '')}.${decimals}0`);
}
