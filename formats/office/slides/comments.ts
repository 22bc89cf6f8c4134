import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { append, comment, paragraph } from '../blocks.ts';
import { textBlocks } from '../drawing/text.ts';
import type { OfficePackage } from '../package.ts';
import { attribute, child, descendants } from '../xml.ts';

/** Names by id. */
export type Authors = ReadonlyMap<string | undefined, string | undefined>;

/** Classic comments and the threads of Microsoft 365 keep their authors in different parts. */
export async function readAuthors(office: OfficePackage, presentation: string): Promise<Authors> {
  const authors = new Map<string | undefined, string | undefined>();
  for (const type of ['commentAuthors', 'authors']) {
    for (const part of await office.related(presentation, type)) {
      for (const author of (await office.xml(part)).children)
        authors.set(attribute(author, 'id'), attribute(author, 'name'));
    }
  }
  return authors;
}

export async function readComments(
  office: OfficePackage,
  slide: string,
  authors: Authors | undefined,
): Promise<FoundBlock[]> {
  const blocks: FoundBlock[] = [];
  for (const part of await office.related(slide, 'comments')) {
    for (const thread of (await office.xml(part)).children) {
      for (const each of [thread, ...descendants(thread, 'p188:reply')]) {
        const classic = child(each, 'p:text');
        const text = classic ? [paragraph(classic.text)] : textBlocks(child(each, 'p188:txBody'));
        append(blocks, comment(authors?.get(attribute(each, 'authorId')), text));
      }
    }
  }
  return blocks;
}
