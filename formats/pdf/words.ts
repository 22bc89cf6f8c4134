import type { TextItem } from '@llamaindex/liteparse';
import type { PlacedWord } from '../placed-words.ts';
import { rectOf } from './drawing.ts';

const BOLD_FONT = /bold|black|heavy|demi|-medi(?!um)|^cmbx/i;
const ITALIC_FONT = /ital|oblique|-(bold)?it$|^cmti/i;

export function wordsOf(items: TextItem[]): PlacedWord[] {
  return items.flatMap((item) => {
    const font = (item.fontName ?? '').replace(/^[A-Z]{6}\+/, '');
    const style = {
      fontSize: item.fontHeight ?? item.height,
      font,
      bold: BOLD_FONT.test(font),
      italic: ITALIC_FONT.test(font),
      colour: item.fillColor,
    };
    return (item.words?.length ? item.words : [item]).map((word) => ({ text: word.text, ...rectOf(word), ...style }));
  });
}
