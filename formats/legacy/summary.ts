import { inCodePage } from '../flow/code-pages.ts';
import type { ReadDocument } from '../reader.ts';
import type { CompoundFile } from './compound-file.ts';

const FIRST_SECTION_AT = 44;
const PROPERTY = { codePage: 1, title: 2, author: 4, createdAt: 12, modifiedAt: 13 };
const WIDE_TEXT = 0x1f;
const MILLISECONDS_FROM_1601 = 11_644_473_600_000;

/** The properties of a binary Office file ([MS-OLEPS]). Damaged ones are left out, since no page shows them. */
export function readSummary(file: CompoundFile): ReadDocument['properties'] {
  try {
    const stream = file.stream('\x05SummaryInformation');
    const section = stream.subarray(stream.readUInt32LE(FIRST_SECTION_AT));
    const values = new Map<number, Buffer>();
    for (let index = 1; index <= section.readUInt32LE(4); index++)
      values.set(section.readUInt32LE(index * 8), section.subarray(section.readUInt32LE(index * 8 + 4)));

    const textOf = (value: Buffer | undefined): string | undefined => {
      if (!value) return undefined;
      const isWide = value.readUInt16LE(0) === WIDE_TEXT;
      const bytes = value.subarray(8, 8 + value.readUInt32LE(4) * (isWide ? 2 : 1));
      return inCodePage(bytes, isWide ? 1200 : (values.get(PROPERTY.codePage)?.readUInt16LE(4) ?? 0)).split('\0')[0];
    };
    const dateOf = (value: Buffer | undefined): string | undefined =>
      value &&
      new Date(Number(value.readBigUInt64LE(4) / 10_000n) - MILLISECONDS_FROM_1601).toISOString().replace(/\.\d+/, '');
    return {
      title: textOf(values.get(PROPERTY.title)),
      author: textOf(values.get(PROPERTY.author)),
      createdAt: dateOf(values.get(PROPERTY.createdAt)),
      modifiedAt: dateOf(values.get(PROPERTY.modifiedAt)),
    };
  } catch {
    return {};
  }
}
