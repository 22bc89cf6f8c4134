import { isZip, officeTypeOf } from '../container-type.ts';
import { asOnePage, type Format } from '../format.ts';
import type { Reader } from '../reader.ts';

export const docx = officeFormat('DOCX', 1, async () => (await import('./docx.ts')).readDocx);
export const xlsx = officeFormat('XLSX', 1, async () => (await import('./xlsx.ts')).readXlsx);
export const pptx = officeFormat('PPTX', 1, async () => (await import('./pptx.ts')).readPptx);

function officeFormat<Type extends string>(type: Type, version: number, load: () => Promise<Reader>): Format<Type> {
  return {
    type,
    version,
    sniff: ({ bytes, head, extension }) => isZip(head) && officeTypeOf(bytes, extension) === type,
    read: asOnePage(load),
  };
}
