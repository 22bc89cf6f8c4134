import { areaOf, type Rect } from '../../../core/geometry.ts';
import type { FoundBlock } from '../../../layout/found-blocks.ts';
import type { SlideShape } from '../../flow/slide.ts';
import { gridLines, tableOf } from '../../flow/table.ts';
import { numbersIn } from '../compound-file.ts';
import { DRAWING, findRecords, optionsOf, recordsIn, type DrawingRecord, type PictureStore } from '../drawing.ts';
import { readText } from './text.ts';

export interface ShapeSources {
  /** The texts of the slide's placeholders, which may be kept apart from it. */
  outline: readonly DrawingRecord[][];
  pictures: PictureStore;
}

const RECORD = { text: 0xf00d, anchorInGroup: 0xf00f, anchor: 0xf010, outlineText: 0xf9e, placeholder: 0xbc3 };
const OPTION = { table: 0x39f, flags: 0x3bf };
/** The flag, and the bit that says that it is set. */
const HIDDEN = 0x20002;
const ROLES: Partial<Record<number, string>> = { 7: 'furniture', 8: 'furniture', 9: 'footer', 10: 'header' };
const UNITS_PER_INCH = 576;
const SAME_EDGE = 4;
const DEEPEST_GROUP = 64;

/** The shapes of a slide or of its notes. A group counts as one, and a table is a group of its cells. */
export function shapesOf(slide: Buffer, sources: ShapeSources): SlideShape[] {
  return findRecords(slide, DRAWING.group).flatMap((group) => membersOf(group, sources, 0));
}

function membersOf(group: DrawingRecord, sources: ShapeSources, depth: number): SlideShape[] {
  // The first record describes the group itself.
  return recordsIn(group.data)
    .slice(1)
    .flatMap((record): SlideShape[] => {
      if (record.type !== DRAWING.group) return [shapeOf(record, sources)].filter(({ role }) => role !== 'furniture');
      const [own] = recordsIn(record.data);
      if (!own) return [];
      if (depth >= DEEPEST_GROUP)
        return findRecords(record.data, DRAWING.shape).map((shape) => shapeOf(shape, sources));
      const members = membersOf(record, sources, depth + 1);
      const hidden = members.filter(({ role }) => role === 'hidden');
      const shown = members
        .filter(({ role }) => role !== 'hidden')
        .sort((a, b) => a.rect.y0 - b.rect.y0 || a.rect.x0 - b.rect.x0);
      const blocks = optionsOf(own).get(OPTION.table) ? [tableOfShapes(shown)] : shown.flatMap((each) => each.blocks);
      return [{ ...shapeOf(own, sources), blocks }, ...hidden];
    });
}

function shapeOf(shape: DrawingRecord, { outline, pictures }: ShapeSources): SlideShape {
  const first = (type: number): Buffer | undefined => findRecords(shape.data, type)[0]?.data;
  const rect = rectOf(first(RECORD.anchor), first(RECORD.anchorInGroup));
  const apart = first(RECORD.outlineText)?.readUInt32LE(0);
  const { isTitle, blocks } = readText(apart === undefined ? recordsIn(first(RECORD.text)) : (outline[apart] ?? []));
  if ((Number(optionsOf(shape).get(OPTION.flags)) & HIDDEN) === HIDDEN) return { rect, role: 'hidden', blocks };
  const role = isTitle ? 'title' : (ROLES[first(RECORD.placeholder)?.[4] ?? 0] ?? '');
  return { rect, role, blocks: blocks.concat(pictures.blocksOf(shape, areaOf(rect) / UNITS_PER_INCH ** 2)) };
}

function rectOf(onSlide: Buffer | undefined, inGroup: Buffer | undefined): Rect {
  if (!onSlide) {
    const [x0 = 0, y0 = 0, x1 = 0, y1 = 0] = inGroup ? numbersIn(inGroup) : [];
    return { x0, y0, x1, y1 };
  }
  const sides = onSlide.length === 8 ? [0, 2, 4, 6].map((at) => onSlide.readInt16LE(at)) : numbersIn(onSlide);
  const [y0 = 0, x0 = 0, x1 = 0, y1 = 0] = sides;
  return { x0, y0, x1, y1 };
}

function tableOfShapes(shapes: readonly SlideShape[]): FoundBlock {
  // A table's borders are shapes too.
  const cells = shapes.filter(
    ({ rect, blocks }) => blocks.length > 0 || Math.min(rect.x1 - rect.x0, rect.y1 - rect.y0) > SAME_EDGE,
  );
  const columnOf = gridLines(
    cells.flatMap(({ rect }) => [rect.x0, rect.x1]),
    SAME_EDGE,
  );
  const rowOf = gridLines(
    cells.flatMap(({ rect }) => [rect.y0, rect.y1]),
    SAME_EDGE,
  );
  const placed = cells.map(({ rect, blocks }) => {
    const [row, col] = [rowOf(rect.y0), columnOf(rect.x0)];
    return {
      row,
      col,
      rowSpan: Math.max(rowOf(rect.y1) - row, 1),
      colSpan: Math.max(columnOf(rect.x1) - col, 1),
      blocks,
    };
  });
  return tableOf(placed, 0);
}
