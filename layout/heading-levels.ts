import type { PlacedBlock } from './blocks.ts';
import { sectionDepthOf } from './markers.ts';

const DEEPEST_LEVEL = 6;
/** Sizes this close are one style. */
const SAME_SIZE = 0.94;

type Heading = Extract<PlacedBlock, { kind: 'heading' }>;

/** Sets the levels of a page's or a document's headings: by size and, within a size, by section number. A tag overrules both. */
export function rankHeadings(blocks: PlacedBlock[]): void {
  const headings = blocks.filter((block): block is Heading => block.kind === 'heading' && block.place !== undefined);
  const sizeOf = ({ place }: Heading) => place!.size;
  const styles: Heading[][] = [];
  for (const heading of headings.toSorted((a, b) => sizeOf(b) - sizeOf(a))) {
    const style = styles.at(-1);
    if (style && sizeOf(heading) >= SAME_SIZE * sizeOf(style[0]!)) style.push(heading);
    else styles.push([heading]);
  }
  let level = 1;
  for (const style of styles) {
    const depths = [...new Set(style.map(({ text }) => sectionDepthOf(text)))].filter(Boolean).sort((a, b) => a - b);
    for (const heading of style) {
      const ranked = level + Math.max(depths.indexOf(sectionDepthOf(heading.text)), 0);
      heading.level = Math.min(heading.place!.taggedLevel ?? ranked, DEEPEST_LEVEL);
    }
    level += Math.max(depths.length, 1);
  }
}
