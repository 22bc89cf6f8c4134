// Draws a page's blocks. Their text is never read as markup, so it shows as the document has it.
import type { FC } from 'hono/jsx';
import { splitWhere } from '../../core/collections.ts';
import type { Block } from '../../core/page-model.ts';

const DEEPEST_INDENT = 6;

export const Blocks: FC<{ blocks: Block[] }> = ({ blocks }) => (
  <>
    {splitWhere(rejoined(blocks), (a, b) => a.kind !== 'list-item' || b.kind !== 'list-item').map((run) =>
      run[0]!.kind === 'list-item' ? <List items={run} /> : <Single block={run[0]!} />,
    )}
  </>
);

/** The text here has one column, so a paragraph that ran on into a second is whole again. */
function rejoined(blocks: Block[]): Block[] {
  return splitWhere(blocks, (_, next) => !next.continues).map((parts) => ({
    ...parts[0]!,
    text: parts.map(({ text }) => text).join(' '),
  }));
}

/** An item's number is part of its text. A browser would count 3, 4 and 5 where the page says 3, 7 and 12. */
const List: FC<{ items: Block[] }> = ({ items }) => (
  <ul>
    {items.map(({ text, marker, level = 1 }) => (
      <li dir="auto" class={marker && 'numbered'} data-level={Math.min(level, DEEPEST_INDENT)}>
        {text}
      </li>
    ))}
  </ul>
);

const Single: FC<{ block: Block }> = ({ block }) => {
  const { kind, level, text } = block;
  if (kind === 'table') return <Rows block={block} />;
  if (kind === 'code') return <pre>{text}</pre>;
  // The web page's own headings take the first two levels.
  if (kind === 'heading') return level === 1 ? <h3 dir="auto">{text}</h3> : <h4 dir="auto">{text}</h4>;
  return (
    <p dir="auto" data-kind={kind}>
      {text}
    </p>
  );
};

const Rows: FC<{ block: Block }> = ({ block: { text, headerRows = 0 } }) => (
  <table>
    {text.split('\n').map((row, index) => (
      <tr>{row.split('\t').map((cell) => (index < headerRows && cell ? <th>{cell}</th> : <td>{cell}</td>))}</tr>
    ))}
  </table>
);
