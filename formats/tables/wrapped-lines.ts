import { count, quantile, widthOf } from './geometry.ts';
import type { Piece, TableLine } from './pieces.ts';
import { isValue, readsOn, startsInLowerCase } from './wording.ts';

/** How a table sets its text. */
export interface WrapStyle {
  /** The widest text of each column. */
  widths: number[];
  /** Lines further apart than this are in different rows. */
  widestLeading: number;
  /** Its rows are mostly further apart than the lines of a cell. */
  isPadded: boolean;
}

const OVERLAPPING_EMS = 0.85;
const WIDEST_LEADING_EMS = 1.75;
const LEADING_NOISE_EMS = 0.2;
const SPACE_EMS = 0.25;

export function wrapStyleOf(lines: TableLine[]): WrapStyle {
  const widths: number[] = [];
  const lastMiddles: number[] = [];
  const leadings: number[] = [];
  for (const piece of lines.flatMap((line) => line.pieces)) {
    const column = piece.firstColumn;
    if (column === piece.lastColumn) widths[column] = Math.max(widths[column] ?? 0, widthOf(piece));
    if (column in lastMiddles) leadings.push(piece.middle - lastMiddles[column]!);
    lastMiddles[column] = piece.middle;
  }
  const em = quantile(lines.map((line) => line.em), 0.5);
  const tightest = Math.max(quantile(leadings.filter((leading) => leading > OVERLAPPING_EMS * em), 0.02), em);
  const widestLeading = Math.min(tightest + LEADING_NOISE_EMS * em, WIDEST_LEADING_EMS * em);
  const isLoose = (line: TableLine, index: number) => line.middle - lines[index]!.middle > widestLeading;
  const loose = count(lines.slice(1), isLoose);
  const tightValues = count(lines.slice(1), (line, index) => !isLoose(line, index) && line.pieces.some((piece) => piece.firstColumn > 0 && isValue(piece.text)));
  return { widths, widestLeading, isPadded: loose >= 2 && loose > tightValues };
}

/** Groups lines with no rules between them into rows. */
export function splitBody(lines: TableLine[], style: WrapStyle): TableLine[][] {
  const rows: TableLine[][] = [];
  let lowest = new Map<number, Piece>();
  lines.forEach((line, index) => {
    if (index && goesOn(line, lines[index - 1]!, lowest, style)) rows.at(-1)!.push(line);
    else {
      rows.push([line]);
      lowest = new Map();
    }
    for (const piece of line.pieces) lowest.set(piece.firstColumn, piece);
  });
  return rows;
}

/** `lowest` has the last piece of each column in the row so far. */
function goesOn(line: TableLine, previous: TableLine, lowest: Map<number, Piece>, style: WrapStyle): boolean {
  const pairs = line.pieces.flatMap((below) => {
    const above = lowest.get(below.firstColumn);
    return above ? [{ above, below }] : [];
  });
  if (pairs.some(({ above, below }) => isValue(above.text) && isValue(below.text) && !readsOn(above.text, '') && (!below.text.startsWith('(') || above.text.startsWith('(')))) return false;
  const pitch = line.middle - previous.middle;
  if (pitch < OVERLAPPING_EMS * line.em) return true;
  if (pitch > style.widestLeading) return false;

  const [lead] = line.pieces as [Piece];
  const above = lowest.get(lead.firstColumn);
  if (!above) return style.isPadded || (lead.firstColumn > 0 && !pairs.length && lead.firstColumn === lead.lastColumn && previous.pieces.length > 1);
  if (lead.firstColumn !== lead.lastColumn && above.firstColumn === above.lastColumn) return false;
  const isFull = ({ above, below }: { above: Piece; below: Piece }) =>
    widthOf(above) + SPACE_EMS * line.em + widthOf(below.words[0]!) > (style.widths[above.firstColumn] ?? 0);
  const wraps = isFull({ above, below: lead }) && !above.text.endsWith(':');
  const isAlike = !!above.words[0]!.bold === !!lead.words[0]!.bold;
  const isSentence = readsOn(above.text, lead.text) && (above.words.length > 1 || !startsInLowerCase(above.text));

  if (lead.firstColumn > 0) return line.pieces.length === 1 || style.isPadded || (wraps && isSentence);
  if (pairs.length > 1) return pairs.every(isFull) && (style.isPadded || (isSentence && pairs.every(({ below }) => !isValue(below.text))));
  if (isSentence) return wraps || line.pieces.length === 1;
  return wraps && isAlike && !lead.text.endsWith(':') && !isValue(lead.text) && (style.isPadded || (above.words.length > 2 && lead.x0 > above.x0 - 1));
}
