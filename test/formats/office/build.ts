// Office files from hand-sized pieces of XML.
import { posix } from 'node:path';
import { zipSync } from 'fflate';
import { contentOf, type ExtractionSettings } from '../../../core/extraction.ts';
import { extract } from '../../../formats/extract.ts';
import { readContext } from '../../support/read-context.ts';

const OPEN = 'http://schemas.openxmlformats.org';
const MICROSOFT = 'http://schemas.microsoft.com/office';
export const NAMESPACES = Object.entries({
  w: `${OPEN}/wordprocessingml/2006/main`,
  p: `${OPEN}/presentationml/2006/main`,
  a: `${OPEN}/drawingml/2006/main`,
  c: `${OPEN}/drawingml/2006/chart`,
  dgm: `${OPEN}/drawingml/2006/diagram`,
  pic: `${OPEN}/drawingml/2006/picture`,
  wp: `${OPEN}/drawingml/2006/wordprocessingDrawing`,
  xdr: `${OPEN}/drawingml/2006/spreadsheetDrawing`,
  m: `${OPEN}/officeDocument/2006/math`,
  r: `${OPEN}/officeDocument/2006/relationships`,
  mc: `${OPEN}/markup-compatibility/2006`,
  wps: `${MICROSOFT}/word/2010/wordprocessingShape`,
  a14: `${MICROSOFT}/drawing/2010/main`,
  cx: `${MICROSOFT}/drawing/2014/chartex`,
  p188: `${MICROSOFT}/powerpoint/2018/8/main`,
  thread: `${MICROSOFT}/spreadsheetml/2018/threadedcomments`,
  v: 'urn:schemas-microsoft-com:vml',
  o: 'urn:schemas-microsoft-com:office:office',
  dc: 'http://purl.org/dc/elements/1.1/',
  dcterms: 'http://purl.org/dc/terms/',
})
  .map(([prefix, uri]) => `xmlns:${prefix}="${uri}"`)
  .concat(`xmlns="${OPEN}/spreadsheetml/2006/main"`)
  .join(' ');

/** A part, with the parts it refers to by id. One without content is missing from the archive. */
export interface Part {
  name: string;
  type: string;
  content?: string | Uint8Array;
  related?: Related;
}
export type Related = Record<string, Part>;

/** `root` is the root element's name, with any attributes. */
export function part(name: string, type: string, root: string, inner: string, related?: Related): Part {
  return { name, type, related, content: `<${root} ${NAMESPACES}>${inner}</${root.split(' ')[0]}>` };
}

export type Files = Record<string, string | Uint8Array>;

export function filesOf(...parts: Part[]): Files {
  const files: Files = { '[Content_Types].xml': `<Types xmlns="${OPEN}/package/2006/content-types"/>` };
  const link = (from: string, related: Related) => {
    const links = Object.entries(related).map(([id, to]) => {
      if (to.content !== undefined) files[to.name] = to.content;
      if (to.related) link(to.name, to.related);
      const target = posix.relative(posix.dirname(from), to.name);
      return `<Relationship Id="${id}" Type="${OPEN}/officeDocument/2006/relationships/${to.type}" Target="${target}"/>`;
    });
    files[posix.join(posix.dirname(from), '_rels', `${posix.basename(from)}.rels`)] =
      `<Relationships xmlns="${OPEN}/package/2006/relationships">${links.join('')}</Relationships>`;
  };
  link('', Object.fromEntries(parts.entries()));
  return files;
}

export function zip(files: Files, level: 0 | 1 | 6 = 1) {
  const entries = Object.entries(files).map(([name, content]) => [name, Buffer.from(content)]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level }));
}

export async function read(file: Part | Buffer, settings: Partial<ExtractionSettings> = {}, name = 'file.docx') {
  const extraction = await extract(Buffer.isBuffer(file) ? file : zip(filesOf(file)), name, readContext(settings));
  return { ...extraction, content: contentOf(extraction.pages) };
}

export const paragraphs = (...texts: string[]) => texts.join('\n\n');

// Word

export const run = (text: string, properties = '') =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
/** Takes runs, or plain text. */
export const para = (content: string, properties = '') =>
  `<w:p><w:pPr>${properties}</w:pPr>${content.startsWith('<') ? content : run(content)}</w:p>`;
export const cell = (content: string, properties = '') =>
  `<w:tc><w:tcPr>${properties}</w:tcPr>${content.startsWith('<') ? content : para(content)}</w:tc>`;
export const table = (...rows: string[][]) =>
  `<w:tbl><w:tblPr/>${rows.map((cells) => `<w:tr>${cells.join('')}</w:tr>`).join('')}</w:tbl>`;
export const wordPart = (type: string, root: string, inner: string, name = type, related?: Related) =>
  part(`word/${name}.xml`, type, root, inner, related);
export const docx = (body: string, related?: Related) =>
  wordPart('officeDocument', 'w:document', `<w:body>${body}<w:sectPr/></w:body>`, 'document', related);
export const wordDrawing = (graphic: string, [width, height] = [6, 8], description = '') =>
  `<w:r><w:drawing><wp:inline><wp:extent cx="${emu(width)}" cy="${emu(height)}"/><wp:docPr descr="${description}"/>` +
  `<a:graphic><a:graphicData>${graphic}</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>`;

// Drawings and slides

const emu = (inches: number) => Math.round(inches * 914_400);
/** Left, top, width and height, in inches. */
export type Place = [number, number, number, number];
export const frame = ([x, y, width, height]: Place, offset = 'off', extent = 'ext') =>
  `<a:${offset} x="${emu(x)}" y="${emu(y)}"/><a:${extent} cx="${emu(width)}" cy="${emu(height)}"/>`;
/** Takes paragraphs, or plain text. */
export const line = (text: string, properties = '') =>
  text.startsWith('<a:p>') ? text : `<a:p>${properties}<a:r><a:t>${text}</a:t></a:r></a:p>`;
export const shape = (text: string, place?: Place, placeholder?: string) =>
  `<p:sp><p:nvSpPr><p:nvPr>${placeholder ? `<p:ph ${placeholder}/>` : ''}</p:nvPr></p:nvSpPr>` +
  `<p:spPr>${place ? `<a:xfrm>${frame(place)}</a:xfrm>` : ''}</p:spPr><p:txBody>${line(text)}</p:txBody></p:sp>`;
export const graphicFrame = (graphic: string) =>
  `<p:graphicFrame><p:xfrm>${frame([1, 2, 8, 4])}</p:xfrm><a:graphic><a:graphicData>${graphic}</a:graphicData></a:graphic></p:graphicFrame>`;
export const shapeTree = (shapes: string) => `<p:cSld><p:spTree>${shapes}</p:spTree></p:cSld>`;
export const slide = (shapes: string, related?: Related, number = 1) =>
  part(`ppt/slides/slide${number}.xml`, 'slide', 'p:sld', shapeTree(shapes), related);
export function pptx(slides: Part[], related: Related = {}) {
  const list = `<p:sldIdLst>${slides.map((_, index) => `<p:sldId id="${256 + index}" r:id="${index}"/>`).join('')}</p:sldIdLst>`;
  const all = { ...Object.fromEntries(slides.entries()), ...related };
  return part('ppt/presentation.xml', 'officeDocument', 'p:presentation', list, all);
}

// Workbooks

/** A text, a number, nothing, or the attributes and content of a cell. */
export type Value = string | number | null | { attributes: string; content: string };
export const styled = (value: number, style: number): Value => ({
  attributes: `s="${style}"`,
  content: `<v>${value}</v>`,
});

export function sheetRow(values: Value[], index: number) {
  const cells = values.map((value, column) => {
    const start = `<c r="${String.fromCharCode(65 + column)}${index + 1}"`;
    if (value === null) return '';
    if (typeof value === 'string') return `${start} t="inlineStr"><is><t>${value}</t></is></c>`;
    return typeof value === 'number'
      ? `${start}><v>${value}</v></c>`
      : `${start} ${value.attributes}>${value.content}</c>`;
  });
  return `<row r="${index + 1}">${cells.join('')}</row>`;
}

export function sheet(rows: Value[][] | string, after = '', related?: Related, number = 1) {
  const data = `<sheetData>${typeof rows === 'string' ? rows : rows.map(sheetRow).join('')}</sheetData>`;
  return part(`xl/worksheets/sheet${number}.xml`, 'worksheet', 'worksheet', data + after, related);
}

/** Style 0 is General, and the codes follow. A number is a built-in format. */
export function numberStyles(...codes: (string | number)[]) {
  const custom = codes.map((code, index) => `<numFmt numFmtId="${164 + index}" formatCode='${code}'/>`);
  const styles = [0, ...codes].map(
    (code, index) => `<xf numFmtId="${typeof code === 'number' ? code : 163 + index}"/>`,
  );
  return part(
    'xl/styles.xml',
    'styles',
    'styleSheet',
    `<numFmts>${custom.join('')}</numFmts><cellXfs>${styles.join('')}</cellXfs>`,
  );
}

export const sharedStrings = (items: string[]) =>
  part('xl/sharedStrings.xml', 'sharedStrings', 'sst', items.map((item) => `<si>${item}</si>`).join(''));

export function xlsx(sheets: Record<string, Part>, related: Related = {}, settings = '') {
  const list = Object.keys(sheets).map((name) => `<sheet name="${name}" r:id="${name}"/>`);
  const inner = `<workbookPr ${settings}/><sheets>${list.join('')}</sheets>`;
  return part('xl/workbook.xml', 'officeDocument', 'workbook', inner, { ...sheets, ...related });
}
