import { groupBy } from '../core/collections.ts';
import type { PlacedBlock } from './blocks.ts';

const TOP_BLOCKS = 3;
/** With fewer, a running title need not show twice. */
const FEWEST_PAGES = 3;
const PAGE_NUMBER = /^\d+ | \d+$/g;

/** What looks like a heading at the top of a page is a running title if other pages have it too. */
export function demoteRunningTitles(pages: PlacedBlock[][]): void {
  const tops = pages.flatMap((blocks) =>
    blocks.slice(0, TOP_BLOCKS).flatMap((block, index) => (block.kind === 'table' ? [] : [{ block, blocks, index }])),
  );
  const titleOf = ({ block }: (typeof tops)[number]) =>
    block.place?.inMargin ? block.text.replace(PAGE_NUMBER, '') : block.text;
  for (const alike of groupBy(tops, titleOf).values()) {
    alike.forEach(({ block, blocks, index }, earlier) => {
      if (block.kind !== 'heading' || !block.place) return;
      const isDoubtful = block.place.inMargin && !block.place.isLarge;
      const isRunning = isDoubtful
        ? alike.length > 1 || pages.length < FEWEST_PAGES || /^\d+ | \d+$/.test(block.text)
        : earlier > 0 && block.place.inMargin;
      if (isRunning) blocks[index] = { ...block, kind: 'paragraph' };
    });
  }
}
