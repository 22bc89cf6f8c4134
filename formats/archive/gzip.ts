import { inflateWithin } from '../members/inflate.ts';
import { pastRoom } from '../members/limits.ts';
import { memberOf, type Member, type MemberContext } from '../members/member.ts';
import { isTar } from './tar-header.ts';
import { tarMembers } from './tar.ts';

/** Deflate cannot pack tighter than this. */
const BEST_RATIO = 1032;

/** A compressed TAR file counts as one archive. Any other file keeps its name, without the `.gz`. */
export async function gzipMembers(bytes: Buffer, { fileName, room }: MemberContext): Promise<Member[]> {
  // The last four bytes give the size, unless the file is cut short or is several in a row.
  const declared = bytes.readUInt32LE(bytes.length - 4);
  if (declared > room && declared <= bytes.length * BEST_RATIO) throw pastRoom(room);
  const content = await inflateWithin(bytes, room);
  return isTar(content) ? tarMembers(content) : [memberOf(fileName.replace(/\.gz(?:ip)?$/i, ''), content)];
}
