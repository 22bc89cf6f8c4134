import { isOtherPackage, isZip } from '../container-type.ts';
import type { Format } from '../format.ts';
import type { MemberLister } from '../members/member.ts';
import { isTar } from './tar-header.ts';

export const zip = archiveFormat(
  'ZIP',
  ({ bytes, head }) => isZip(head) && !isOtherPackage(bytes),
  async () => (await import('./zip.ts')).zipMembers,
);
export const tar = archiveFormat(
  'TAR',
  ({ bytes }) => isTar(bytes),
  async () => (await import('./tar.ts')).tarMembers,
);
export const gzip = archiveFormat(
  'GZIP',
  ({ head }) => head.startsWith('\x1f\x8b\x08'),
  async () => (await import('./gzip.ts')).gzipMembers,
);

/** An archive has no text. Its members' names would pass for one, and make an invoice of a ZIP of invoices. */
function archiveFormat<Type extends string>(
  type: Type,
  sniff: Format['sniff'],
  load: () => Promise<MemberLister>,
): Format<Type> {
  return {
    type,
    version: 1,
    sniff,
    read: () => Promise.resolve({ pages: [], properties: {}, issues: [] }),
    members: async (bytes, context) => (await load())(bytes, context),
    isArchive: true,
    cannotBeSigned: true,
  };
}
