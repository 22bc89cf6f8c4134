import { hash } from 'node:crypto';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { FlowReading } from '../flow/reading.ts';
import type { ReaderContext, ReadDocument } from '../reader.ts';
import type { DecodedText } from '../text/decode.ts';
import { blocksOfHtml, type Resources } from './blocks.ts';
import { decodePage } from './decode.ts';

/** Looks up a file that is stored with the page, by the address that the page gives. */
export type StoredFiles = (address: string) => Buffer | undefined;

const INLINE_PICTURE = /^data:image\/(?:png|jpe?g|gif|webp|bmp|avif);base64,/i;

export function readHtml(bytes: Buffer, context: ReaderContext): Promise<ReadDocument> {
  return readPages([decodePage(bytes)], () => undefined, context);
}

/** `sources` are a page, and then the frames or sheets that were saved with it. */
export async function readPages(
  sources: readonly [DecodedText, ...DecodedText[]],
  stored: StoredFiles,
  context: ReaderContext,
): Promise<ReadDocument> {
  const reading = new FlowReading(context);
  const resources: Resources = {
    styleSheet: (address) => stored(address)?.toString(),
    picture: (address) => pictureAt(address, stored, reading),
  };
  const parts = sources.map(({ text }) => blocksOfHtml(text, context.settings, resources));
  for (const { hidden } of parts) reading.noteHidden(hidden);
  const page = await reading.finishPage(null, () => parts.flatMap(({ blocks }) => blocks));
  return {
    pages: [page],
    properties: { title: parts[0]!.title, author: parts[0]!.author, encoding: sources[0].encoding },
    issues: [...sources.flatMap(({ issues }) => issues), ...reading.issues],
  };
}

/** Pages are full of icons, so one that cannot be decoded is no issue. */
function pictureAt(address: string, stored: StoredFiles, reading: FlowReading): FoundBlock[] {
  const [prefix] = INLINE_PICTURE.exec(address) ?? [];
  const bytes = prefix ? Buffer.from(address.slice(prefix.length), 'base64') : stored(address);
  if (!bytes) return [];
  const name = prefix ? hash('sha256', bytes).slice(0, 8) : address;
  return reading.addPicture({ name, bytes: () => bytes, area: 0 });
}
