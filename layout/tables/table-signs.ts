// What the model in models/table.ts weighs. After a change here, fit it again with `npm run fit:layout`.
import { count, quantile, shareOf, sum } from '../../core/collections.ts';
import { centreX, widthOf, type Span } from '../../core/geometry.ts';
import { ramp, type Signs } from '../models/logistic.ts';
import type { PlacedWord } from '../placed-words.ts';
import type { Candidate } from './candidate.ts';
import type { GridCell } from './cells.ts';
import { isLong } from './prose.ts';
import { lengthOf, rulingsIn } from './rulings.ts';
import { isBullet, isValue, startsInLowerCase } from './wording.ts';

export function tableSignsOf(candidate: Candidate): Signs {
  return { ...shapeOf(candidate), ...wordingOf(candidate), ...settingOf(candidate) };
}

function shapeOf({ region, cells, rows, columns, isHeaded, sheet }: Candidate): Signs {
  const rules = count(rulingsIn(sheet.rulings, region).horizontal, (rule) => lengthOf(rule) > widthOf(region) / 2);
  const fullRows = count(rows, (row) => row.length > 1);
  return {
    ruled: region.evidence === 'rules',
    innerRules: ramp(rules, 0, 4),
    headed: isHeaded,
    thirdRow: fullRows > 2,
    moreRows: ramp(fullRows, 3, 6),
    manyRows: ramp(fullRows, 6, 15),
    thirdColumn: columns.length > 2,
    moreColumns: ramp(columns.length, 3, 5),
    holes: ramp(cells.length / (rows.length * columns.length), 1, 0.5),
    loneCells: ramp(fullRows / rows.length, 1, 0.5),
    fullFirstRow: rows[0]!.length === columns.length,
  };
}

function wordingOf({ region, cells, columns, hasValues }: Candidate): Signs {
  const texts = count(columns, isText);
  const isTerm = ({ pieces }: GridCell) => pieces.every((piece) => piece.words.length <= 3 && !isLong(piece));
  const first = columns[0]!;
  return {
    values: hasValues,
    noWords: !cells.some(({ text }) => /\p{L}{2}/u.test(text)),
    formulas: ramp(
      shareOf(cells, ({ text }) => /[=∑∫≤≥∂]/.test(text)),
      0,
      0.3,
    ),
    lowerCase: ramp(
      shareOf(cells, ({ text }) => startsInLowerCase(text)),
      0.1,
      0.6,
    ),
    bullets: ramp(
      shareOf(cells, ({ text }) => text.length > 2 && isBullet(text[0]!)),
      0,
      0.4,
    ),
    labels:
      region.evidence === 'rules'
        ? 0
        : ramp(
            shareOf(cells, ({ text }) => /^[^:]{0,30}:(?: |$)/.test(text)),
            0,
            0.4,
          ),
    textColumns: texts / columns.length,
    onlyText: texts === columns.length,
    termsFirst: shareOf(first, (cell) => isTerm(cell) && !isValue(cell.text)) > 0.7,
    readsOn: ramp(Math.max(...columns.map(cutSentenceShareOf)), 0, 0.4),
  };
}

function settingOf({ cells, rows, columns, em }: Candidate): Signs {
  const hasHole = (words: PlacedWord[]) =>
    words.slice(1).some((word, index) => words[index]!.text.length > 1 && word.x0 - words[index]!.x1 > 2 * em);
  const full = rows.filter((row) => row.length > 1);
  const startsLevel = (row: GridCell[]) =>
    row.every(({ pieces }) => Math.abs(pieces[0]!.middle - row[0]!.pieces[0]!.middle) < 0.15 * em);
  const order = drawingOrderOf(full);
  return {
    ragged: ramp(sum(columns, (column) => linedUpIn(column, em)) / cells.length, 1, 0.5),
    brokenCells: ramp(
      shareOf(cells, (cell) => cell.pieces.some(({ words }) => hasHole(words))),
      0,
      0.3,
    ),
    mixedSizes: ramp(
      shareOf(cells, ({ row, pieces }) => row > 0 && Math.abs(Math.log(pieces[0]!.em / em)) > 0.15),
      0,
      0.25,
    ),
    titledCards: ramp(rows[0]![0]!.pieces[0]!.em / em, 1.1, 1.4) * ramp(rows.length, 10, 5),
    unevenRows: 1 - shareOf(full, startsLevel),
    tallCells: ramp(
      quantile(
        cells.map(({ pieces }) => pieces.length),
        0.75,
      ),
      2,
      8,
    ),
    drawnByRow: order === 'rows',
    drawnByColumn: order === 'columns',
  };
}

function isText(column: GridCell[]): boolean {
  const pieces = column.flatMap((cell) => cell.pieces);
  const isWordy = shareOf(pieces, (piece) => piece.words.length > 2) > 0.5;
  return shareOf(pieces, isLong) > 0.5 || (isWordy && shareOf(pieces, (piece) => startsInLowerCase(piece.text)) > 0.4);
}

/** Rows cut through a paragraph that only stands beside them. */
function cutSentenceShareOf(column: GridCell[]): number {
  return shareOf(column.slice(1), (cell, index) => {
    const [above, below] = [column[index]!.pieces.at(-1)!, cell.pieces[0]!];
    const isNextLine = below.middle - above.middle < 2.1 * below.em;
    return isNextLine && isLong(above) && startsInLowerCase(below.text) && Math.abs(above.x0 - below.x0) < 2 * below.em;
  });
}

/** How many cells line up with another on their left, right or centre. */
function linedUpIn(column: GridCell[], em: number): number {
  const linedUp = new Set<GridCell>();
  for (const edgeOf of [({ x0 }: Span) => x0, ({ x1 }: Span) => x1, centreX]) {
    const positionOf = (cell: GridCell) => edgeOf(cell.pieces[0]!);
    const order = column.toSorted((a, b) => positionOf(a) - positionOf(b));
    order.slice(1).forEach((next, index) => {
      if (positionOf(next) - positionOf(order[index]!) < 0.3 * em) linedUp.add(next).add(order[index]!);
    });
  }
  return linedUp.size;
}

/** Programs draw a table row by row, and text boxes one after the other. A scan tells neither. */
function drawingOrderOf(rows: GridCell[][]): 'rows' | 'columns' | undefined {
  const drawnAt = ({ pieces }: GridCell) => pieces[0]!.words[0]!.drawnAt ?? NaN;
  const steps = rows.slice(1).map((row, index) => drawnAt(row[0]!) - drawnAt(rows[index]!.at(-1)!));
  if (shareOf(steps, (step) => step > 0) > 0.8) return 'rows';
  return shareOf(steps, (step) => step < 0) > 0.5 ? 'columns' : undefined;
}
