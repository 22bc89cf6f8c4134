import type { Rect } from '../../core/geometry.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { labelled, plainText } from '../office/blocks.ts';
import { inReadingOrder } from '../office/slides/reading-order.ts';
import type { FlowReading } from './reading.ts';

export interface SlideShape {
  rect: Rect;
  /** `title`, `header`, `footer` and `hidden` count. Any other shape is part of the slide's body. */
  role: string;
  blocks: FoundBlock[];
}

/** The title, the other shapes as a person reads them, and then the speaker's notes. */
export function slideBlocks(
  shapes: readonly SlideShape[],
  notes: readonly SlideShape[],
  reading: FlowReading,
): FoundBlock[] {
  const titles: FoundBlock[] = [];
  const bodyOf = (all: readonly SlideShape[]): FoundBlock[] => {
    const body = all.flatMap((shape) => {
      const { role, blocks } = shape;
      const text = plainText(
        blocks.map((block) => (block.kind === 'list-item' ? { ...block, kind: 'paragraph' } : block)),
      );
      if (role === 'title') titles.push({ kind: 'heading', level: 2, text });
      else if (role === 'header' || role === 'footer') reading.addMargin(role, blocks);
      else if (role === 'hidden') reading.hideText(text);
      else if (blocks.length > 0) return { ...shape, length: text.length };
      return [];
    });
    return inReadingOrder(body).flatMap(({ blocks }) => blocks);
  };
  const body = bodyOf(shapes);
  return [...titles, ...body, ...labelled('Notes:', bodyOf(notes))];
}
