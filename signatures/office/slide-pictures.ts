import type { Box } from '../../core/page-model.ts';
import {
  areaOf,
  centreX,
  centreY,
  fromBox,
  heightOf,
  shifted,
  toBox,
  widthOf,
  type Rect,
  type Size,
} from '../../core/geometry.ts';
import { EMU_PER_INCH } from '../../formats/office/drawing/figures.ts';
import type { OfficePackage } from '../../formats/office/package.ts';
import { degreesOf, frameOf, innerTransform, type Transform } from '../../formats/office/slides/frames.ts';
import { attribute, child, isTrue, type XmlElement } from '../../formats/office/xml.ts';
import { movedRect } from '../../formats/pdf/view.ts';
import { picturesIn, type ShownPicture } from './pictures.ts';

export interface SlidePicture extends ShownPicture {
  /** From a box in the picture to one on the slide. Absent if the slide does not say where the picture is. */
  onSlide?: (box: Box) => Box;
}

export async function picturesOfSlide(part: string, slideSize: Size, office: OfficePackage): Promise<SlidePicture[]> {
  const pictures: SlidePicture[] = [];
  async function add(shape: XmlElement, rect: Rect | undefined): Promise<void> {
    const area = rect && areaOf(rect) / EMU_PER_INCH ** 2;
    const fillsShape = rect && shape.name !== 'p:graphicFrame';
    const onSlide = (box: Box) => toBox(placed(box, rect!, child(shape, 'p:spPr', 'a:xfrm')), slideSize);
    for (const picture of await picturesIn(shape, part, office, (fillsShape && area) || undefined)) {
      pictures.push({ ...picture, ...(fillsShape && { onSlide }) });
    }
  }
  async function addGroup(group: XmlElement | undefined, transform: Transform): Promise<void> {
    for (const shape of group?.children ?? []) {
      const frame = frameOf(shape);
      if (shape.name === 'p:grpSp') await addGroup(shape, (rect) => transform(innerTransform(shape)(rect)));
      else await add(shape, frame && transform(frame));
    }
  }

  const slide = child(await office.xml(part, undefined, { inkAsPicture: true }), 'p:cSld');
  const background = child(slide, 'p:bg');
  if (background) await add(background, fromBox([0, 0, 1, 1], slideSize));
  await addGroup(child(slide, 'p:spTree'), (rect) => rect);
  return pictures;
}

/** `rect` is the picture's place as `frameOf` gives it: with its sides swapped if it is turned by about a quarter. */
function placed(box: Box, rect: Rect, frame: XmlElement | undefined): Rect {
  const degrees = degreesOf(frame);
  const isSwapped = Math.round(degrees / 90) % 2 !== 0;
  const [width, height] = isSwapped ? [heightOf(rect), widthOf(rect)] : [widthOf(rect), heightOf(rect)];
  const [across, down] = ['flipH', 'flipV'].map((flip) => (isTrue(attribute(frame, flip)) ? -1 : 1)) as [
    number,
    number,
  ];
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  const fromCentre = shifted(fromBox(box, { width, height }), -width / 2, -height / 2);
  return movedRect(fromCentre, [across * cos, across * sin, -down * sin, down * cos, centreX(rect), centreY(rect)]);
}
