import MarkdownIt from 'markdown-it';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { withCaptions } from '../captions.ts';
import type { ReadDocument } from '../reader.ts';
import { decodeText } from './decode.ts';
import { plainDocument, textDocument } from './document.ts';
import { htmlBlocks, WRITTEN_MARKER } from './html-blocks.ts';
import { LONGEST_MARKUP, MARKUP_TOO_LONG } from './markup-limit.ts';

const MAY_HAVE_TABLE = /-:? {0,9}\||\| {0,9}:?-|<table/i;
const FRONT_MATTER = /^---\n([^]{0,10000}?)\n(?:---|\.\.\.)(?:\n|$)/;

/** GitHub shows these tags as text. One that is never closed would otherwise swallow the rest of the file. */
const SWALLOWING_TAG = /<(?=\/?(?:script|style|title|textarea|xmp|iframe|noembed|noframes|plaintext|head)[\s/>])/gi;
/** Anything else between angle brackets inside a line is the author's text, such as `List<String>` or `<your name>`. */
const KNOWN_TAG =
  /^<(?:!--|\/?(?:a|abbr|b|br|caption|center|code|del|details|div|em|font|h[1-6]|hr|i|img|input|ins|kbd|li|mark|ol|p|picture|pre|q|s|small|source|span|strike|strong|su[bp]|summary|t[dhrt]|table|tbody|tfoot|thead|u|ul)[\s/>])/i;

const renderer = new MarkdownIt({ html: true, breaks: true });
renderer.core.ruler.push('as_written', ({ tokens }) => {
  for (const [index, token] of tokens.entries()) {
    if (token.type === 'html_block') token.content = token.content.replace(SWALLOWING_TAG, '&lt;');
    for (const child of token.children ?? [])
      if (child.type === 'html_inline' && !KNOWN_TAG.test(child.content)) child.type = 'text';
    // HTML would number clauses 3, 7 and 12 as 3, 4 and 5.
    if (token.type === 'list_item_open' && token.info) token.attrSet(WRITTEN_MARKER, token.info + token.markup);
    // A picture beside a heading's words is a badge or a logo, and its description is no part of the title.
    const isTitle = tokens[index - 1]?.type === 'heading_open' && token.children?.some(({ type }) => type === 'text');
    if (isTitle) token.children = token.children!.filter(({ type }) => type !== 'image');
  }
});

/** The file's text stays as it is written, and its markup gives the blocks and tables. */
export function readMarkdown(bytes: Buffer): ReadDocument {
  const source = decodeText(bytes);
  const { text } = source;
  const isTooLong = text.length > LONGEST_MARKUP;
  if (isTooLong && MAY_HAVE_TABLE.test(text)) return plainDocument(source, MARKUP_TOO_LONG);
  const blocks = isTooLong ? undefined : withCaptions(blocksOf(text));
  return textDocument(source, [{ kind: 'verbatim', text, blocks }], { properties: frontMatterOf(text) });
}

/** The renderer would take the last line of the front matter for an underlined heading. */
function blocksOf(text: string): FoundBlock[] {
  const [frontMatter = '', fields = ''] = FRONT_MATTER.exec(text) ?? [];
  if (!/^[\w-]+:/m.test(fields)) return htmlBlocks(renderer.render(text));
  return [
    { kind: 'verbatim', role: 'code', text: fields },
    ...htmlBlocks(renderer.render(text.slice(frontMatter.length))),
  ];
}

function frontMatterOf(text: string): ReadDocument['properties'] {
  const fields = FRONT_MATTER.exec(text)?.[1] ?? '';
  const field = (name: string): string | undefined =>
    new RegExp(`^${name}: +(["']?)([^[{|>].*)\\1$`, 'im').exec(fields)?.[2];
  return { title: field('title'), author: field('author'), createdAt: field('date') };
}
