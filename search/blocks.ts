import type { Page } from '../core/page-model.ts';

export type TextPage = Pick<Page, 'number' | 'text'>;

/** A piece of a page's Markdown. A table's first two lines are its header. */
export type Block = { page: number | null; lines: string[] } & (
  { kind: 'text' | 'table' } | { kind: 'heading'; level: number; title: string }
);

const HEADING = /^(#{1,6}) +(\S.*)$/;
const FENCE = /^ {0,3}(?:```|~~~)/;
const TABLE_RULE = /^\|?[ :]*-[-:| ]*$/;

/** Line by line, so that a caller who stops early has not paid for the rest. */
export function* blocksOf(pages: readonly TextPage[]): Generator<Block> {
  for (const { number: page, text } of pages) {
    let open: Block | undefined;
    let isInCode = false;
    for (const [line] of `${text}\n`.matchAll(/^.*$/gm)) {
      if (FENCE.test(line)) isInCode = !isInCode;
      const heading = isInCode ? null : HEADING.exec(line);
      if (open && (heading || line.trim() === '' || (open.kind === 'table' && !line.includes('|')))) {
        yield open;
        open = undefined;
      }
      if (heading) yield { kind: 'heading', page, lines: [line], level: heading[1]!.length, title: heading[2]!.trim() };
      else if (line.trim() !== '') {
        open ??= { kind: 'text', page, lines: [] };
        if (!isInCode && open.lines.length === 1 && line.includes('|') && TABLE_RULE.test(line)) open.kind = 'table';
        open.lines.push(line);
      }
    }
  }
}
