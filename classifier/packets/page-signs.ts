// What one page says of its place in a document: that it opens one, goes on with one, or ends one.
import { count, sum } from '../../core/collections.ts';
import type { Page } from '../../core/page-model.ts';
import { foldedWords, kindOfTitle } from '../titles.ts';

export interface PageSigns {
  isBlank: boolean;
  isScan: boolean;
  /** It has only a few words, as a title page has. */
  isSparse: boolean;
  /** The page number that is printed on it, and the count in "2 of 3". */
  folio?: { number: number; of?: number };
  /** The kind of paper that its title names. */
  title?: string;
  /** The number that an invoice or an order gives itself. */
  reference?: string;
  hasLetterhead: boolean;
  hasDateline: boolean;
  /** Its running text starts low, under a head of some kind. */
  startsLow: boolean;
  hasSalutation: boolean;
  hasSubject: boolean;
  /** It has several of "To:", "From:", "Date:" and the like. */
  hasMemoHead: boolean;
  /** It is headed as an exhibit, an annex or the like. */
  isAttachment: boolean;
  /** It starts in the middle of a sentence or a numbered list, or says that it is continued. */
  goesOn: boolean;
  hasClosing: boolean;
  /** It ends in the middle of a sentence, or says that more follows. */
  breaksOff: boolean;
  /** The words at its top, by which neighbours are compared. */
  topWords: Set<string>;
}

interface Line {
  text: string;
  top: number;
  bottom: number;
  isHeading: boolean;
  isTable: boolean;
}

/** In fractions of the page's height. */
const ZONE = { edge: 0.17, letterhead: 0.25, title: 0.35, opening: 0.55 };
/** A line of running text has at least so many words. */
const PROSE_WORDS = 10;
const SPARSE_WORDS = 40;
const BLANK_LETTERS = 6;
const LONGEST_LINE = 400;

const MONTH = '(?:jan|feb|fev|mar|apr|avr|abr|ma[iy]|ju[nil]|aug|aou|ago|sep|o[ck]t|nov|de[cz]|dic|ene)[a-z]{0,7}';
const DATE = new RegExp(
  `\\b(?:${MONTH} \\d\\d?(?:st|nd|rd|th)? (?:19|20)\\d\\d|\\d\\d?(?:st|nd|rd|th|er)? (?:de )?${MONTH} (?:de )?(?:19|20)?\\d\\d|\\d\\d? \\d\\d? (?:19|20)\\d\\d)\\b`,
);
const SALUTATION =
  /^(?:(?:My )?Dear \p{L}|(?:Ladies and )?Gentlemen ?[:,;]|To whom it may concern|Sehr geehrte|(?:Madame|Monsieur|Messieurs)(?:, Monsieur)?,|Ch[eè]re? (?:M|coll)|Estimad[oa]s? |Gentile |Egregio |Geachte |Prezad[oa])/iu;
const INLINE_SALUTATION = /\bDear (?:Mr|Mrs|Ms|Dr|Miss|Sir|Prof|\p{Lu}\p{L}+[:,])/u;
const CLOSING =
  /\b(?:Sincerely|Cordially|Respectfully|[Tt]ruly yours|Yours (?:very )?(?:truly|sincerely|faithfully)|(?:Best|Kind|Kindest|Warm)(?: personal)? (?:regards|wishes)|Regards,|freundlichen Grü|salutations distinguées|Cordialement|Atentamente|Cordiali saluti|vriendelijke groet|Atenciosamente)|^(?:b?cc ?[:.]|Enclosures?\b|Encl?s?\.|Attachments?$|\p{Lu}{2,3}[:/]\p{Ll}{2,3}$)/u;
const MEMO_LABEL = /(?:^|\s)(to|from|date|subject|re|cc|sent|von|an|betreff|datum|objet|de|para|asunto|fecha) ?:/gi;
const BARE_MEMO_LABEL = /^(TO|FROM|DATE|SUBJECT|To|From|Date|Subject)(?:$|\t)|^(TO|FROM|DATE|SUBJECT)\b/;
const SUBJECT = /^(?:re|subject|betreff|objet|asunto|oggetto) ?:/i;
const CONTACT =
  /\b[A-Z][A-Za-z.]+,? \d{5}(?:-\d{4})?\b|\(\d{3}\) ?\d{3}[- ]\d{4}|\b(?:tel|telephone|phone|fax|telex|telefon)\b\W{0,3}[\d(+]|\bP\.? ?O\.? Box\b|\b\d+ (?:[\w.]+ ){1,3}(?:street|avenue|road|boulevard|drive)\b/i;
const ATTACHMENT =
  /^(?:exhibit|annex|annexe|annexure|appendix|schedule|attachment|enclosure|anlage|anhang|anexo|allegato|bijlage)(?: \S{1,5}\b|$)/;
const CONTINUED = /\b(?:continued|cont d|continuation|fortsetzung|ubertrag|(?:carried|brought) forward)\b/;
const LATER_CLAUSE = /^(?:(?:[2-9]|[1-9]\d)\.(?:\d+\.?)?|\(?[b-h2-9]\))\s+\p{L}/u;
const SPELLED_NUMBERS = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];
const NAMED_FOLIO = new RegExp(
  `(?<!(?:see|on|at|siehe|voir) )\\b(?:page|seite|pagina|blatt|pg) (?:no )?(\\d{1,3}|${SPELLED_NUMBERS.join('|')})\\b(?: (?:(?:of|von|sur|de|di|van) )?(\\d{1,3})$| (?:of|von|sur|de|di|van) (\\d{1,3})\\b)?`,
);
const BARE_FOLIO = /^\W{0,3}(\d{1,3})(?: ?(?:\/|of) ?(\d{1,3}))?\W{0,3}$|(?:^|\s)[-–—~] ?(\d{1,2}) ?[-–—~](?:\s|$)/;
const REFERENCE =
  /\b(?:invoice|credit note|receipt|order|rechnung|gutschrift|facture|factura|fattura|factuur|fatura)s? ?(?:(?:no|nr|n|number|nummer|numero|id) )*((?:[a-z]{1,4} ?)?\d{2,}(?: \d+)*)/;

const wordCount = ({ text }: Line): number => count(text.split(/\s+/), (word) => /\p{L}{2}/u.test(word));

export function signsOf(page: Page): PageSigns {
  const lines = linesOf(page);
  const within = (zone: number): Line[] => lines.filter(({ top }) => top < zone);
  const isProse = (line: Line): boolean => !line.isTable && wordCount(line) >= PROSE_WORDS;
  const prose = lines.filter(isProse);
  const short = (zone: number): Line[] => within(zone).filter((line) => !isProse(line));
  const says = (some: Line[], pattern: RegExp): boolean => some.some(({ text }) => pattern.test(foldedWords(text)));
  const opening = within(ZONE.opening);
  const memoLabels = opening.flatMap(({ text }) => [
    ...Array.from(text.matchAll(MEMO_LABEL), ([, label]) => label!),
    ...(BARE_MEMO_LABEL.exec(text)?.slice(1).filter(Boolean) ?? []),
  ]);
  const [first, last] = [prose[0], prose.at(-1)];
  const startsWithProse = first !== undefined && first.top < ZONE.letterhead && lines.indexOf(first) < 5;

  return {
    isBlank: page.method !== 'unread' && sum(lines, ({ text }) => foldedWords(text).length) < BLANK_LETTERS,
    isSparse: sum(lines, wordCount) < SPARSE_WORDS,
    isScan: page.method === 'ocr',
    folio: folioOf(lines.filter((line) => !isProse(line))),
    title: short(ZONE.title)
      .filter(({ text, isHeading }) => isHeading || !/^\p{Ll}/u.test(text))
      .flatMap(({ text }) => text.split('\t').map(kindOfTitle))
      .find(Boolean),
    reference: short(ZONE.opening)
      .map(({ text }) => REFERENCE.exec(foldedWords(text))?.[1])
      .find(Boolean),
    hasLetterhead: within(ZONE.letterhead).some((line) => wordCount(line) < 2 * PROSE_WORDS && CONTACT.test(line.text)),
    hasDateline: says(short(ZONE.title), DATE),
    startsLow: first !== undefined && first.top > ZONE.letterhead,
    hasSalutation: opening.some(({ text }) => SALUTATION.test(text) || INLINE_SALUTATION.test(text)),
    hasSubject: opening.some(({ text }) => SUBJECT.test(text)),
    hasMemoHead:
      new Set(memoLabels.map((label) => label.toLowerCase())).size >= 2 &&
      memoLabels.some((label) => !/^(?:date|datum|fecha|cc)$/i.test(label)),
    isAttachment: says(short(ZONE.title), ATTACHMENT),
    goesOn:
      says(short(ZONE.edge), CONTINUED) ||
      (startsWithProse && (/^\p{Ll}{2}/u.test(first.text) || LATER_CLAUSE.test(first.text))),
    hasClosing: lines.some(({ text }) => CLOSING.test(text)),
    breaksOff:
      says(
        lines.filter((line) => line.bottom > 1 - ZONE.title && !isProse(line)),
        CONTINUED,
      ) ||
      (last !== undefined && last.bottom > 1 - ZONE.letterhead && /[\p{Ll},-]$/u.test(last.text)),
    topWords: new Set(short(ZONE.edge).flatMap(({ text }) => foldedWords(text).match(/\p{L}{3,}/gu) ?? [])),
  };
}

/** Blocks from the last release have no boxes, so their order stands in for their place. */
function linesOf({ blocks }: Page): Line[] {
  return blocks.flatMap(({ text, kind, box }, at) => {
    const [top, bottom] = box ? [box[1], box[3]] : [at / blocks.length, (at + 1) / blocks.length];
    const texts = text.split('\n');
    const height = (bottom - top) / texts.length;
    return texts.map((line, row) => ({
      // Signs stand at the ends of a paragraph, and its middle only costs time.
      text: (line.length > LONGEST_LINE
        ? `${line.slice(0, LONGEST_LINE / 2)} ${line.slice(-LONGEST_LINE / 2)}`
        : line
      ).trim(),
      top: top + row * height,
      bottom: top + (row + 1) * height,
      isHeading: kind === 'heading',
      isTable: kind === 'table',
    }));
  });
}

function folioOf(lines: Line[]): PageSigns['folio'] {
  for (const { text, top, bottom } of lines) {
    if (top > ZONE.letterhead && bottom < 1 - ZONE.edge) continue;
    const [, number, ...counts] = NAMED_FOLIO.exec(foldedWords(text)) ?? [];
    if (number)
      return {
        number: SPELLED_NUMBERS.indexOf(number) + 1 || Number(number),
        of: Number(counts.find(Boolean)) || undefined,
      };
  }
  for (const { text, top, bottom, isTable } of lines) {
    if (isTable || (top > ZONE.edge && bottom < 1 - ZONE.edge)) continue;
    const [, bare, of, dashed] = BARE_FOLIO.exec(text) ?? [];
    if (Number(bare ?? dashed) > 0) return { number: Number(bare ?? dashed), of: Number(of) || undefined };
  }
  return undefined;
}
