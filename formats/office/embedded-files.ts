import { posix } from 'node:path';
import { sum } from '../../core/collections.ts';
import { zipMembers } from '../archive/zip.ts';
import { isZip, officeTypeOf } from '../container-type.ts';
import { pastRoom } from '../members/limits.ts';
import { memberOf, unreadableMember, type Member, type MemberContext } from '../members/member.ts';
import { fileInObject } from './ole-object.ts';

const EMBEDDED_PART = /(?:^|\/)embeddings\/[^/]+$/i;
const CHART_RELATIONSHIPS = /\/charts\/_rels\//i;

/** The files that someone has put into a document. The workbook behind a chart is only that chart's data. */
export async function officeMembers(bytes: Buffer, { room }: MemberContext): Promise<Member[]> {
  const parts = await zipMembers(bytes);
  const embedded = parts.filter(({ name }) => EMBEDDED_PART.test(name));
  const listings = parts.filter(({ name }) => CHART_RELATIONSHIPS.test(name));
  if (sum([...embedded, ...listings], ({ size }) => size) > room) throw pastRoom(room);
  const chartData = new Set<string>();
  for (const listing of listings)
    for (const [, name] of String(await listing.read()).matchAll(/embeddings\/([^"'/]+)["']/gi)) chartData.add(name!);

  const members: Member[] = [];
  for (const part of embedded) {
    const name = posix.basename(part.name);
    if (chartData.has(name) || chartData.has(encodeURI(name))) continue;
    try {
      const file = embeddedFile(await part.read(), name);
      if (file) members.push({ ...memberOf(file.name, file.content), isInText: file.isInText });
    } catch (error) {
      members.push(unreadableMember(name, error));
    }
  }
  return members;
}

/** A damaged part does too, and its row then says so. */
export function getsOwnRow(part: string, bytes: Buffer): boolean {
  try {
    return EMBEDDED_PART.test(part) && embeddedFile(bytes, posix.basename(part)) !== undefined;
  } catch {
    return true;
  }
}

/** The file in an embedded part, if it holds one. Throws if the part is damaged. */
function embeddedFile(bytes: Buffer, name: string): { name: string; content: Buffer; isInText?: boolean } | undefined {
  const head = bytes.toString('latin1', 0, 8);
  if (head.startsWith('\xd0\xcf\x11\xe0')) return fileInObject(bytes, posix.parse(name).name);
  if (isZip(head)) return { name, content: bytes, isInText: officeTypeOf(bytes, posix.extname(name)) !== undefined };
  return head.startsWith('%PDF-') || !/\.bin$/i.test(name) ? { name, content: bytes } : undefined;
}
