import { isZip, packageTypeOf } from '../container-type.ts';
import { asOnePage, type Format } from '../format.ts';

export const epub: Format<'EPUB'> = {
  type: 'EPUB',
  version: 1,
  sniff: (file) => isZip(file.head) && packageTypeOf(file) === 'EPUB',
  read: asOnePage(async () => (await import('./read-epub.ts')).readEpub),
};
