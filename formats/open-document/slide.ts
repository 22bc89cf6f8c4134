import type { FoundBlock } from '../../layout/found-blocks.ts';
import type { FlowReading } from '../flow/reading.ts';
import { slideBlocks, type SlideShape } from '../flow/slide.ts';
import { paragraph } from '../office/blocks.ts';
import { asHiddenSlide } from '../office/slides/hidden-slide.ts';
import { attribute, child, type XmlElement } from '../office/xml.ts';
import type { Styles } from './styles.ts';
import { inchesOf, textIn, type OpenText } from './text.ts';

const FURNITURE = /^(?:page-number|date-time|page)$/;

/** `presentation` declares the footers that its slides name. */
export function readSlide(
  slide: XmlElement,
  presentation: XmlElement,
  { text, styles, reading }: { text: OpenText; styles: Styles; reading: FlowReading },
): FoundBlock[] {
  const shapesIn = (parent: XmlElement | undefined): SlideShape[] =>
    (parent?.children ?? []).flatMap((shape): SlideShape[] => {
      if (shape.name === 'draw:g') return shapesIn(shape);
      const role = attribute(shape, 'presentation:class') ?? '';
      if (FURNITURE.test(role) || attribute(shape, 'presentation:placeholder') === 'true') return [];
      const [x0, y0] = [inchesOf(shape, 'svg:x'), inchesOf(shape, 'svg:y')];
      const rect = { x0, y0, x1: x0 + inchesOf(shape, 'svg:width'), y1: y0 + inchesOf(shape, 'svg:height') };
      const isHidden = attribute(shape, 'draw:display') === 'none';
      return [{ rect, role: isHidden ? 'hidden' : role, blocks: text.blocksOf(shape) }];
    });

  const style = attribute(slide, 'draw:style-name');
  const footerName = attribute(slide, 'presentation:use-footer-name');
  if (footerName && styles.property('drawing-page', style, 'drawing-page', 'presentation:display-footer') !== 'false') {
    const footer = presentation.children.find((each) => attribute(each, 'presentation:name') === footerName);
    reading.addMargin('footer', [paragraph(textIn(footer))]);
  }
  const blocks = slideBlocks(shapesIn(slide), shapesIn(child(slide, 'presentation:notes')), reading);
  const isHidden = styles.property('drawing-page', style, 'drawing-page', 'presentation:visibility') === 'hidden';
  return isHidden ? asHiddenSlide(blocks, reading) : blocks;
}
