import type { Degradation } from '../../core/issues.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import type { PictureText } from '../../ocr/read-picture.ts';
import { sum } from '../../core/collections.ts';

export interface OcrQuality {
  /** From 0 to 1. */
  confidence: number;
  /** They have no page number: the caller knows that. */
  issues: Degradation[];
}

/** Below this, about one word in seven is wrong. */
const MIN_CONFIDENCE = 0.85;
/** A line or two that could not be read is named, however well the rest of the page was read. */
const MAX_UNREAD_LETTERS = 60;
/** An amount with a lower confidence is doubtful. */
export const SURE_AMOUNT = 0.9;
const AMOUNT = /^[-−(]?(?:\p{Sc}|[A-Z]{1,3})?-?\d[\d.,']*[.,]\d{2}\)?[-.,;:]?\p{Sc}?$|^[-−(]?\p{Sc}-?\d|\d\p{Sc}/u;
/** In a table, any number is there to be calculated with. */
const NUMBER = /^[-−(]?\d[\d.,']*%?\)?$/;
const MOST_AMOUNTS_NAMED = 5;
const ADVICE =
  'Scan it again at 300 dpi. If it is in a language that docai lacks, add that with "docai models pull ocr-<code>".';

/** `blocks` are the picture's words as they were laid out. */
export function judge(
  { page, unreadLetters, isBlank, missingLanguage }: PictureText,
  blocks: readonly FoundBlock[],
): OcrQuality {
  const words = page?.words ?? [];
  const sure = sum(words, ({ text, confidence = 1 }) => confidence * text.length);
  const confidence = isBlank
    ? 1
    : Math.floor((1000 * sure) / Math.max(1, sum(words, ({ text }) => text.length) + unreadLetters)) / 1000;
  const judged = (issue?: Degradation): OcrQuality => ({ confidence, issues: issue ? [issue] : [] });

  if (missingLanguage) return judged(missingLanguageIssue(missingLanguage));
  if (isBlank) return judged();
  if (words.length === 0 && unreadLetters === 0)
    return judged({
      code: 'unread-image',
      message: `The page shows something, but OCR found no text in it. If it has some: ${ADVICE}`,
    });
  if (confidence < MIN_CONFIDENCE) {
    const message = `OCR is only ${Math.floor(100 * confidence)}% sure of the text, so words may be wrong or missing. ${ADVICE}`;
    return judged({ code: 'low-ocr-confidence', message });
  }
  if (unreadLetters > MAX_UNREAD_LETTERS)
    return judged({
      code: 'low-ocr-confidence',
      message: `OCR could not read about ${unreadLetters} letters. ${ADVICE}`,
    });
  return judged(doubtfulAmountsIssue(blocks));
}

function missingLanguageIssue(code: string): Degradation {
  const name = new Intl.DisplayNames('en', { type: 'language' }).of(code.slice(0, 3));
  const message =
    `The text seems to be in ${name}, which OCR was not given, so its words are wrong or missing. ` +
    `Run "docai models pull ocr-${code}", and then "docai backfill text-extraction --code missing-language --force". ` +
    `If ocr.languages is set, add ${code} to it.`;
  return { code: 'missing-language', message };
}

/** The numbers along the axes of a chart are not amounts that anyone copies. */
function doubtfulAmountsIssue(blocks: readonly FoundBlock[]): Degradation | undefined {
  const doubtful = blocks
    .filter(({ role }) => role !== 'figure')
    .flatMap(({ kind, words = [] }) =>
      words.filter(
        ({ text, confidence = 1 }) =>
          confidence < SURE_AMOUNT && (AMOUNT.test(text) || (kind === 'table' && NUMBER.test(text))),
      ),
    );
  if (doubtful.length === 0) return undefined;
  const named = doubtful.slice(0, MOST_AMOUNTS_NAMED).map(({ text }) => `"${text}"`);
  const rest = doubtful.length > named.length ? ` and ${doubtful.length - named.length} more` : '';
  const [what, them] = doubtful.length === 1 ? ['amount', 'it'] : ['amounts', 'them'];
  return {
    code: 'doubtful-amount',
    message: `OCR is not sure of the ${what} ${named.join(', ')}${rest}. Check ${them} against the page.`,
  };
}
