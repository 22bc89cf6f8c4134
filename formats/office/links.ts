// A link travels through the Office readers inside the text, between three characters that Unicode sets aside for annotations.
import type { FoundBlock, Link } from '../../layout/found-blocks.ts';
import { LINK_CONTEXT } from '../links.ts';
import type { Relationship } from './package.ts';

export const LINK_END = '\ufffb';
const MARKS = /[\ufff9-\ufffb]/g;
const LINK = /\ufff9([^\ufffa]*)\ufffa([^\ufff9\ufffb]*)\ufffb?|\ufffb/g;
const HAS_MARK = /[\ufff9\ufffb]/;

/** `target` is an address, or `#` and the id of a relationship that has one. */
export function linkStart(target: string): string {
  return `\ufff9${withoutLinkMarks(target)}\ufffa`;
}

export function withoutLinkMarks(text: string): string {
  return text.replace(MARKS, '');
}

/** Moves the links out of the blocks' text, and into their `links`. It works in place. */
export function takeLinks(blocks: FoundBlock[], relationships: ReadonlyMap<string, Relationship>): FoundBlock[] {
  for (const block of blocks) {
    const links: Link[] = [];
    const take = (holder: { text: string }, found: Link[]): void => {
      if (!HAS_MARK.test(holder.text)) return;
      const marked = holder.text;
      let [plain, done] = ['', 0];
      for (const { 0: whole, 1: written = '', 2: text = '', index } of marked.matchAll(LINK)) {
        plain += marked.slice(done, index);
        const target = written.startsWith('#') ? relationships.get(written.slice(1))?.target : written;
        if (target) found.push({ text, target, after: plain.slice(-LINK_CONTEXT) });
        plain += text;
        done = index + whole.length;
      }
      holder.text = plain + marked.slice(done);
    };
    if (block.kind !== 'table') take(block, links);
    else {
      for (const cell of block.table.cells) take(cell, links);
      for (const { cells } of block.nested ?? []) for (const cell of cells) take(cell, []);
    }
    if (links.length > 0) block.links = links;
  }
  return blocks;
}
