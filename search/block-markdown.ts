// A chunk's text is Markdown, so that a person or a model who is given it sees its headings, lists and tables.
import type { Block } from '../core/page-model.ts';

const MARKDOWN_NUMBER = /^\d{1,9}[.)]$/;
/** Markdown takes an item for nested only if it starts under the text of its parent, which may have a number. */
const NESTING = '    ';

/** For any block but a table. */
export function markdownOf({ kind, text, level = 1, marker = '', continues }: Block): string {
  if (continues) return text;
  if (kind === 'heading') return `${'#'.repeat(level)} ${text}`;
  if (kind === 'list-item') return `${NESTING.repeat(level - 1)}${MARKDOWN_NUMBER.test(marker) ? '' : '- '}${text}`;
  return kind === 'code' ? `\`\`\`\n${text}\n\`\`\`` : text;
}

/** The rows come one at a time, so that a caller who stops early has not paid for the rest of a huge sheet. */
export function pipeTableOf({ text, headerRows = 0 }: Block): { header: string; rows: Iterable<string> } {
  const lines = text.matchAll(/[^\n]+/g);
  const header: string[] = [];
  for (let row = 0; row < headerRows; row++) {
    const line = lines.next().value?.[0];
    if (!line?.trim()) continue;
    header.push(pipeRow(line));
    if (header.length === 1) header.push(`|${' --- |'.repeat(line.split('\t').length)}`);
  }
  function* rows(): Generator<string> {
    for (const [line] of lines) if (line.trim()) yield pipeRow(line);
  }
  return { header: header.join('\n'), rows: rows() };
}

function pipeRow(line: string): string {
  return `| ${line.replaceAll('|', '\\|').replaceAll('\t', ' | ')} |`;
}
