import type { Look } from '../../flow/line.ts';
import type { RowShape } from '../../flow/story.ts';
import { inFont } from '../../office/characters.ts';
import { countedText, type WordFile } from './file.ts';

export interface Run extends Look {
  isHidden?: boolean;
  isDeleted?: boolean;
  isInserted?: boolean;
  /** The character that a symbol's mark stands for. */
  symbol?: string;
  font?: string;
  /** Where the picture or form field of this character is, in the stream of data. */
  dataAt?: number;
  isFormField?: boolean;
}

export interface Paragraph {
  style: number;
  level?: number;
  tableDepth: number;
  endsCell?: boolean;
  endsRow?: boolean;
  row: RowShape;
  list: number;
  listDepth: number;
}

interface Style {
  builtIn: number;
  base: number;
  paragraph?: Buffer;
  run?: Buffer;
}

/** The numbers of the changes ([MS-DOC], Sprm) that matter to the text. */
const CHANGE = {
  deleted: 0x0800,
  inserted: 0x0801,
  formField: 0x0806,
  struck: 0x0837,
  hidden: 0x083c,
  raised: 0x2a48,
  doubleStruck: 0x2a53,
  runStyle: 0x4a30,
  font: 0x4a4f,
  dataAt: 0x6a03,
  symbol: 0x6a09,
  inTable: 0x2416,
  endsRow: 0x2417,
  endsInnerCell: 0x244b,
  endsInnerRow: 0x244c,
  listDepth: 0x260a,
  outlineLevel: 0x2640,
  list: 0x460b,
  moreInData: 0x6646,
  tableDepth: 0x6649,
  headerRow: 0x3404,
  cells: 0xd608,
  joinsAbove: 0xd62b,
};
/** By the top three bits of a change's number. A length of 0 is stated in the change itself. */
const OPERAND_LENGTHS = [1, 1, 2, 4, 2, 2, 0, 3];
const LONGEST_LINEAGE = 16;
const TITLE = 62;
const DEEPEST_HEADING = 9;
const CELL_LENGTH = 20;
const FONT_NAME_AT = 40;

/** Works out what a run or a paragraph is, from its style and its own changes. */
export class WordFormatting {
  readonly #file: WordFile;
  readonly #styles: (Style | undefined)[];
  readonly #fonts: string[] = [];

  constructor(file: WordFile) {
    this.#file = file;
    this.#styles = stylesIn(file.table('styles'));
    const fonts = file.table('fonts');
    for (let at = 4; at < fonts.length; at += fonts[at]! + 1)
      this.#fonts.push(fonts.toString('utf16le', at + FONT_NAME_AT, at + fonts[at]! + 1).split('\0')[0]!);
  }

  paragraphAt(position: number): Paragraph {
    const { style, changes } = this.#file.paragraphAt(position);
    const paragraph: Paragraph = { style, tableDepth: 0, row: { cells: [], isHeader: false }, list: 0, listDepth: 0 };
    for (const { builtIn, paragraph: inherited } of this.#lineage(style)) {
      if (builtIn === TITLE) paragraph.level = 1;
      if (builtIn >= 1 && builtIn <= DEEPEST_HEADING) paragraph.level = builtIn;
      this.#changeParagraph(paragraph, inherited);
    }
    for (const own of changes) this.#changeParagraph(paragraph, own);
    return paragraph;
  }

  runAt(position: number, paragraphStyle: number): Run & { end: number } {
    const { changes, end } = this.#file.runAt(position);
    const own = changes.flatMap((each) => [...changesIn(each)]);
    const runStyle = own.find(([code]) => code === CHANGE.runStyle)?.[1].readUInt16LE(0);
    const styled: Run = {};
    for (const { run } of [...this.#lineage(paragraphStyle), ...this.#lineage(runStyle)])
      this.#changeRun(styled, changesIn(run), { ...styled });
    const run = { ...styled, end };
    this.#changeRun(run, own, styled);
    return run;
  }

  /** The furthest first. */
  #lineage(number: number | undefined): Style[] {
    const lineage: Style[] = [];
    for (
      let style = this.#styles[number ?? -1];
      style && lineage.length < LONGEST_LINEAGE;
      style = this.#styles[style.base]
    )
      lineage.unshift(style);
    return lineage;
  }

  #changeRun(run: Run, changes: Iterable<[number, Buffer]>, styled: Run): void {
    for (const [code, operand] of changes) {
      const value = operand[0] ?? 0;
      // 0x80 means "as the style has it", and 0x81 the opposite.
      const toggled = (inStyle = false): boolean => (value < 0x80 ? value === 1 : inStyle !== (value === 0x81));
      if (code === CHANGE.deleted) run.isDeleted = toggled();
      else if (code === CHANGE.inserted) run.isInserted = toggled();
      else if (code === CHANGE.hidden) run.isHidden = toggled(styled.isHidden);
      else if (code === CHANGE.struck) run.struck = toggled(styled.struck);
      else if (code === CHANGE.doubleStruck) run.struck ||= toggled();
      else if (code === CHANGE.raised) run.raised = value === 1;
      else if (code === CHANGE.formField) run.isFormField = toggled();
      else if (code === CHANGE.dataAt) run.dataAt = operand.readUInt32LE(0);
      else if (code === CHANGE.font) run.font = this.#fonts[operand.readUInt16LE(0)];
      else if (code === CHANGE.symbol)
        run.symbol = inFont(operand.toString('utf16le', 2), this.#fonts[operand.readUInt16LE(0)]);
    }
  }

  #changeParagraph(paragraph: Paragraph, changes: Buffer | undefined, mayRefer = true): void {
    for (const [code, operand] of changesIn(changes)) {
      const value = operand[0] ?? 0;
      if (code === CHANGE.inTable) paragraph.tableDepth = value && (paragraph.tableDepth || 1);
      else if (code === CHANGE.tableDepth) paragraph.tableDepth = operand.readInt32LE(0);
      else if (code === CHANGE.endsRow || code === CHANGE.endsInnerRow) paragraph.endsRow = value === 1;
      else if (code === CHANGE.endsInnerCell) paragraph.endsCell = value === 1;
      else if (code === CHANGE.list) paragraph.list = operand.readUInt16LE(0);
      else if (code === CHANGE.listDepth) paragraph.listDepth = Math.min(value, 8);
      else if (code === CHANGE.outlineLevel) paragraph.level = value < DEEPEST_HEADING ? value + 1 : undefined;
      else if (code === CHANGE.headerRow) paragraph.row.isHeader = value === 1;
      else if (code === CHANGE.cells) paragraph.row.cells = cellsIn(operand);
      else if (code === CHANGE.joinsAbove && paragraph.row.cells[value])
        paragraph.row.cells[value].joinsAbove = operand[1] === 1;
      else if (code === CHANGE.moreInData && mayRefer) {
        const more = this.#file.data.subarray(operand.readUInt32LE(0));
        this.#changeParagraph(paragraph, more.subarray(2, 2 + more.readUInt16LE(0)), false);
      }
    }
  }
}

function* changesIn(bytes: Buffer | undefined): Generator<[code: number, operand: Buffer]> {
  for (let at = 0; bytes && at + 3 <= bytes.length;) {
    const code = bytes.readUInt16LE(at);
    at += 2;
    let length = OPERAND_LENGTHS[code >> 13]!;
    if (code === CHANGE.cells && at + 2 <= bytes.length)
      [length, at] = [Math.max(bytes.readUInt16LE(at) - 1, 0), at + 2];
    else length ||= bytes[at++]!;
    if (at + length > bytes.length) return;
    yield [code, bytes.subarray(at, (at += length))];
  }
}

function cellsIn(operand: Buffer): RowShape['cells'] {
  const count = operand[0] ?? 0;
  return Array.from({ length: count }, (_, index) => {
    const flags = operand[1 + (count + 1) * 2 + index * CELL_LENGTH] ?? 0;
    return {
      right: operand.readInt16LE(3 + index * 2),
      joinsLeft: (flags & 3) === 2,
      joinsAbove: ((flags >> 5) & 3) === 1,
    };
  });
}

function stylesIn(table: Buffer): (Style | undefined)[] {
  if (table.length === 0) return [];
  const [count, nameAt] = [table.readUInt16LE(2), table.readUInt16LE(4)];
  const styles: (Style | undefined)[] = [];
  for (let at = 2 + table.readUInt16LE(0); styles.length < count && at + 2 <= table.length;) {
    const style = table.subarray(at + 2, (at += 2 + table.readUInt16LE(at)));
    styles.push(style.length > nameAt ? styleIn(style, nameAt) : undefined);
  }
  return styles;
}

function styleIn(style: Buffer, nameAt: number): Style {
  const groups: Buffer[] = [];
  for (let at = countedText(style, nameAt).end + 2; at + 2 <= style.length; at += at % 2)
    groups.push(style.subarray(at + 2, (at += 2 + style.readUInt16LE(at))));
  const [kind, base] = [style.readUInt16LE(2) & 0xf, style.readUInt16LE(2) >> 4];
  const builtIn = style.readUInt16LE(0) & 0xfff;
  if (kind === 1) return { builtIn, base, paragraph: groups[0]?.subarray(2), run: groups[1] };
  return { builtIn, base, run: kind === 2 ? groups[0] : undefined };
}
