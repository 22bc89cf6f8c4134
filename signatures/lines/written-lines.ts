import type { Page } from '../../core/page-model.ts';
import type { BlankLine } from '../../core/signature-report.ts';
import { DRAWN_LINE, IN_LINE, type Drawing, type Paragraph } from '../office/word-paragraphs.ts';
import { MARK, NAME_IN_SLASHES } from '../typed/marks.ts';
import { signatureCaption, TYPED_LINE } from './captions.ts';

/** A drawing that shows a signature, and the index of its paragraph. */
export interface SignedAt {
  index: number;
  drawing: Drawing;
}

/** One line of a paragraph's text. */
interface Row extends Paragraph {
  index: number;
  /** Where it starts in its paragraph. */
  start: number;
}

interface SignatureLine {
  at: number;
  /** Which of the row's groups it is in. Tabs and wide gaps set them apart. */
  group: number;
  left: string;
}

const GAP = /\t+| {3,}/;
const SHORTEST_LINE = 8;
/** In rows. A floating picture is tied to whichever paragraph was near when it was dropped. */
const FLOATING_REACH = 4;
/** In inches from the left margin. */
const RIGHT_HALF = 2.75;
const TWIN_REACH = 8;
/** In rows: how far the next row of a table may be. */
const TABLE_REACH = 40;

/** The blank lines of a format that has nothing but its text. */
export function blankLinesOfText(pages: readonly Page[]): BlankLine[] {
  const paragraphs = pages.flatMap(({ number, blocks }) =>
    blocks.map(({ text }) => ({ page: number ?? 1, text, drawings: [] })),
  );
  return blankLinesOfParagraphs(paragraphs, []);
}

/** Word and text files store no positions, so a signature is matched to its line by the order of the text. */
export function blankLinesOfParagraphs(paragraphs: Paragraph[], signatures: SignedAt[]): BlankLine[] {
  const rows = paragraphs.flatMap((paragraph, index): Row[] => {
    let start = 0;
    return paragraph.text
      .split('\n')
      .map((text) => ({ ...paragraph, text, index, start: (start += text.length + 1) - text.length - 1 }));
  });
  const blank = new Set(rows.flatMap(linesOfRow));
  const signedRows = signatures.map(({ index, drawing }) => {
    const at = rows.findLastIndex((row) => row.index === index && row.start <= drawing.offset);
    blank.delete(lineSignedBy(drawing, at, rows, [...blank])!);
    return at;
  });

  for (const [at, { text }] of rows.entries()) if (holdsMark(text)) signedRows.push(at);

  return [...blank].flatMap(({ at, group, left }) => {
    const { page, cell } = rows[at]!;
    if (isTypedOn({ at, group, left }, rows) || isAtTableHeading(at, rows)) return [];
    const before = rows[at - 1];
    const isBeside =
      cell && before?.cell?.row === cell.row && before.cell.column < cell.column && !TYPED_LINE.test(before.text);
    const below = groupsOf(rows[rowUnder(at, rows)]?.text ?? '')[group];
    const hasSignedTwin = signedRows.some((signed) => Math.abs(signed - at) <= TWIN_REACH);
    const ownCaption = signatureCaption(
      { left, below: TYPED_LINE.test(below ?? '') ? undefined : below },
      hasSignedTwin,
    );
    const caption = ownCaption ?? (isBeside && !left && signatureCaption({ left: before.text }, false));
    return caption ? [{ caption, page }] : [];
  });
}

function holdsMark(text = ''): boolean {
  return MARK.test(text) || NAME_IN_SLASHES.test(text);
}

/** A typed signature takes the line that it stands on, and a line under it that has no label of its own. */
function isTypedOn({ at, group, left }: SignatureLine, rows: Row[]): boolean {
  if (holdsMark(left) || holdsMark(groupsOf(rows[at]!.text)[group])) return true;
  const start = Math.max(0, at - TABLE_REACH);
  const above = rows.slice(start, at).findLast((row, index) => rowUnder(start + index, rows) === at);
  return !left && holdsMark(groupsOf(above?.text ?? '')[group]);
}

/** The border of an empty cell or paragraph is no line to sign on when the headings of a table are beside or under it. */
function isAtTableHeading(at: number, rows: Row[]): boolean {
  const first = rows[at]!.cell ?? rows[at + 1]?.cell;
  if (!first || rows[at]!.text.trim() !== DRAWN_LINE) return false;
  const cells = rows
    .slice(Math.max(0, at - TABLE_REACH), at + TABLE_REACH)
    .filter(({ cell }) => cell?.table === first.table);
  const headings = cells.filter(
    ({ cell, text }) => cell!.row === first.row && /\p{L}/u.test(text) && !TYPED_LINE.test(text) && !holdsMark(text),
  );
  const isLabelled = headings.some(({ text }) => /:\s*$|^by$/i.test(text));
  return (
    cells[0]!.cell!.row === first.row &&
    !isLabelled &&
    headings.length >= 2 &&
    cells.some(({ cell }) => cell!.row > first.row)
  );
}

function groupsOf(text: string): string[] {
  return text.trim().split(GAP);
}

function linesOfRow({ text }: Row, at: number): SignatureLine[] {
  let label = '';
  return groupsOf(text).flatMap((words, group) =>
    words.split(TYPED_LINE).flatMap((piece) => {
      if (!TYPED_LINE.test(piece)) {
        label = piece.trim() || label;
        return [];
      }
      const left = label.replaceAll(IN_LINE, '');
      label = '';
      return piece.length < SHORTEST_LINE ? [] : [{ at, group, left }];
    }),
  );
}

/** The next row in the same cell, else the first of the cell below. */
function rowUnder(at: number, rows: Row[]): number {
  const { cell } = rows[at]!;
  if (!cell) return at + 1;
  const ahead = rows
    .slice(at + 1, at + TABLE_REACH)
    .findIndex((row) => row.cell?.table === cell.table && row.cell.column === cell.column);
  return ahead < 0 ? -1 : at + 1 + ahead;
}

function lineSignedBy(
  { offset, floatsAt }: Drawing,
  at: number,
  rows: Row[],
  lines: SignatureLine[],
): SignatureLine | undefined {
  const row = rows[at]!;
  if (floatsAt === undefined) {
    const group = groupsOf(row.text.slice(0, offset - row.start + 1)).length - 1;
    const isAlone = groupsOf(row.text)[group] === IN_LINE;
    const under = rowUnder(at, rows);
    return lines.find((line) => line.group === group && (line.at === at || (isAlone && line.at === under)));
  }
  // A picture hangs down from its paragraph, so on a tie the line below is the likelier.
  const distance = (line: SignatureLine): number => Math.abs(line.at - at - 0.25);
  const near = lines
    .filter((line) => distance(line) <= FLOATING_REACH && rows[line.at]!.cell?.column === row.cell?.column)
    .sort((a, b) => distance(a) - distance(b));
  const inRow = near.filter((line) => line.at === near[0]!.at);
  return floatsAt > RIGHT_HALF ? inRow.at(-1) : inRow[0];
}
