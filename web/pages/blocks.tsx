// Draws a page's blocks. Their text is never read as markup, so it shows as the document has it.
import type { Child, FC } from 'hono/jsx';
import { splitWhere } from '../../core/collections.ts';
import type { Block } from '../../core/page-model.ts';
import { ENGLISH_STOP_WORDS } from '../../search/stop-words.ts';
import { tokensOf } from '../../search/terms.ts';
import type { PageView } from './page-view.ts';
import { rangesOf, type Range } from './passage-marks.ts';
import { TableBlock } from './table-block.tsx';
import { wholeTables } from '../whole-tables.ts';

const DEEPEST_INDENT = 6;

export const Blocks: FC<{ view: PageView }> = ({ view }) => {
  const blocks = rejoined(view.blocks);
  const ranges = view.passage ? rangesOf(view.passage.text, blocks) : new Map<Block, Range>();
  const terms = new Set(
    tokensOf(view.query.q ?? '').flatMap(({ word, terms }) => (ENGLISH_STOP_WORDS.has(word) ? [] : terms)),
  );
  const tables = wholeTables(view.tables);
  const withWords = (text: string) => markWords(text, terms);

  function textOf(block: Block): Child {
    const [{ text }, range] = [block, ranges.get(block)];
    if (!range) return text;
    return [
      text.slice(0, range[0]),
      <span class="passage">{withWords(text.slice(...range))}</span>,
      text.slice(range[1]),
    ];
  }
  const runs = splitWhere(blocks, (a, b) => a.kind !== 'list-item' || b.kind !== 'list-item');
  return (
    <>
      {runs.map((run) => {
        const block = run[0]!;
        if (block.kind === 'list-item') return <List items={run} textOf={textOf} />;
        if (block.kind !== 'table') return <Single block={block}>{textOf(block)}</Single>;
        const whole = block.table === undefined ? undefined : tables[block.table];
        return <TableBlock view={view} block={block} whole={whole} range={ranges.get(block)} withWords={withWords} />;
      })}
    </>
  );
};

/** The text here has one column, so a paragraph that ran on into a second is whole again. */
function rejoined(blocks: Block[]): Block[] {
  return splitWhere(blocks, (_, next) => !next.continues).map((parts) => ({
    ...parts[0]!,
    text: parts.map(({ text }) => text).join(' '),
  }));
}

function markWords(text: string, terms: ReadonlySet<string>): Child[] {
  const asked = tokensOf(text).filter((token) => token.terms.some((term) => terms.has(term)));
  const cuts = [0, ...asked.flatMap(({ start, end }) => [start, end]), text.length];
  return cuts
    .slice(1)
    .map((end, at) => (at % 2 === 1 ? <mark>{text.slice(cuts[at], end)}</mark> : text.slice(cuts[at], end)));
}

/** An item's number is part of its text. A browser would count 3, 4 and 5 where the page says 3, 7 and 12. */
const List: FC<{ items: Block[]; textOf: (item: Block) => Child }> = ({ items, textOf }) => (
  <ul>
    {items.map((item) => (
      <li dir="auto" class={item.marker && 'numbered'} data-level={Math.min(item.level ?? 1, DEEPEST_INDENT)}>
        {textOf(item)}
      </li>
    ))}
  </ul>
);

const Single: FC<{ block: Block; children: Child }> = ({ block: { kind, level }, children }) => {
  if (kind === 'code') return <pre>{children}</pre>;
  // The web page's own headings take the first two levels.
  if (kind === 'heading') return level === 1 ? <h3 dir="auto">{children}</h3> : <h4 dir="auto">{children}</h4>;
  return (
    <p dir="auto" data-kind={kind}>
      {children}
    </p>
  );
};
