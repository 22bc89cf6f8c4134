import { lineOf, wordsIn } from './lines.ts';
import { paragraphOf, type Paragraph } from './paragraphs.ts';
import type { PlacedWord } from './placed-words.ts';

const CLAUSE_NUMBER = /^(?:(?:Section|Article|Clause|§) )?\d{1,2}(?:\.\d{1,2})*\.? \p{Lu}/iu;
const MOST_WORDS = 16;
const FEWEST_WORDS_AFTER = 4;

/** A numbered clause whose title is set in bold at the start of its text becomes a heading and a paragraph. */
export function withRunInHeadings(paragraphs: Paragraph[]): Paragraph[] {
  return paragraphs.flatMap((paragraph) => {
    if (
      paragraph.table ||
      paragraph.isCode ||
      paragraph.isHeading ||
      paragraph.columnStarts ||
      !CLAUSE_NUMBER.test(paragraph.text)
    )
      return paragraph;
    const words = wordsIn(paragraph.lines);
    // The number may be in plain type.
    const end = words.findIndex(({ bold }, index) => index > 0 && !bold);
    const endsTitle = end > 1 && end <= MOST_WORDS && /\p{L}[.:]$/u.test(words[end - 1]!.text);
    if (!endsTitle || words.length - end < FEWEST_WORDS_AFTER) return paragraph;

    const title = new Set(words.slice(0, end));
    const partOf = (isOwn: (word: PlacedWord) => boolean) => {
      const lines = paragraph.lines.map((line) => line.words.filter(isOwn)).filter((own) => own.length > 0);
      return paragraphOf(lines.map(lineOf), paragraph.column);
    };
    return [{ ...partOf((word) => title.has(word)), isHeading: true }, partOf((word) => !title.has(word))];
  });
}
