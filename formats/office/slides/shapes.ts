import { areaOf, boundsOf, toBox, type Rect, type Size } from '../../../core/geometry.ts';
import type { Box } from '../../../core/page-model.ts';
import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { append, plainText, withRole } from '../blocks.ts';
import { EMU_PER_INCH, findFigures, readFigures } from '../drawing/figures.ts';
import { textBlocks } from '../drawing/text.ts';
import type { OfficeReading } from '../reading.ts';
import { child, type XmlElement } from '../xml.ts';
import { frameOf, innerTransform, type Transform } from './frames.ts';
import { inheritedListStyles, inheritedShapes, placeholderType, type Template } from './placeholders.ts';
import { inReadingOrder, type Placed } from './reading-order.ts';

interface Shape extends Placed {
  blocks: FoundBlock[];
  isTitle?: boolean;
  /** Of a group. */
  members?: Shape[];
}

interface Scope {
  part: string;
  template: Template;
  reading: OfficeReading;
  /** The size of the slide. Speaker notes are not on it, so they have none and get no boxes. */
  size: Size | undefined;
}

const TITLE_LEVEL = 2;
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/gu;
/** Shapes with no place come last, in stored order. */
const NOWHERE: Rect = { x0: 0, y0: 1e12, x1: 0, y1: 1e12 };

/** What a slide's shapes show: the title first, and then in the order a person reads them. */
export async function readShapes(slide: XmlElement, scope: Scope): Promise<FoundBlock[]> {
  const shapes = await readGroup(child(slide, 'p:cSld', 'p:spTree'), (rect) => rect, scope);
  const text = plainText(shapes.flatMap((shape) => shape.blocks));
  const isRightToLeft = (text.match(RIGHT_TO_LEFT)?.length ?? 0) > text.length / 2;
  const titles = shapes.filter((shape) => shape.isTitle).flatMap((shape) => shape.blocks);
  const others = shapes.filter((shape) => !shape.isTitle);
  return [...titles, ...arrange(others, isRightToLeft)];
}

/** A group is read as a whole, unless other shapes stand among its members. */
function arrange(shapes: readonly Shape[], isRightToLeft: boolean): FoundBlock[] {
  const standsIn = ({ rect }: Shape, { rect: { x0, y0, x1, y1 } }: Shape): boolean => {
    const [x, y] = [(rect.x0 + rect.x1) / 2, (rect.y0 + rect.y1) / 2];
    return x > x0 && x < x1 && y > y0 && y < y1;
  };
  const open = (shape: Shape): Shape[] =>
    shape.members && shapes.some((other) => other !== shape && standsIn(other, shape)) ? shape.members : [shape];
  const mirror = (shape: Shape): Shape => ({
    ...shape,
    rect: { ...shape.rect, x0: -shape.rect.x1, x1: -shape.rect.x0 },
  });
  const units = shapes.flatMap(open);
  return inReadingOrder(isRightToLeft ? units.map(mirror) : units).flatMap((shape) =>
    shape.members ? arrange(shape.members, isRightToLeft) : shape.blocks,
  );
}

async function readGroup(group: XmlElement | undefined, transform: Transform, scope: Scope): Promise<Shape[]> {
  const shapes: Shape[] = [];
  for (const element of group?.children ?? []) {
    if (element.name === 'p:grpSp') {
      const inner = innerTransform(element);
      const members = await readGroup(element, (rect) => transform(inner(rect)), scope);
      append(shapes, members.length > 1 ? [grouped(members)] : members);
    } else {
      const shape = await readShape(element, transform, scope);
      if (shape.blocks.length > 0) shapes.push(shape);
    }
  }
  return shapes;
}

function grouped(members: Shape[]): Shape {
  const rect = boundsOf(members.map((member) => member.rect));
  const length = members.reduce((sum, member) => sum + member.length, 0);
  return { rect, length, members, blocks: members.flatMap((member) => member.blocks) };
}

async function readShape(
  element: XmlElement,
  transform: Transform,
  { part, template, reading, size }: Scope,
): Promise<Shape> {
  const frame = frameOf(element) ?? inheritedShapes(element, template).map(frameOf).find(Boolean);
  const rect = frame ? transform(frame) : NOWHERE;
  const body = child(element, 'p:txBody');
  const figures = findFigures(element, areaOf(rect) / EMU_PER_INCH ** 2 || undefined);
  const isTitle = placeholderType(element) === 'title';
  const own = body ? textBlocks(body, inheritedListStyles(element, template)) : [];
  const blocks: FoundBlock[] =
    isTitle && own.length > 0 ? [{ kind: 'heading', level: TITLE_LEVEL, text: plainText(own) }] : own;
  append(
    blocks,
    await readFigures(
      figures.filter((figure) => figure.element !== body),
      part,
      reading,
    ),
  );
  const placed = frame && size ? blocks.map((block) => inBox(block, toBox(rect, size))) : blocks;
  const role = placeholderType(element) === 'ftr' ? 'footer' : undefined;
  return { rect, blocks: role ? withRole(role, placed) : placed, isTitle, length: plainText(blocks).length };
}

/** The file says where a shape stands, and leaves the place of each line in it to the program that shows it. */
function inBox(block: FoundBlock, box: Box): FoundBlock {
  return block.kind === 'table' ? { ...block, table: { ...block.table, box } } : { ...block, box };
}
