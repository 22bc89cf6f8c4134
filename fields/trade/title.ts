import type { TradeKind } from '../../core/fields.ts';
import { heightOf } from '../../core/geometry.ts';
import { conceptsOf, folded, means } from '../page/concepts.ts';
import type { Phrase } from '../page/sheet.ts';
import type { Printed } from './printed.ts';

const TOP_ROWS = 40;
const LONGEST_TITLE = 7;
/** Type is larger from this many times another's height on. */
const LARGER = 1.2;

const NO_BILL =
  /^(?:\S+ )?(?:quot(?:e|ation)|estimate|angebot|kostenvoranschlag|devis|presupuesto|preventivo|offerte|orcamento|reminder|statement of account|mahnung|zahlungserinnerung|relance|sollecito|betalingsherinnering|aanmaning)(?: no| nr| n)?(?: \S*\d.*)?$/;

/** An offer or a reminder has sums and speaks of invoices, and is no spending. */
export function isTitledAsNoBill({ rows }: Printed): boolean {
  const top = rows.slice(0, TOP_ROWS).flatMap(({ phrases }) => phrases);
  const title = top.find(({ text }) => !text.includes(':') && NO_BILL.test(folded(text)));
  const outranks = (other: Phrase): boolean =>
    other.row.index <= title!.row.index
      ? LARGER * heightOf(other) > heightOf(title!)
      : heightOf(other) > LARGER * heightOf(title!);
  return (
    title !== undefined && !top.some((other) => means(other.text, 'invoice', 'credit', 'receipt') && outranks(other))
  );
}

/** What a short line near the top calls the document. An invoice that names a credit note stays an invoice. */
export function titledKind({ rows, numbers }: Printed): TradeKind | undefined {
  const withAmounts = new Set(numbers.filter(({ decimals }) => decimals === 2).map(({ run }) => run));
  const titles = rows
    .slice(0, TOP_ROWS)
    .flatMap(({ phrases }) => phrases)
    .filter(({ tokens }) => tokens.length <= LONGEST_TITLE);
  const opensWith = (concept: 'credit' | 'receipt', { text }: Phrase): boolean =>
    means(text.split(' ').slice(0, 3).join(' '), concept);
  const isPriced = (phrase: Phrase): boolean =>
    phrase.row.phrases.slice(phrase.row.phrases.indexOf(phrase)).some((other) => withAmounts.has(other));
  const credits = titles.filter(
    (title) => opensWith('credit', title) && !isPriced(title) && !/\p{L}{3}\.$/u.test(title.text),
  );
  const invoices = titles.filter(
    ({ text }) => /invoice|rechnung|fa[ct]t?uu?r/i.test(text) && means(text, 'invoice') && !means(text, 'credit'),
  );
  const yieldsTo = (credit: Phrase, invoice: Phrase): boolean =>
    invoice.row.index < credit.row.index &&
    (heightOf(invoice) > LARGER * heightOf(credit) ||
      (/\d/.test(credit.row.text) &&
        heightOf(credit) < LARGER * heightOf(invoice) &&
        conceptsOf(invoice.text).length === 1));
  if (credits.some((credit) => !invoices.some((invoice) => yieldsTo(credit, invoice)))) return 'credit_note';
  if (invoices.length > 0) return 'invoice';
  return titles.some((title) => opensWith('receipt', title)) ? 'receipt' : undefined;
}
