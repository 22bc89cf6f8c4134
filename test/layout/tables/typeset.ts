import { PDFDocument, rgb, StandardFonts, type PDFFont, type PDFPage } from '@cantoo/pdf-lib';
import { placedPagesOf } from '../../support/placed-pages.ts';
import type { PlacedPage } from '../../../layout/placed-words.ts';

export const RULES = [
  'none',
  'header',
  'book',
  'rows',
  'columns',
  'grid',
  'stripes',
  'band',
  'tiles',
  'boxes',
  'ledger',
] as const;
export const FONTS = {
  sans: [StandardFonts.Helvetica, StandardFonts.HelveticaBold],
  serif: [StandardFonts.TimesRoman, StandardFonts.TimesRomanBold],
  typewriter: [StandardFonts.Courier, StandardFonts.CourierBold],
} as const;

export interface Sample {
  /** `<` continues the cell to the left and `^` the one above. Leading spaces indent; `$ ` is set at the cell's left. */
  rows: string[][];
  headerRows: number;
  /** A letter for each column: l, c or r. */
  align: string;
  /** Text wraps at this many ems. */
  widest?: number;
}

export interface Look {
  rules: (typeof RULES)[number];
  /** In ems: between columns, and between rows on top of the leading. */
  gap?: number;
  padding?: number;
  centred?: boolean;
  boldHeader?: boolean;
}

const HEIGHT = 1400;
const LEADING = 1.2;

/** One page of a real PDF. Lengths are points from its top left. */
export class Paper {
  static async blank(font: keyof typeof FONTS = 'sans', em = 10) {
    const document = await PDFDocument.create();
    const [plain, bold] = FONTS[font].map((name) => document.embedStandardFont(name));
    return new Paper(document.addPage([1000, HEIGHT]), { plain: plain!, bold: bold! }, em);
  }

  readonly page: PDFPage;
  readonly em: number;
  private readonly fonts: Record<'plain' | 'bold', PDFFont>;

  private constructor(page: PDFPage, fonts: Record<'plain' | 'bold', PDFFont>, em: number) {
    this.page = page;
    this.fonts = fonts;
    this.em = em;
  }

  async bytes() {
    return Buffer.from(await this.page.doc.save());
  }

  async placed(): Promise<PlacedPage> {
    return (await placedPagesOf(await this.bytes()))[0]!;
  }

  width(text: string, bold = false) {
    const font = this.fonts[bold ? 'bold' : 'plain'];
    // Text is drawn without the kerning that measuring it whole would count.
    return [...text].reduce((sum, letter) => sum + font.widthOfTextAtSize(letter, this.em), 0);
  }

  text(text: string, x: number, y: number, bold = false) {
    const font = this.fonts[bold ? 'bold' : 'plain'];
    this.page.drawText(text, { x, y: HEIGHT - y - 0.9 * this.em, size: this.em, font });
  }

  rule(x0: number, y0: number, x1: number, y1: number) {
    this.page.drawLine({ start: { x: x0, y: HEIGHT - y0 }, end: { x: x1, y: HEIGHT - y1 }, thickness: 0.5 });
  }

  frame(x0: number, y0: number, x1: number, y1: number) {
    this.page.drawRectangle({
      x: x0,
      y: HEIGHT - y1,
      width: x1 - x0,
      height: y1 - y0,
      borderWidth: 0.5,
      borderColor: rgb(0, 0, 0),
    });
  }

  shade(x0: number, y0: number, x1: number, y1: number, grey = 0.85) {
    this.page.drawRectangle({ x: x0, y: HEIGHT - y1, width: x1 - x0, height: y1 - y0, color: rgb(grey, grey, grey) });
  }

  wrap(text: string, width: number, bold = false) {
    const lines: string[] = [];
    for (const word of text.split(' ').filter(Boolean)) {
      if (lines.length && this.width(`${lines.at(-1)} ${word}`, bold) <= width + 0.01)
        lines.push(`${lines.pop()} ${word}`);
      else lines.push(word);
    }
    return lines;
  }

  /** Returns where the paragraph ends. */
  paragraph(text: string, x: number, y: number, width: number, justified = false) {
    const lines = this.wrap(text, width);
    lines.forEach((line, index) => {
      const words = justified && index < lines.length - 1 ? line.split(' ') : [line];
      const space = (width - this.width(words.join(''))) / (words.length - 1);
      let left = x;
      for (const word of words) {
        this.text(word, left, y + index * LEADING * this.em);
        left += this.width(word) + space;
      }
    });
    return y + lines.length * LEADING * this.em;
  }

  /** Returns the table's lower right corner. */
  table(sample: Sample, look: Look, x: number, y: number) {
    const { rules, gap = 1.5, padding = 0.5, centred = false, boldHeader = true } = look;
    const { em } = this;
    const cells = cellsOf(sample).map((cell) => {
      const bold = boldHeader && cell.row < sample.headerRows;
      const indent = (cell.text.search(/\S|$/) * em) / 2;
      const widest = (sample.widest ?? 18) * em * cell.colSpan;
      const lines = this.wrap(cell.text, bold && sample.align[cell.col] !== 'l' ? widest / 3 : widest, bold);
      const width = Math.max(0, ...lines.map((line) => this.width(line, bold))) + indent;
      return { ...cell, bold, indent, lines, width: width + (cell.text.startsWith('$ ') ? em : 0) };
    });
    const xs = [x];
    for (let col = 1; col <= sample.align.length; col++) {
      const ending = cells.filter((cell) => cell.col + cell.colSpan === col);
      xs.push(Math.max(...ending.map((cell) => xs[cell.col]! + cell.width + gap * em)));
    }
    const ys = [y];
    for (let row = 1; row <= sample.rows.length; row++) {
      const ending = cells.filter((cell) => cell.row + cell.rowSpan === row);
      ys.push(Math.max(...ending.map((cell) => ys[cell.row]! + ((cell.lines.length || 1) * LEADING + padding) * em)));
    }

    const [right, bottom, underHeader] = [xs.at(-1)!, ys.at(-1)!, ys[sample.headerRows]!];
    if (rules === 'band' || rules === 'stripes') this.shade(x, y, right, underHeader, 0.7);
    for (let row = sample.headerRows + 1; rules === 'stripes' && row < sample.rows.length; row += 2) {
      this.shade(x, ys[row]!, right, ys[row + 1]!);
    }
    const across = {
      header: [underHeader],
      book: [y, underHeader, bottom],
      columns: [y, underHeader, bottom],
      grid: [y],
    };
    for (const at of across[rules as keyof typeof across] ?? []) this.rule(x, at, right, at);
    if (rules === 'grid' || rules === 'columns') this.rule(x, y, x, bottom);

    for (const { row, col, rowSpan, colSpan, lines, bold, indent } of cells) {
      const [x0, y0, x1, y1] = [xs[col]!, ys[row]!, xs[col + colSpan]!, ys[row + rowSpan]!];
      const [left, end] = [x0 + (gap * em) / 2, x1 - (gap * em) / 2];
      const isGroup = colSpan > 1 && row < sample.headerRows;
      if (rules === 'grid' || rules === 'rows') this.rule(x0, y1, x1, y1);
      else if (isGroup && rules === 'book') this.rule(left, y1, end, y1);
      if (rules === 'grid' || rules === 'columns') this.rule(x1, y0, x1, y1);
      if (rules === 'tiles') this.shade(x0 + 0.5, y0 + 0.5, x1 - 0.5, y1 - 0.5, row % 2 ? 0.8 : 0.9);
      if (rules === 'boxes') this.frame(x0 + 1, y0 + 1, x1 - 1, y1 - 1);
      if (rules === 'ledger' && col > 0 && lines.length) {
        const isTotal = sample.rows[row]!.some((text) => text.includes('Total'));
        const positions = row < sample.headerRows ? [y1] : isTotal ? [y0, y1 - 0.75, y1 + 0.75] : [];
        for (const at of positions) this.rule(left, at, end, at);
      }
      const spare = y1 - y0 - (lines.length * LEADING + padding) * em;
      const top = y0 + (padding * em) / 2 + (centred ? spare / 2 : row < sample.headerRows ? spare : 0);
      lines.forEach((line, index) => {
        const [lineTop, text] = [top + index * LEADING * em, line.replace(/^\$ /, '')];
        if (text !== line) this.text('$', left, lineTop);
        const share = { l: 0, c: 0.5, r: 1 }[isGroup ? 'c' : sample.align[col]!]!;
        this.text(text, left + indent + share * (end - left - this.width(text, bold)), lineTop, bold);
      });
    }
    return { right, bottom };
  }
}

export function cellsOf({ rows }: Sample) {
  const reach = (marks: (string | undefined)[], mark: string) =>
    [...marks, ''].findIndex((other) => other !== mark) + 1;
  return rows.flatMap((texts, row) =>
    texts.flatMap((text, col) => {
      const rowSpan = reach(
        rows.slice(row + 1).map((below) => below[col]),
        '^',
      );
      return text === '<' || text === '^'
        ? []
        : [{ row, col, rowSpan, colSpan: reach(texts.slice(col + 1), '<'), text }];
    }),
  );
}
