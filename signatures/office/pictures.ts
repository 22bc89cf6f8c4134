import { Refusal } from '../../core/errors.ts';
import type { Box } from '../../core/page-model.ts';
import { findFigures, PICTURES } from '../../formats/office/drawing/figures.ts';
import { cropOf, FORMATS_WITHOUT_PIXELS, sourceOfPicture } from '../../formats/office/drawing/picture.ts';
import type { OfficePackage } from '../../formats/office/package.ts';
import { child, type XmlElement } from '../../formats/office/xml.ts';
import { clipped, fromBox, shifted, toBox } from '../../core/geometry.ts';
import type { SignatureContext } from '../findings.ts';
import type { Mark } from '../handwritten/detector.ts';

/** A picture as a document shows it. */
export interface ShownPicture {
  /** The part that stores it. */
  source: string;
  /** In square inches. */
  area: number | undefined;
  /** How much of it is shown. It reaches past 0 and 1 where the picture is padded. */
  crop: Box;
}

/** A signature that is cropped out of a photograph of a page still needs its detail. */
const DECODED_PIXELS = 2e6;
const MOST_DECODED_PIXELS = 16e6;

/** The pictures in a drawing. Those that are only linked are not in the file. */
export async function picturesIn(
  drawing: XmlElement,
  part: string,
  office: OfficePackage,
  shownArea?: number,
): Promise<ShownPicture[]> {
  const pictures: ShownPicture[] = [];
  for (const { element, area, fill } of findFigures(drawing, shownArea)) {
    // A signature line has a picture of its cross and its line.
    if (!PICTURES.has(element.name) || child(fill, 'o:signatureline')) continue;
    const source = await sourceOfPicture(element, part, office);
    if (source && !source.external) pictures.push({ source: source.target, area, crop: cropOf(element, fill) });
  }
  return pictures;
}

/** The signatures in a picture, in fractions of what is shown of it. Throws a `Refusal` if it cannot be decoded. */
export async function searchPicture(
  { source, area, crop: shown }: ShownPicture,
  office: OfficePackage,
  context: SignatureContext,
): Promise<Mark[]> {
  if (FORMATS_WITHOUT_PIXELS.test(source)) {
    throw new Refusal('unknown-type', `The picture ${source} is a vector drawing: export the file as PDF to check it.`);
  }
  const { openImage } = await import('../../formats/image/open-image.ts');
  const { crop } = await import('../../core/grey-image.ts');
  const { detectInImage, detectInPicture } = await import('../handwritten/detector.ts');
  const { pages } = await openImage(await office.bytes(source), context.settings);
  const share = (shown[2] - shown[0]) * (shown[3] - shown[1]);
  const image = await pages[0]!(Math.min(DECODED_PIXELS / Math.min(share, 1), MOST_DECODED_PIXELS));
  const frame = fromBox(shown, image);
  const window = clipped(frame, image);
  if (window.x0 >= window.x1 || window.y0 >= window.y1) return [];
  const visible = crop(image, window);
  const marks = await (area ? detectInPicture(visible, area, context) : detectInImage(visible, context));
  const size = { width: frame.x1 - frame.x0, height: frame.y1 - frame.y0 };
  return marks.map(({ box, score }) => ({
    box: toBox(shifted(fromBox(box, visible), window.x0 - frame.x0, window.y0 - frame.y0), size),
    score,
  }));
}
