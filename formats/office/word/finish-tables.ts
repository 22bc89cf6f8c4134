import { cleanText } from '../../clean-text.ts';
import { pipeTable } from '../../pipe-table.ts';
import type { FoundBlock } from '../../../layout/found-blocks.ts';

/** `Table 2 shows` starts a sentence. */
const TABLE_CAPTION = /^(?:Tab(?:le|leau|elle|la|\.)|TABLE)\s[\dIVX][\d.IVX-]*(?:$|:|\s+[^\p{Ll}\s])/u;
/** It belongs to the picture above it. */
const FIGURE_CAPTION = /^(?:fig|abb)/i;

/** Gives tables their captions, and lists a nested table among the tables without writing its text a second time. */
export function finishTables(drafts: readonly FoundBlock[]): FoundBlock[] {
  const taken = new Set<FoundBlock>();
  const captionIn = (draft: FoundBlock | undefined, isAbove: boolean): string | undefined => {
    if (draft?.kind !== 'paragraph' || taken.has(draft)) return undefined;
    const isStyled = isAbove && draft.role === 'caption' && !FIGURE_CAPTION.test(draft.text);
    if (!isStyled && !TABLE_CAPTION.test(draft.text)) return undefined;
    taken.add(draft);
    return draft.text;
  };

  const finished = drafts.map((draft, index): FoundBlock => {
    if (draft.kind !== 'table') return draft;
    const { table, links, nested = [] } = draft;
    const caption = table.caption ?? captionIn(drafts[index - 1], true) ?? captionIn(drafts[index + 1], false);
    if (caption) table.caption = caption;
    if (nested.length === 0) return { kind: 'table', table, links };
    const cells = table.cells.map((cell) => ({ ...cell, text: cleanText(cell.text) }));
    return { kind: 'verbatim', text: pipeTable(cells, table.headerRows), links, blocks: [draft] };
  });
  return finished.map((block) => (taken.has(block) ? { ...block, role: 'caption' } : block));
}
