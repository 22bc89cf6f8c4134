import type { FoundBlock } from '../layout/found-blocks.ts';
import { oneLine } from './clean-text.ts';

/** How many blocks before and after a table may already hold its caption. */
const CAPTION_REACH = 3;

/** Puts each table's caption before it as a block, unless a block nearby already says it. */
export function withCaptions(blocks: readonly FoundBlock[]): FoundBlock[] {
  return blocks.flatMap((block, index): FoundBlock | FoundBlock[] => {
    const caption = block.kind === 'table' && block.table.caption;
    // On a page with geometry the caption was taken from the page's text, and still stands there.
    if (!caption || block.table.uprightBox || isWrittenNear(caption, blocks, index)) return block;
    return [{ kind: 'paragraph', role: 'caption', text: caption }, block];
  });
}

function isWrittenNear(caption: string, blocks: readonly FoundBlock[], index: number): boolean {
  return blocks
    .slice(Math.max(0, index - CAPTION_REACH), index + CAPTION_REACH + 1)
    .some((block) => block.kind !== 'table' && oneLine(block.text).includes(caption));
}
