import { extname } from 'node:path';
import { Refusal } from '../core/errors.ts';
import { isZip, refusalOfOle, refusalOfZip } from './container-type.ts';
import type { Format, UnknownFile } from './format.ts';
import { FORMATS, type KnownFileType } from './index.ts';

const HEAD_LENGTH = 1024;

/** The bytes decide, and the extension only tells the text formats apart. Throws a `Refusal` for any other type. */
export async function detectFormat(bytes: Buffer, fileName: string): Promise<Format<KnownFileType>> {
  if (bytes.length === 0) throw new Refusal('empty', 'The file is empty (0 bytes). Upload it again.');
  const file = unknownFile(bytes, fileName);
  for (const format of FORMATS) if (await format.sniff(file)) return format;
  // The text formats take or refuse everything but a container.
  throw isZip(file.head) ? refusalOfZip(bytes) : refusalOfOle(bytes, file.extension);
}

/** The same, for a caller that only wants files that may hold others. It spares the others the costly look at their text. */
export async function detectHolder(bytes: Buffer, fileName: string): Promise<Format | undefined> {
  const file = unknownFile(bytes, fileName);
  const formats: readonly Format[] = FORMATS;
  for (const format of formats.slice(0, formats.findLastIndex(({ members }) => members) + 1))
    if (await format.sniff(file)) return format;
  return undefined;
}

function unknownFile(bytes: Buffer, fileName: string): UnknownFile {
  return { bytes, extension: extname(fileName).toLowerCase(), head: bytes.toString('latin1', 0, HEAD_LENGTH) };
}

export async function detectFileType(bytes: Buffer, fileName: string): Promise<KnownFileType> {
  return (await detectFormat(bytes, fileName)).type;
}
