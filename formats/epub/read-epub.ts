import { posix } from 'node:path';
import { DomUtils, parseDocument } from 'htmlparser2';
import { Refusal } from '../../core/errors.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { FlowReading } from '../flow/reading.ts';
import { blocksOfHtml } from '../html/blocks.ts';
import { decodePage } from '../html/decode.ts';
import { textOf, type Element } from '../html/tree.ts';
import { append } from '../office/blocks.ts';
import { Damage, keyOf, OfficePackage } from '../office/package.ts';
import type { ReaderContext, ReadDocument } from '../reader.ts';

const ENCRYPTION = 'META-INF/encryption.xml';

/** The chapters in their reading order, on one page without a number. */
export async function readEpub(bytes: Buffer, context: ReaderContext): Promise<ReadDocument> {
  const book = await OfficePackage.open(bytes, context);
  const root = (await listing(book, 'META-INF/container.xml'))('rootfile')[0]?.attribs['full-path'];
  if (!root) throw new Damage('it names no list of its chapters');
  const named = await listing(book, root);
  const items = new Map(named('item').map(({ attribs }) => [attribs.id, attribs]));
  const chapters = named('itemref').map(({ attribs }) => resolve(root, items.get(attribs.idref)?.href ?? ''));
  if (chapters.length === 0) throw new Damage('it lists no chapters');
  await refuseProtected(book, chapters);

  const reading = new FlowReading(context);
  const styleSheets = new Map<string, string | undefined>();
  for (const { href = '', 'media-type': type } of items.values()) {
    const part = resolve(root, href);
    if (type === 'text/css' && book.has(part))
      styleSheets.set(keyOf(part), (await reading.attempt('A style sheet', () => book.bytes(part)))?.toString());
  }

  const readChapter = async (part: string): Promise<FoundBlock[]> => {
    const { text } = decodePage(await book.bytes(part));
    const { blocks, hidden } = blocksOfHtml(text, context.settings, {
      isXhtml: true,
      styleSheet: (address) => styleSheets.get(keyOf(resolve(part, address))),
      picture(address) {
        const name = resolve(part, address);
        return book.has(name) ? reading.addPicture({ name, bytes: () => book.bytes(name), area: 0 }) : [];
      },
    });
    reading.noteHidden(hidden);
    context.progress();
    return blocks;
  };
  const page = await reading.finishPage(null, async () => {
    const blocks: FoundBlock[] = [];
    for (const part of chapters)
      if (book.sizeOf(part) !== 0) append(blocks, await reading.attempt('A chapter', () => readChapter(part)));
    return blocks;
  });
  const [title, author, createdAt] = ['title', 'creator', 'date'].map((name) => named(name).map(textOf)[0]);
  return { pages: [page], properties: { title, author, createdAt }, issues: reading.issues };
}

/** Gives the function that finds a part's elements by their name, whatever their prefix. */
async function listing(book: OfficePackage, part: string): Promise<(name: string) => Element[]> {
  const { children } = parseDocument(decodePage(await book.bytes(part)).text, { xmlMode: true });
  return (name) => DomUtils.findAll((element) => element.name.replace(/^.*:/, '') === name, children);
}

/** Many books encrypt only their fonts. */
async function refuseProtected(book: OfficePackage, chapters: readonly string[]): Promise<void> {
  if (!book.has(ENCRYPTION)) return;
  const references = (await listing(book, ENCRYPTION))('CipherReference');
  const encrypted = new Set(references.map(({ attribs }) => keyOf(attribs.URI ?? '')));
  if (chapters.some((part) => encrypted.has(keyOf(part))))
    throw new Refusal('needs-password', 'The book is encrypted (DRM). Upload a copy without that protection.');
}

function resolve(from: string, address: string): string {
  return posix.resolve('/', posix.dirname(from), address.replace(/#.*/s, '')).slice(1);
}
