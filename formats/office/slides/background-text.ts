// Finds the text of a slide that has the colour of its background. Whatever leaves that in doubt keeps the text.
import { grown, type Rect } from '../../../core/geometry.ts';
import { EMU_PER_INCH } from '../drawing/figures.ts';
import { attribute, child, children, descendants, type XmlElement } from '../xml.ts';
import { frameOf } from './frames.ts';
import { inheritedShapes, placeholderType, type Template } from './placeholders.ts';

const FILLS = ['a:solidFill', 'a:gradFill', 'a:blipFill', 'a:pattFill', 'a:grpFill'];
/** With one of these, letters stand out from a background of their own colour. */
const EFFECTS = ['a:outerShdw', 'a:innerShdw', 'a:prstShdw', 'a:glow', 'a:highlight', 'a:hlinkClick', 'a:sp3d'];
const NOT_SHAPES = new Set(['p:nvGrpSpPr', 'p:grpSpPr', 'p:extLst']);
/** Text may run over its frame, onto a shape nearby. */
const OVERFLOW = EMU_PER_INCH;
/** The styles of a theme's backgrounds are numbered from here. */
const FIRST_BACKGROUND_STYLE = 1001;

/** Gives the `a:t` elements of such text. */
export function textInBackgroundColour(
  slide: XmlElement,
  template: Template,
  theme: XmlElement | undefined,
): XmlElement[] {
  const { layout, master } = template;
  const isRemapped = [slide, layout].some((root) => child(root, 'p:clrMapOvr', 'a:overrideClrMapping'));
  const isAnimated = descendants(child(slide, 'p:timing'), 'p:spTgt').length > 0;
  if (!layout || !master || isRemapped || isAnimated || hasEffects(child(master, 'p:txStyles'))) return [];

  const colourIn = (holder: XmlElement | undefined) => colourOf(holder?.children[0], master, theme);
  const own = [slide, layout, master].map((root) => child(root, 'p:cSld', 'p:bg')).find(Boolean);
  const background = colourIn(child(own, 'p:bgPr', 'a:solidFill') ?? plainReference(child(own, 'p:bgRef'), theme));
  if (!background) return [];

  const isBare = (shape: XmlElement) => [shape, ...inheritedShapes(shape, template)].every(paintsOnlyText);
  const placeOf = (shape: XmlElement) => [shape, ...inheritedShapes(shape, template)].map(uprightFrameOf).find(Boolean);
  const fixed = [layout, master].flatMap(shapesOf).filter((shape) => !placeholderType(shape));
  const painted = [...shapesOf(slide), ...fixed].filter((shape) => !isBare(shape)).map(placeOf);

  return shapesOf(slide).flatMap((shape) => {
    const texts = descendants(child(shape, 'p:txBody'), 'a:r')
      .filter((run) => colourIn(child(run, 'a:rPr', 'a:solidFill')) === background)
      .flatMap((run) => children(run, 'a:t'));
    if (texts.length === 0 || [shape, ...inheritedShapes(shape, template)].some(hasEffects)) return [];
    const place = placeOf(shape);
    return place && painted.every((other) => other && areApart(grown(place, OVERFLOW), other)) ? texts : [];
  });
}

function shapesOf(root: XmlElement): XmlElement[] {
  return child(root, 'p:cSld', 'p:spTree')?.children.filter(({ name }) => !NOT_SHAPES.has(name)) ?? [];
}

/** A turned shape reaches past its frame, so it is taken to be everywhere. */
function uprightFrameOf(shape: XmlElement): Rect | undefined {
  const isTurned = Number(attribute(child(shape, 'p:spPr', 'a:xfrm'), 'rot') ?? 0) !== 0;
  return isTurned ? { x0: -Infinity, y0: -Infinity, x1: Infinity, y1: Infinity } : frameOf(shape);
}

function areApart(a: Rect, b: Rect): boolean {
  return a.x1 < b.x0 || b.x1 < a.x0 || a.y1 < b.y0 || b.y1 < a.y0;
}

function paintsOnlyText(shape: XmlElement): boolean {
  const paint = descendants(child(shape, 'p:spPr'), ...FILLS).concat(descendants(shape, 'a:highlight'));
  return shape.name === 'p:sp' && !child(shape, 'p:style') && paint.length === 0;
}

function hasEffects(holder: XmlElement | undefined): boolean {
  const outlines = descendants(holder, 'a:ln').flatMap((outline) => descendants(outline, ...FILLS));
  return outlines.length + descendants(holder, ...EFFECTS).length > 0;
}

/** The reference, if the theme's style that it names is its colour and nothing else. */
function plainReference(reference: XmlElement | undefined, theme: XmlElement | undefined): XmlElement | undefined {
  const styles = child(theme, 'a:themeElements', 'a:fmtScheme', 'a:bgFillStyleLst');
  const style = styles?.children[Number(attribute(reference, 'idx')) - FIRST_BACKGROUND_STYLE];
  const colour = style?.name === 'a:solidFill' ? child(style, 'a:schemeClr') : undefined;
  return attribute(colour, 'val') === 'phClr' && colour?.children.length === 0 ? reference : undefined;
}

/** As `RRGGBB`. A colour that is tinted, shaded or see-through is not worked out. */
function colourOf(
  colour: XmlElement | undefined,
  master: XmlElement,
  theme: XmlElement | undefined,
): string | undefined {
  if (colour?.name === 'a:schemeClr' && colour.children.length === 0) {
    const name = attribute(colour, 'val') ?? '';
    const entry = `a:${attribute(child(master, 'p:clrMap'), name) ?? name}`;
    colour = child(theme, 'a:themeElements', 'a:clrScheme', entry)?.children[0];
  }
  if (!colour || colour.children.length > 0) return undefined;
  return (colour.name === 'a:srgbClr' ? attribute(colour, 'val') : attribute(colour, 'lastClr'))?.toUpperCase();
}
