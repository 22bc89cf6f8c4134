import { degrees, grayscale, PDFDocument, PDFName, type PDFFont, type PDFPage } from '@cantoo/pdf-lib';
import { LiteParse } from '@llamaindex/liteparse';
import { contentOf } from '../../../core/extraction.ts';
import { extract } from '../../../formats/extract.ts';
import type { ReadContext } from '../../../formats/reader.ts';
import { readContext } from '../../support/read-context.ts';

export const [WIDTH, HEIGHT] = [600, 800];

export const PROSE = [
  'The tenant shall keep the garden and the paths in good order, and shall',
  'return the keys to the office on the last day of the lease. The landlord',
  'may enter the rooms to read the meters after giving a week of notice in',
  'writing, and at any time when there is danger of fire or water damage.',
];

type Face = 'regular' | 'bold' | 'italic';

/** A page to write on, with positions from its top left. */
export class Sheet {
  readonly page: PDFPage;
  readonly fonts: Record<Face, PDFFont>;

  constructor(page: PDFPage, fonts: Record<Face, PDFFont>) {
    this.page = page;
    this.fonts = fonts;
  }

  text(text: string, x: number, y: number, { size = 11, face = 'regular' as Face, turn = 0 } = {}) {
    this.page.drawText(text, { x, y: HEIGHT - y, size, font: this.fonts[face], rotate: degrees(turn) });
    return this;
  }

  lines(lines: string[], x: number, y: number, size = 11) {
    lines.forEach((line, index) => this.text(line, x, y + index * size * 1.25, { size }));
    return this;
  }

  table(rows: string[][], y: number) {
    rows.forEach((row, down) =>
      row.forEach((text, across) => {
        const [x, bottom] = [60 + across * 150, y + (down + 1) * 20];
        this.page.drawRectangle({
          x,
          y: HEIGHT - bottom,
          width: 150,
          height: 20,
          borderWidth: 0.5,
          borderColor: grayscale(0),
        });
        this.text(text, x + 5, bottom - 6);
      }),
    );
    return this;
  }

  /** Draws Helvetica's glyphs for `codes`, in a font that says of each code what `meaningOf` gives. */
  mapped(codes: string, x: number, y: number, meaningOf: (code: string) => string, entries: object = {}) {
    const hex = (text: string) => Buffer.from(text, 'utf16le').swap16().toString('hex');
    const pairs = [...new Set(codes)].map((code) => `<${hex(code).slice(2)}> <${hex(meaningOf(code))}>`);
    const map = `begincmap 1 begincodespacerange <00> <ff> endcodespacerange ${pairs.length} beginbfchar ${pairs.join(' ')} endbfchar endcmap`;
    const { context } = this.page.doc;
    return this.coded(codes, x, y, { ...entries, ToUnicode: context.register(context.stream(map)) });
  }

  /** Draws `codes` in Helvetica, with further entries in the font's dictionary. */
  coded(codes: string, x: number, y: number, entries: object) {
    const { context } = this.page.doc;
    const font = context.register(context.obj({ Type: 'Font', Subtype: 'Type1', BaseFont: 'Helvetica', ...entries }));
    const name = this.page.node.newFontDictionary('F', font);
    const operators = `BT ${name} 11 Tf ${x} ${HEIGHT - y} Td <${Buffer.from(codes, 'latin1').toString('hex')}> Tj ET`;
    return this.raw(operators);
  }

  raw(operators: string) {
    const { context } = this.page.doc;
    this.page.node.addContentStream(context.register(context.stream(operators)));
    return this;
  }

  annotate(entries: object) {
    const { context } = this.page.doc;
    this.page.node.addAnnot(context.register(context.obj({ Type: PDFName.of('Annot'), ...entries })));
    return this;
  }

  /** From the bottom left corner. */
  async picture(png: Buffer, scale = 1) {
    this.page.drawImage(await this.page.doc.embedPng(png), { width: scale * WIDTH, height: scale * HEIGHT });
    return this;
  }
}

export async function makePdf(...pages: ((sheet: Sheet, document: PDFDocument) => unknown)[]) {
  const document = await PDFDocument.create();
  const fonts = {
    regular: await document.embedFont('Helvetica'),
    bold: await document.embedFont('Helvetica-Bold'),
    italic: await document.embedFont('Helvetica-Oblique'),
  };
  for (const draw of pages) await draw(new Sheet(document.addPage([WIDTH, HEIGHT]), fonts), document);
  return Buffer.from(await document.save({ useObjectStreams: false, updateFieldAppearances: false }));
}

/** A picture of a page, as a PNG. */
export async function scanOf(draw: (sheet: Sheet) => unknown) {
  const [shot] = await new LiteParse({ quiet: true, dpi: 200 }).screenshot(await makePdf(draw));
  return shot!.imageBuffer;
}

export const withoutOcr = () => readContext({ ocr: { enable: false, languages: [] } });

export async function read(bytes: Buffer | Promise<Buffer>, context: ReadContext = withoutOcr()) {
  const result = await extract(await bytes, 'file.pdf', context);
  return { ...result, content: contentOf(result.pages), codes: result.issues.map(({ code }) => code) };
}

export async function contentOfPage(draw: (sheet: Sheet, document: PDFDocument) => unknown) {
  return (await read(makePdf(draw))).content;
}

/** The same file with its trailer left open, which only the second parser forgives. */
export async function damaged(bytes: Buffer | Promise<Buffer>) {
  return Buffer.from((await bytes).toString('latin1').replace(/>>(\s+startxref)/, '$1'), 'latin1');
}
