import { isZip, officeTypeOf, type OfficeType } from '../container-type.ts';
import { asOnePage, type Format } from '../format.ts';

export const docx = officeFormat('DOCX', 2);
export const xlsx = officeFormat('XLSX', 2);
export const pptx = officeFormat('PPTX', 2);

function officeFormat<Type extends OfficeType>(type: Type, version: number): Format<Type> {
  return {
    type,
    version,
    sniff: ({ bytes, head, extension }) => isZip(head) && officeTypeOf(bytes, extension) === type,
    read: asOnePage(async () => (await import('./read-office.ts')).readOffice.bind(undefined, type)),
    members: async (bytes, context) =>
      bytes.includes('embeddings/') ? (await import('./embedded-files.ts')).officeMembers(bytes, context) : [],
  };
}
