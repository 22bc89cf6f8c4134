import { PageSizes, PDFDocument, rgb, StandardFonts, type Color, type PDFFont, type PDFPage } from '@cantoo/pdf-lib';

export const MARGIN = 64;
const LEADING = 1.42;
const ROW_HEIGHT = 22;
const CELL_PADDING = 7;
const INK = rgb(0.1, 0.1, 0.12);
const RULE = rgb(0.68, 0.71, 0.75);
const SHADE = rgb(0.91, 0.94, 0.97);
export const ACCENT: Color = rgb(0.11, 0.27, 0.45);
export const MUTED: Color = rgb(0.38, 0.4, 0.44);

const FAMILIES = {
  sans: [StandardFonts.Helvetica, StandardFonts.HelveticaBold],
  serif: [StandardFonts.TimesRoman, StandardFonts.TimesRomanBold],
  mono: [StandardFonts.Courier, StandardFonts.CourierBold],
} as const;

interface Setup {
  title: string;
  author: string;
  date: Date;
  family: keyof typeof FAMILIES;
  size: number;
  paper?: [width: number, height: number];
  margin?: number;
}

interface Style {
  size?: number;
  bold?: boolean;
  color?: Color;
  align?: 'left' | 'centre' | 'right';
  /** The left edge, where it is not the margin. */
  x?: number;
}

interface Column {
  header: string;
  /** A share of the text's width. */
  width: number;
  right?: boolean;
}

/** Sets text and tables down the pages of a PDF. */
export class Typesetter {
  /** The top of what comes next, in points from the bottom of the page. */
  y = 0;
  page!: PDFPage;
  private readonly document: PDFDocument;
  private readonly setup: Required<Setup>;
  private readonly regular: PDFFont;
  private readonly bold: PDFFont;

  static async create(setup: Setup): Promise<Typesetter> {
    return new Typesetter(await PDFDocument.create({ updateMetadata: false }), setup);
  }

  private constructor(document: PDFDocument, setup: Setup) {
    this.document = document;
    this.setup = { paper: PageSizes.Letter, margin: MARGIN, ...setup };
    this.regular = document.embedStandardFont(FAMILIES[setup.family][0]);
    this.bold = document.embedStandardFont(FAMILIES[setup.family][1]);
    document.setTitle(setup.title);
    document.setAuthor(setup.author);
    document.setCreationDate(setup.date);
    this.newPage();
  }

  /** Wraps at the margin and keeps the line breaks given. */
  text(text: string, style: Style = {}, spaceAfter = 8): void {
    const size = style.size ?? this.setup.size;
    for (const line of text.split('\n').flatMap((part) => this.wrap(part, style))) {
      if (!this.fits(size * LEADING)) this.newPage();
      this.draw(line, this.y - size, style);
      this.y -= size * LEADING;
    }
    this.y -= spaceAfter;
  }

  heading(text: string): void {
    if (!this.fits(5 * this.setup.size * LEADING)) this.newPage();
    this.y -= 4;
    this.text(text, { bold: true, size: this.setup.size + 2, color: ACCENT }, 2);
  }

  /** A ruled table, whose header comes again on each new page. Its last `boldRows` rows are totals. */
  table(columns: Column[], rows: string[][], boldRows = 0): void {
    const headers = columns.map(({ header }) => header);
    this.row(columns, headers, true, SHADE);
    for (const [index, cells] of rows.entries()) {
      if (!this.fits(ROW_HEIGHT)) {
        this.newPage();
        this.row(columns, headers, true, SHADE);
      }
      this.row(columns, cells, index >= rows.length - boldRows);
    }
    this.y -= 18;
  }

  rule(from: number = this.setup.margin, to: number = this.rightEdge()): void {
    this.page.drawLine({ start: { x: from, y: this.y }, end: { x: to, y: this.y }, thickness: 0.8, color: RULE });
    this.y -= 8;
  }

  async save(): Promise<Buffer> {
    const pages = this.document.getPages();
    for (const [index, page] of pages.length > 1 ? pages.entries() : []) {
      this.page = page;
      this.draw(`Page ${index + 1} of ${pages.length}`, 34, { size: 8.5, color: MUTED, align: 'centre' });
    }
    return Buffer.from(await this.document.save({ useObjectStreams: false }));
  }

  private newPage(): void {
    this.page = this.document.addPage(this.setup.paper);
    this.y = this.page.getHeight() - this.setup.margin;
  }

  private row(columns: Column[], cells: string[], bold: boolean, color?: Color): void {
    let x = this.setup.margin;
    this.y -= ROW_HEIGHT;
    for (const [index, column] of columns.entries()) {
      const width = column.width * (this.rightEdge() - this.setup.margin);
      const text = cells[index] ?? '';
      const style = { bold, size: this.setup.size - 0.5 };
      const inset = column.right ? width - CELL_PADDING - this.widthOf(text, style) : CELL_PADDING;
      this.page.drawRectangle({ x, y: this.y, width, height: ROW_HEIGHT, color, borderColor: RULE, borderWidth: 0.6 });
      if (text) this.draw(text, this.y + 7.5, { ...style, x: x + inset });
      x += width;
    }
  }

  private draw(line: string, y: number, style: Style): void {
    const { x = this.setup.margin, size = this.setup.size, color = INK, align = 'left' } = style;
    const slack = this.rightEdge() - x - this.widthOf(line, style);
    const indent = { left: 0, centre: slack / 2, right: slack }[align];
    this.page.drawText(line, { x: x + indent, y, size, color, font: style.bold ? this.bold : this.regular });
  }

  private wrap(text: string, style: Style): string[] {
    const room = this.rightEdge() - (style.x ?? this.setup.margin);
    const lines: string[] = [];
    for (const word of text.split(' ')) {
      const longer = `${lines.at(-1)} ${word}`;
      if (lines.length > 0 && this.widthOf(longer, style) <= room) lines[lines.length - 1] = longer;
      else lines.push(word);
    }
    return lines;
  }

  /** Letter by letter, since pdf-lib measures with kerning and draws without. */
  private widthOf(text: string, { bold, size = this.setup.size }: Style): number {
    const font = bold ? this.bold : this.regular;
    return [...text].reduce((width, letter) => width + font.widthOfTextAtSize(letter, size), 0);
  }

  private fits(height: number): boolean {
    return this.y - height >= this.setup.margin;
  }

  private rightEdge(): number {
    return this.page.getWidth() - this.setup.margin;
  }
}
