import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { emptyFigure } from '../../figure-place.ts';
import { append, paragraph } from '../blocks.ts';
import type { OfficeReading } from '../reading.ts';
import { attribute, child, descendants, isInk, numberAttribute, type XmlElement } from '../xml.ts';
import { readChart } from './chart.ts';
import { readEmbedded } from './embedded.ts';
import type { Figure } from './figure.ts';
import { readPicture } from './picture.ts';
import { readSmartArt } from './smart-art.ts';
import { tableBlock, textBlocks } from './text.ts';

export const EMU_PER_INCH = 914_400;
/** In square inches. What is smaller is a logo or an icon. */
const SMALLEST_FIGURE = 2;
const UNITS_PER_INCH: Partial<Record<string, number>> = { pt: 72, in: 1, cm: 2.54, mm: 25.4, px: 96 };

export const PICTURES = new Set(['a:blip', 'v:imagedata']);
const OBJECTS = ['o:OLEObject', 'w:objectEmbed', 'p:oleObj', 'x:oleObject', 'w:altChunk', 'w:subDoc'];
const TEXT_BODIES = ['a:txBody', 'p:txBody', 'xdr:txBody'];
const OTHER_FIGURES = new Set([
  ...OBJECTS,
  ...TEXT_BODIES,
  ...['a:tbl', 'w:txbxContent', 'v:textpath', 'c:chart', 'cx:chart', 'dgm:relIds'],
]);
const DESCRIBED = /:(?:docPr|cNvPr)$/;

/** The figures in DrawingML or VML, in stored order. `area` is for a caller that knows the displayed size. */
export function findFigures(drawing: XmlElement, area?: number): Figure[] {
  const figures: Figure[] = [];
  let description: string | undefined;
  const visit = (element: XmlElement, outerArea: number | undefined, parent?: XmlElement): void => {
    const { name } = element;
    // The outermost size counts, because a group scales what is in it.
    const area = outerArea ?? areaOf(element);
    if (DESCRIBED.test(name)) description = attribute(element, 'descr') || description;
    if (PICTURES.has(name)) {
      figures.push({ element, area, description, fill: parent });
      description = undefined;
    } else if (OTHER_FIGURES.has(name) || isInk(element)) {
      figures.push({ element });
    } else {
      // The picture beside an embedded object only previews it.
      const objects = name === 'w:object' ? descendants(element, ...OBJECTS) : [];
      for (const each of objects.length > 0 ? objects : element.children) visit(each, area, element);
    }
  };
  visit(drawing, area);
  return figures;
}

function areaOf(element: XmlElement): number | undefined {
  const extent = child(element, 'wp:extent') ?? child(element, 'xdr:spPr', 'a:xfrm', 'a:ext');
  const style = element.name.startsWith('v:') ? attribute(element, 'style') : undefined;
  const inches = (side: 'width' | 'height'): number => {
    if (extent) return (numberAttribute(extent, side === 'width' ? 'cx' : 'cy') ?? 0) / EMU_PER_INCH;
    const [, length, unit = ''] = new RegExp(`(?:^|;) ?${side}: ?([\\d.]+)([a-z]+)`).exec(style ?? '') ?? [];
    return Number(length) / (UNITS_PER_INCH[unit] ?? NaN);
  };
  return extent || style ? inches('width') * inches('height') || undefined : undefined;
}

/** `part` is the one that the figures stand in. Word's text boxes are for the Word reader to handle. */
export async function readFigures(
  figures: readonly Figure[],
  part: string,
  reading: OfficeReading,
): Promise<FoundBlock[]> {
  const blocks: FoundBlock[] = [];
  for (const figure of figures) append(blocks, await readFigure(figure, part, reading));
  return blocks;
}

async function readFigure(figure: Figure, part: string, reading: OfficeReading): Promise<FoundBlock[] | undefined> {
  const { element } = figure;
  const { name } = element;
  const target = (id: string): Promise<string> => reading.office.target(part, attribute(element, id));
  if (TEXT_BODIES.includes(name)) return textBlocks(element);
  if (PICTURES.has(name)) {
    const blocks = await reading.attempt('A picture', () => readPicture(figure, part, reading));
    return blocks?.length === 0 && (figure.area ?? 0) >= SMALLEST_FIGURE ? [emptyFigure()] : blocks;
  }
  if (OBJECTS.includes(name)) return reading.attempt('An embedded object', () => readEmbedded(element, part, reading));
  if (isInk(element)) reading.report('unread-part', 'Ink drawn with a pen is not read. Convert it to text in Office.');
  switch (name) {
    case 'a:tbl':
      return [tableBlock(element)];
    case 'v:textpath':
      return [attribute(element, 'string') ?? ''].filter(Boolean).map(paragraph);
    case 'dgm:relIds':
      return reading.attempt('A SmartArt diagram', async () => readSmartArt(await target('r:dm'), reading));
    case 'c:chart':
    case 'cx:chart':
      return reading.attempt('A chart', async () => readChart(await target('r:id'), reading, /^xl\//i.test(part)));
  }
}
