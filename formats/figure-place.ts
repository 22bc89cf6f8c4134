import type { Box } from '../core/page-model.ts';
import type { FoundBlock } from '../layout/found-blocks.ts';

/** Keeps the place of a figure that has no text. It is a block of the page model, and adds nothing to the Markdown. */
export function emptyFigure(box?: Box): FoundBlock {
  return { kind: 'paragraph', role: 'figure', text: '', box };
}

export function isEmptyFigure(block: FoundBlock): boolean {
  return block.kind === 'paragraph' && block.role === 'figure' && block.text === '';
}
