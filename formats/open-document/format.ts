import { isZip, packageTypeOf } from '../container-type.ts';
import { asOnePage, type Format } from '../format.ts';

export const odt = openDocumentFormat('ODT');
export const ods = openDocumentFormat('ODS');
export const odp = openDocumentFormat('ODP');

function openDocumentFormat<Type extends string>(type: Type): Format<Type> {
  return {
    type,
    version: 1,
    sniff: (file) => isZip(file.head) && packageTypeOf(file) === type,
    read: asOnePage(async () => (await import('./read-open-document.ts')).readOpenDocument),
  };
}
