import { legacyTypeOf, type LegacyType } from '../container-type.ts';
import { asOnePage, type Format } from '../format.ts';
import type { Reader } from '../reader.ts';

export const doc = legacyFormat('DOC', 1, async () => (await import('./word/read-doc.ts')).readDoc);
export const xls = legacyFormat('XLS', 1, async () => (await import('./excel/read-xls.ts')).readXls);
export const ppt = legacyFormat('PPT', 1, async () => (await import('./slides/read-ppt.ts')).readPpt);

function legacyFormat<Type extends LegacyType>(type: Type, version: number, load: () => Promise<Reader>): Format<Type> {
  return { type, version, sniff: async (file) => (await legacyTypeOf(file)) === type, read: asOnePage(load) };
}
