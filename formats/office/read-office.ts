import type { OfficeType } from '../container-type.ts';
import type { ReaderContext, ReadDocument } from '../reader.ts';
import { OfficePackage } from './package.ts';
import { OfficeReading } from './reading.ts';

const READERS = {
  DOCX: async () => (await import('./docx.ts')).readDocx,
  XLSX: async () => (await import('./xlsx.ts')).readXlsx,
  PPTX: async () => (await import('./pptx.ts')).readPptx,
};

/** `outer` is the file that this one is embedded in. The two share one limit on what they may unpack. */
export async function readOffice(
  type: OfficeType,
  bytes: Buffer,
  context: ReaderContext,
  outer?: OfficeReading,
): Promise<ReadDocument> {
  const office = await OfficePackage.open(bytes, context, outer?.office.unpacked);
  const reading: OfficeReading = new OfficeReading(office, context, outer ? outer.depth + 1 : 0, (innerType, inner) =>
    readOffice(innerType, inner, context, reading),
  );
  return (await READERS[type]())(reading);
}
