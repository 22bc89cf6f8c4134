import MarkdownIt from 'markdown-it';
import type { ReadDocument } from '../reader.ts';
import { decodeText } from './decode.ts';
import { plainDocument, textDocument } from './document.ts';
import { htmlBlocks } from './html-blocks.ts';
import { LONGEST_MARKUP, MARKUP_TOO_LONG } from './markup-limit.ts';

const MAY_HAVE_TABLE = /-:? {0,9}\||\| {0,9}:?-|<table/i;
const FRONT_MATTER = /^---\n([^]{0,10000}?)\n(?:---|\.\.\.)(?:\n|$)/;

/** Markdown stays as it is written. Its pipe tables and HTML tables are also read into cells. */
export function readMarkdown(bytes: Buffer): ReadDocument {
  const source = decodeText(bytes);
  const { text } = source;
  const mayHaveTable = MAY_HAVE_TABLE.test(text);
  if (mayHaveTable && text.length > LONGEST_MARKUP) return plainDocument(source, MARKUP_TOO_LONG);

  const blocks = mayHaveTable ? htmlBlocks(new MarkdownIt({ html: true }).render(text)) : [];
  const tables = blocks.flatMap((block) => (block.kind === 'table' ? [block.table] : []));
  return textDocument(source, [{ kind: 'verbatim', text, tables }], { properties: frontMatterOf(text) });
}

function frontMatterOf(text: string): ReadDocument['properties'] {
  const fields = FRONT_MATTER.exec(text)?.[1] ?? '';
  const field = (name: string): string | undefined =>
    new RegExp(`^${name}: +(["']?)([^[{|>].*)\\1$`, 'im').exec(fields)?.[2];
  return { title: field('title'), author: field('author'), createdAt: field('date') };
}
