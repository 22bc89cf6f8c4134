import { groupBy, splitWhere } from '../core/collections.ts';
import type { PlacedWord } from './placed-words.ts';
import { boundsOf } from '../core/geometry.ts';
import { lineOf, type Line } from './lines.ts';
import { endsSentence, listItemOf } from './markers.ts';
import { paragraphOf, type Paragraph } from './paragraphs.ts';

/** The engine saw the pixels, so its lines, paragraphs and order stand. A table takes the place of its first word. */
export function ocrParagraphsOf(words: PlacedWord[], tables: Line[]): Paragraph[] {
  const tableOf = new Map(tables.flatMap((table) => table.words.map((word) => [word, table] as const)));
  const byLine = groupBy(words, (word) => tableOf.get(word) ?? `${paragraphKey(word)} ${word.ocr?.line}`);
  const lines = [...byLine].map(([key, own]) => (typeof key === 'string' ? lineOf(own) : key));

  const areApart = (above: Line, line: Line) => {
    if (above.table || line.table || paragraphKey(above.words[0]) !== paragraphKey(line.words[0])) return true;
    const item = listItemOf(line.text);
    return item !== undefined && (endsSentence(above.text) || listItemOf(above.text) !== undefined);
  };
  return splitWhere(lines, (above, line) => above.words[0]?.ocr?.block !== line.words[0]?.ocr?.block).flatMap(
    (block) => {
      const column = boundsOf(block);
      return splitWhere(block, areApart).map((group) => paragraphOf(group, column));
    },
  );
}

function paragraphKey(word: PlacedWord | undefined): string {
  return `${word?.ocr?.block} ${word?.ocr?.paragraph}`;
}
