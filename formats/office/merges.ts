import type { FoundBlock } from '../../layout/found-blocks.ts';
import { paragraph } from './blocks.ts';
import { attribute, child, isTrue, type XmlElement } from './xml.ts';

/** Whether an element is a table cell, of Word or of a drawing, that only fills a place in a merge. */
export function isCoveredCell(element: XmlElement): boolean {
  if (element.name === 'w:tc') return continuesMerge(element, 'w:hMerge') || continuesMerge(element, 'w:vMerge');
  return element.name === 'a:tc' && (isTrue(attribute(element, 'hMerge')) || isTrue(attribute(element, 'vMerge')));
}

export function continuesMerge(cell: XmlElement, direction: 'w:hMerge' | 'w:vMerge'): boolean {
  const merge = child(cell, 'w:tcPr', direction);
  return merge !== undefined && attribute(merge, 'w:val') !== 'restart';
}

/** A covered cell may still hold text, which belongs to no place in the table. */
export function hiddenByMerge(text: string, cell?: string): FoundBlock {
  return paragraph(`Hidden by a merge${cell ? ` in ${cell}` : ''}: ${text}`);
}
