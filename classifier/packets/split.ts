// Finds where the documents of a packet start. Evidence is counted in points, and too little of it means no split.
import { count } from '../../core/collections.ts';
import type { Page } from '../../core/page-model.ts';
import { signsOf, type PageSigns } from './page-signs.ts';

/** A scanner takes whatever lies in its tray, while a file that a program wrote is nearly always one document. */
const POINTS_TO_SPLIT = { scan: 3, bornDigital: 5 };
/** Papers of these kinds name themselves again on each page, and come many to a file. */
const TRADE_TITLES = ['invoice', 'tax_invoice', 'credit_note', 'receipt', 'purchase_order', 'shipping_order'];
/** Pages that share so much of their top have the same running head or letterhead. */
const SAME_TOP_SHARE = 0.6;
/** With more blank sheets than this, they are the backs of a two-sided scan and separate nothing. */
const MOST_SEPARATORS = 0.34;

/** The pages of each document, in order. A blank sheet stays with the document before it. */
export function splitPacket(pages: readonly Page[]): Page[][] {
  const signs = pages.map(signsOf);
  const blanksSeparate = count(signs, ({ isBlank }) => isBlank) <= MOST_SEPARATORS * pages.length;
  const documents: Page[][] = [[]];
  let opener: PageSigns | undefined;
  let previous: PageSigns | undefined;
  for (const [at, page] of signs.entries()) {
    if (!page.isBlank) {
      const followsSeparator = blanksSeparate && Boolean(signs[at - 1]?.isBlank);
      if (opener && previous && startsDocument(page, previous, opener, followsSeparator)) {
        documents.push([]);
        opener = page;
      }
      opener ??= page;
      previous = page;
    }
    documents.at(-1)!.push(pages[at]!);
  }
  return documents;
}

function startsDocument(page: PageSigns, previous: PageSigns, opener: PageSigns, followsSeparator: boolean): boolean {
  const points =
    openingPoints(page) + endingPoints(previous) + (followsSeparator ? 2 : 0) + changePoints(page, previous, opener);
  return points >= POINTS_TO_SPLIT[page.isScan || previous.isScan ? 'scan' : 'bornDigital'];
}

const pointsOf = (...signs: [holds: unknown, points: number][]): number =>
  signs.reduce((sum, [holds, points]) => sum + (holds ? points : 0), 0);

function openingPoints(page: PageSigns): number {
  return pointsOf(
    [page.hasSalutation, 4],
    [page.hasMemoHead, 4],
    [page.title, 2],
    [page.hasLetterhead, 2],
    [page.hasDateline, page.isScan ? 2 : 1],
    [page.isScan && page.hasDateline && page.startsLow, 1],
    [page.hasSubject && !page.hasMemoHead, 1],
    [page.folio?.number === 1, page.folio?.of ? 3 : 1],
    [(page.folio?.number ?? 0) > 1, -3],
    [page.isAttachment, -3],
    [page.goesOn && !page.hasSalutation && !page.hasMemoHead, -3],
  );
}

function endingPoints({ folio, hasClosing, breaksOff }: PageSigns): number {
  return pointsOf(
    [hasClosing, 2],
    [folio?.of === folio?.number && folio, 2],
    [folio?.of && folio.number < folio.of, -3],
    [breaksOff && !hasClosing, -1],
  );
}

/** Compares a page with the one before it, and with the first of the document that it would go on with. */
function changePoints(page: PageSigns, previous: PageSigns, opener: PageSigns): number {
  const isTrade = TRADE_TITLES.includes(page.title ?? '');
  const hasReferences = isTrade && page.reference && opener.reference;
  const isAnotherPaper = hasReferences && page.reference !== opener.reference;
  const isAddressed = page.hasSalutation || page.hasMemoHead;
  const shared = count([...page.topWords], (word) => previous.topWords.has(word));
  const hasSameTop = shared >= 2 && shared >= SAME_TOP_SHARE * Math.max(page.topWords.size, previous.topWords.size);
  return pointsOf(
    [previous.folio && page.folio?.number === previous.folio.number + 1, -4],
    [isAnotherPaper, 3],
    [hasReferences && !isAnotherPaper && page.title === opener.title, -6],
    [isTrade && page.title !== opener.title, 2],
    [hasSameTop && !isAnotherPaper && !isAddressed, -3],
    // A title page belongs to what follows it.
    [!page.isScan && !isTrade && previous === opener && opener.isSparse, -3],
    // The forms and letters that a contract has at its end are part of it.
    [!page.isScan && !isTrade && ['contract', 'lease', 'amendment'].includes(opener.title ?? ''), -2],
  );
}
