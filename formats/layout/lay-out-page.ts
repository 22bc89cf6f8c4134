import type { PlacedPage, PlacedWord } from '../placed-words.ts';
import type { Block } from '../reader.ts';
import { findTables } from '../tables/find-tables.ts';

export function layOutPage(page: PlacedPage): Block[] {
  const tables = findTables(page);
  const taken = new Set(tables.flatMap(({ words }) => words));
  const paragraphs: PlacedWord[][] = [];
  for (const word of page.words.filter((word) => !taken.has(word))) {
    const last = paragraphs.at(-1)?.at(-1);
    const goesOn = last && (word.ocr ? word.ocr.paragraph === last.ocr?.paragraph : word.y0 - last.y1 < last.fontSize);
    if (goesOn) paragraphs.at(-1)?.push(word);
    else paragraphs.push([word]);
  }
  return [
    ...paragraphs.map((words): Block => ({ kind: 'paragraph', text: words.map(({ text }) => text).join(' ') })),
    ...tables.map(({ table }): Block => ({ kind: 'table', table })),
  ];
}
