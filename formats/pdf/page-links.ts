import { splitWhere } from '../../core/collections.ts';
import type { Box, Word } from '../../core/page-model.ts';
import type { FoundBlock, Link } from '../../layout/found-blocks.ts';
import { LINK_CONTEXT } from '../links.ts';
import { REDACTED } from '../marks.ts';

export interface PageLink {
  box: Box;
  target: string;
}

/** Gives each block the links that lie over its words. A link over a hidden word finds none, so its target is dropped too. */
export function withPageLinks(blocks: FoundBlock[], links: readonly PageLink[]): FoundBlock[] {
  if (links.length === 0) return blocks;
  return blocks.map((block) => {
    const words = block.words ?? block.stretches?.flatMap((stretch) => stretch.words ?? []) ?? [];
    const linked = words.map((word, index) => ({
      index,
      text: word.text,
      link: links.find(({ box }) => holds(box, word)),
    }));
    const found = splitWhere(linked, (a, b) => a.link !== b.link).flatMap((run): Link[] => {
      const { index, link } = run[0]!;
      // The hyphen of a word that is broken over two lines is not in the block's text.
      const text = run
        .map((word) => word.text)
        .join(' ')
        .replace(/[-.,;:]$/, '');
      const before = words.slice(Math.max(0, index - 2), index).map((word) => `${word.text} `);
      // A draft must not hold the target of a link on redacted words, which may spell them out.
      return link && !text.includes(REDACTED)
        ? [{ text, target: link.target, after: before.join('').slice(-LINK_CONTEXT) }]
        : [];
    });
    return found.length > 0 ? { ...block, links: found } : block;
  });
}

function holds([left, top, right, bottom]: Box, { box: [x0, y0, x1, y1] }: Word): boolean {
  const [x, y] = [(x0 + x1) / 2, (y0 + y1) / 2];
  return x > left && x < right && y > top && y < bottom;
}
