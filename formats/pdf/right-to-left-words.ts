import type { TextItem } from '@llamaindex/liteparse';
import { RIGHT_TO_LEFT_LETTER } from '../layout/right-to-left.ts';
import type { PlacedWord } from '../placed-words.ts';

const ALEF_THEN_LAM = /^[اأإآ]ل$/;
const SCRIPT_BORDER = /(?<=[a-z])(?=[\u05d0-\u05ea\u0620-\u064a])|(?<=[\u05d0-\u05ea\u0620-\u064a])(?=[a-z])/i;
/** A number, a stretch of letters or one sign. */
const RUN = /\p{Nd}+(?:[.,:/]\p{Nd}+)*|[\p{L}\p{M}\u200c]+|./gu;
const OPENING = '([{«';
const CLOSING = ')]}»';

/**
 * The parser turns the letters of an Arabic or Hebrew word into the order in which they were typed,
 * but leaves punctuation and numbers where they stand, and reverses the two letters of a lam-alef ligature.
 */
export function inTypedOrder(pieces: PlacedWord[], item: TextItem): PlacedWord[] {
  if (!RIGHT_TO_LEFT_LETTER.test(item.text)) return pieces;
  const texts = withLigaturesMended(item).split(' ');
  return pieces
    .map((piece, index) => ({ ...piece, text: texts.length === pieces.length ? texts[index]! : piece.text }))
    .flatMap(splitByScript)
    .map((piece) => (RIGHT_TO_LEFT_LETTER.test(piece.text) ? { ...piece, text: reverseRuns(piece.text) } : piece));
}

/** The letters of a ligature share one character code. */
function withLigaturesMended({ text, charCodes = [] }: TextItem): string {
  const letters = [...text];
  if (letters.length !== charCodes.length) return text;
  for (let at = 1; at < letters.length; at++) {
    if (charCodes[at] === charCodes[at - 1] && ALEF_THEN_LAM.test(letters[at - 1]! + letters[at]!)) {
      [letters[at - 1], letters[at]] = [letters[at]!, letters[at - 1]!];
      at++;
    }
  }
  return letters.join('');
}

/** The space between words of different directions is often lost. */
function splitByScript(piece: PlacedWord): PlacedWord[] {
  const perLetter = (piece.x1 - piece.x0) / piece.text.length;
  let x = piece.x0;
  return piece.text.split(SCRIPT_BORDER).map((text) => ({ ...piece, text, x0: x, x1: (x += perLetter * text.length) }));
}

function reverseRuns(text: string): string {
  const runs = (text.match(RUN) ?? []).reverse();
  runs[0] = OPENING[CLOSING.indexOf(runs[0]!)] ?? runs[0]!;
  const last = runs.findLastIndex((run) => !/^[.,،:؛]$/.test(run));
  if (last > 0) runs[last] = CLOSING[OPENING.indexOf(runs[last]!)] ?? runs[last]!;
  return runs.join('');
}
